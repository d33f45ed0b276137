/* Converts between a struct telemetry_table and the text of a series. */
#pragma once

#include "api/telemetry.h"
#include "series/reader.h"

/* Fills the empty table that is its context. */
series_consumer tables_read;

void tables_write(struct output *series, const struct telemetry_table *table);
