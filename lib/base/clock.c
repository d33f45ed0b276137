#include "base/clock.h"

#include <time.h>

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * NANOS + now.tv_nsec;
}

int64_t clock_real(void)
{
    return read_clock(CLOCK_REALTIME);
}

int64_t clock_steady(void)
{
    return read_clock(CLOCK_BOOTTIME);
}

int64_t clock_used(void)
{
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void clock_sleep(int64_t duration)
{
    nanosleep(&(struct timespec){duration / NANOS, duration % NANOS}, NULL);
}

void clock_name(char text[CLOCK_TEXT_ROOM], int64_t time)
{
    struct tm local;

    strftime(text, CLOCK_TEXT_ROOM, "%Y-%m-%d_%H-%M-%S",
             localtime_r(&(time_t){time / NANOS}, &local));
}

void clock_stamp(char text[CLOCK_TEXT_ROOM], int64_t time)
{
    struct tm local;

    strftime(text, CLOCK_TEXT_ROOM, "%Y/%m/%d %H:%M:%S",
             localtime_r(&(time_t){time / NANOS}, &local));
}
