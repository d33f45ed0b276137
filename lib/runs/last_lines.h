/* The end of a log whose lines start with Unix time, such as a job's output. */
#pragma once

#include <stddef.h>

/* Returns the last lines of a stamped log that are not blank, without their stamps, as a new
 * string; or NULL if it has none. Long lines are cut. `time` gets the last stamp. */
char *last_lines_read(const char *path, size_t count, double *time);
