/* What the environment asks of the library. */
#pragma once

#include <limits.h>
#include <stdint.h>

extern struct settings {
    char folder[PATH_MAX]; /* absolute */
    int64_t interval;
} settings;

/* False if the folder has no usable path. A relative PROCMON_DIR is made absolute in the
 * environment too, so that what the program starts after a chdir writes to the same place. */
bool settings_read(void);
