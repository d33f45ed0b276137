/* The machine's clocks, in nanoseconds. */
#pragma once

#include <stdint.h>

#define NANOS INT64_C(1000000000)
#define MILLISECONDS(count) ((count) * INT64_C(1000000))

/* Unix time. */
int64_t clock_real(void);

/* CLOCK_BOOTTIME, which never jumps, and runs on during suspend. */
int64_t clock_steady(void);

/* The CPU time of this process. */
int64_t clock_used(void);

void clock_sleep(int64_t duration);

constexpr int CLOCK_TEXT_ROOM = 32;

/* Writes local time as the names of a run have it: 2020-02-05_20-29-31. */
void clock_name(char text[CLOCK_TEXT_ROOM], int64_t time);

/* Writes local time as the logs have it: 2020/02/05 20:29:31. */
void clock_stamp(char text[CLOCK_TEXT_ROOM], int64_t time);
