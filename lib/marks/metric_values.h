/* The numbers that a pattern of --metric has captured, and their names. */
#pragma once

#include "marks/mark_names.h"

/* Takes the next capture after group `*group`, which starts at 0. Its value is NaN if it is no
 * number, and infinite for "nan" and "inf". False if there is none left. */
bool metric_value_next(const struct pattern *pattern, struct text line, unsigned *group,
                       struct mark_name *name, double *value);
