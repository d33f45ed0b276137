/* The process's resident memory, quickly enough to ask at each end of each block. */
#pragma once

#include <stdint.h>

/* Returns the bytes at the steady time `now`, or at most 10 microseconds before; or NaN. For the
 * program's threads, in whose table it keeps a descriptor. */
double resident_size(int64_t now);

/* The same, for the monitor's thread. */
double resident_size_uncached(void);

/* How much resident_size has added to rchar. */
double resident_bytes_read(void);

/* Starts afresh after a fork. */
void resident_reset(void);
