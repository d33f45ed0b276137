/* A time as a user gives it on a command line. */
#pragma once

#include <stdint.h>

struct instant {
    enum { INSTANT_NONE, INSTANT_ABSOLUTE, INSTANT_ELAPSED, INSTANT_TIME_OF_DAY } kind;
    int64_t micros;
};

/* Reads a duration such as 90, 5min or -2s, a time of day, a stamp, or @SECONDS. */
bool instant_parse(const char *text, struct instant *instant);

/* instant_parse for an option's value, or NULL for none. A wrong one ends the program. */
struct instant instant_of_text(const char *text);

/* An instant of Unix time, or none for NaN. */
struct instant instant_of_seconds(double seconds);

/* The seconds of an option's value, which must be a duration above 0; or `otherwise`. */
double option_seconds(const char *name, double otherwise);

/* The instant's Unix time in microseconds, in a run that starts at `origin`. */
int64_t instant_resolve(struct instant instant, int64_t origin);
