/* The sums of a trace. Their memory does not grow with its length. */
#pragma once

#include "series/table.h"
#include "traces/proj_trace.h"

enum proj_grouping { PROJ_BY_ENTRY, PROJ_BY_PE, PROJ_BY_PE_AND_ENTRY };

/* Reads the logs and fills an empty table. False, and reported, if they have no records. */
bool proj_profile(struct proj_trace *trace, enum proj_grouping grouping, struct table *table);
