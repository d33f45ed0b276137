/* The time zone of the process, TZ. "Wall" seconds count a zone's clock as if it showed UTC. */
#pragma once

#include "base/text.h"

bool zone_exists(const char *zone);

/* Sets TZ and calls tzset(). False, with nothing changed, if there is no such zone. */
bool zone_set(const char *zone);

/* Whether the zone goes by a name such as CST. */
bool zone_has_name(struct text name);

/* The seconds by which the zone's clock is ahead of UTC at a Unix time. */
int zone_offset(int64_t seconds);

/* The Unix time at which the zone's clock shows `wall`. Where the end of daylight-saving time
 * repeats an hour, it takes the first, unless that lies well before the Unix time `previous`. */
int64_t zone_resolve(int64_t wall, int64_t previous);

/* Returns, as a new string, a value for TZ that keeps a fixed offset. */
char *zone_fixed(int offset);

/* Returns, as a new string, the process's zone as a POSIX rule, which needs no zone files. */
char *zone_rule(void);
