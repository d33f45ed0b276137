/* Tells by its name whether a device is layered: its traffic is counted on another device too, or
 * never leaves memory. Such devices are left out of the total. */
#pragma once

#include "base/names.h"

/* `disks` holds the names seen so far; the kernel lists a disk before its partitions. */
bool disk_is_layered(struct text name, const struct names *disks);

enum layer { LAYER_HARDWARE, LAYER_UNKNOWN, LAYER_UPPER };

/* Likewise for the names that sysstat gives, which may be a volume's, or "dev8-0" for the major and
 * minor number. */
enum layer disk_layer(struct text name, const struct names *disks);

/* Whether two names differ only in the number at their end. */
bool disks_are_alike(struct text a, struct text b);

/* If the name is a path of NVMe multipath, returns the name of its disk as a new, padded string;
 * else NULL. That disk counts the path's traffic again or, in older kernels, not at all. */
char *disk_of_path(struct text name);

bool interface_is_layered(struct text name);
