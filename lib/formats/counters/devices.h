/* Disks and network interfaces: their rates, and the machine's total. */
#pragma once

#include "formats/counters/polls.h"

enum device_kind { DEVICE_DISK, DEVICE_NETWORK, DEVICE_KINDS };

/* A disk counts sectors read and written, and milliseconds; an interface counts bytes. */
enum device_counter { DEVICE_IN, DEVICE_OUT, DEVICE_BUSY, DEVICE_COUNTERS };

/* Makes the filter's devices, unless it has them, and returns their polls. */
struct polls *devices_open(struct filter *filter);

/* Takes a row with the first `count` counters of a device, whose name is padded. */
void devices_add(struct devices *devices, enum device_kind kind, struct text name,
                 const uint64_t *counters, unsigned count);
