/* The process's resident memory, quickly enough to ask at each end of each block. */
#pragma once

#include <stdint.h>

/* Returns the bytes at the steady time `now`, or at most 10 microseconds before; or NaN. For the
 * program's threads, in whose table it keeps a descriptor. */
double resident_size(int64_t now);

/* The same without the cache or the kept descriptor, so the monitor thread can call it. */
double resident_size_uncached(void);

/* How much resident_size has added to rchar. */
double resident_bytes_read(void);

/* For the child of a fork, whose inherited descriptor shows the parent. */
void resident_reset(void);
