/* Converts between a struct telemetry_table and the text of a series. */
#pragma once

#include "api/telemetry.h"
#include "base/input.h"

/* Fills an empty table. `key` names a further key column, or is NULL. */
void tables_read(struct telemetry_table *table, struct input *series, const char *key);

void tables_write(struct output *series, const struct telemetry_table *table);
