/* Files of /sys that hold one value each. Paths are as on the machine, and get `proc_root` before
 * them here. */
#pragma once

/* The number with which a file starts, or NaN. */
double sysfs_number(const char *folder, const char *name);

/* A file's first line as a new string, or NULL if it has none. */
char *sysfs_text(const char *folder, const char *name);

/* Returns the paths that match a pattern, in the order of strverscmp, as a list that ends in NULL
 * and is one allocation with them. */
[[gnu::format(printf, 1, 2)]] char **sysfs_find(const char *format, ...);

/* Whether a device file is not there, or else may be opened, which a cgroup can forbid. */
bool sysfs_allows(const char *device);
