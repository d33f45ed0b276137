/* Reads mpstat -o JSON as a stream, so a report that was never closed gives all its whole rows. */
#pragma once

#include "formats/filter.h"

void mpstat_json_read(struct filter *filter);
