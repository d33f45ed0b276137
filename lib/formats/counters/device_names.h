/* What the name of a device says of whether its traffic is also another's, or never leaves memory.
 */
#pragma once

#include "base/names.h"

/* `disks` are those that came before, among which is the whole disk of a partition. */
bool disk_is_layered(struct text name, const struct names *disks);

/* For a path of NVMe's multipath, returns as a new, padded string the disk that it leads to, which
 * counts its traffic again or, in older kernels, not at all. Else NULL. */
char *disk_of_path(struct text name);

bool interface_is_layered(struct text name);
