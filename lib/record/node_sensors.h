/* What a cluster node tells an ordinary user beyond its CPUs, disks and interfaces: the traffic of
 * InfiniBand and NFS, its power, and its clocks. */
#pragma once

#include <stdint.h>

/* Whether any of that can be read. */
bool node_sensors_exist(void);

/* Writes a series to stdout, of `count` rows or with 0 for ever. SIGALRM asks for a row at once.
 * False, and reported, if there is nothing to read or the log cannot be written. */
bool node_sensors_poll(int64_t interval, long count);
