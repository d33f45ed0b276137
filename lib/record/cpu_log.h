/* Reads /proc/stat again and again, and writes the log that mpstat -P ALL would. */
#pragma once

#include <stdint.h>

/* Writes `count` samples to stdout, or with 0 goes on for ever. `interval` is in nanoseconds.
 * False, and reported, if the file cannot be read or the log written. */
bool cpu_log_run(const char *path, int64_t interval, long count);
