/* Lets a consumer of series take the two PARSED layouts as well. */
#pragma once

#include "formats/filter.h"

typedef void series_consumer(struct input *series, void *context);

/* Opens a file and gives it to `consume`, through its reader if it is PARSED. A raw log is refused
 * with the name of its filter. `time` says when a file with no dates starts. Returns whether all
 * went well, which with `strict` means that no line was damaged. */
bool as_series(const char *path, const struct timeline_settings *time, bool strict,
               series_consumer *consume, void *context);
