/* Turns the stamps of a log, one after the other, into Unix time, across midnight, new year and
 * changes of daylight-saving time. It reports what it has to assume. */
#pragma once

#include "base/input.h"
#include "base/number.h"
#include "base/stamp.h"

struct moment {
    int64_t seconds;   /* Unix time */
    char fraction[16]; /* the digits after the point, as the log has them */
    unsigned digits;   /* how many of them there are */
    int offset;        /* seconds by which the log's clock is ahead of UTC */
};

/* What the user knows of a log's time. */
struct timeline_settings {
    bool has_start;
    bool start_is_day;      /* only the day is known, and `start` is its midnight */
    int64_t start;          /* Unix time */
    int start_micros;       /* the fraction of that second */
    int64_t interval;       /* microseconds between samples that have no stamp, or 0 */
    bool interval_is_guess; /* it is only the tool's usual one */
    bool dates_unused;      /* the output has no dates, so notes about them are left out */
};

/* What the times of a log rest on, from the weakest up. */
enum timing {
    TIMING_COUNTED, /* it has none */
    TIMING_ELAPSED, /* seconds since its start */
    TIMING_OF_DAY,  /* stamps with no date */
    TIMING_LOCAL,   /* and with one, but no zone */
    TIMING_ZONED,
    TIMING_UNIX,
};

struct timeline {
    struct moment now;
    enum timing timing;
    char zone[8]; /* that a header gives to the stamps, or "" */
    struct input *input;
    struct timeline_settings settings;

    /* The cache of timeline_read. `text` is the last stamp, with zeros for its seconds and
     * fraction. A stamp lies in the same minute if each of its bytes, XOR that of `text`, is at
     * most that of `stray`. */
    struct {
        bytes16 text[2], stray[2];
        size_t length, seconds_at, fraction_at;
        int64_t start;
    } minute;

    int64_t day;                /* of the last stamp, in days since 1970 on the log's clock */
    struct date date;           /* the last date that the log gave */
    int64_t day_of_date;        /* the day that `date` was taken for */
    int64_t checked_day;        /* a day on which the zone's offset is known not to change */
    long counted, most_counted; /* samples in a row that had no time of their own */
    bool has_day, started;
    bool continuing;  /* the next stamp comes from the same run as the last */
    bool day_first;   /* how to read 02/01/27 */
    bool order_known; /* `day_first` is more than a guess */
    bool guessed;     /* the first date could have been read the other way */
    bool own_offset;  /* the log's clock does not follow TZ, so `now.offset` is kept */
    bool marked;      /* `now` is a date line's, and no sample has used it yet */
    bool awaits_mark; /* date lines will come, so samples before them have no time */
    struct {
        bool no_date, no_time, order, wrong_order, backwards, no_seconds, own_date, zone_name;
    } said; /* the notes that are given only once */
};

static inline int64_t moment_micros(const struct moment *moment)
{
    return moment->seconds * MICROS +
           number_millionths((struct text){moment->fraction, moment->digits});
}

/* Sets a moment, with `digits` decimals of at most 6, and leaves its offset. */
void moment_set(struct moment *moment, int64_t micros, unsigned digits);

/* moment_set, but with all six decimals if `digits` would lose some. */
void moment_set_exactly(struct moment *moment, int64_t micros, unsigned digits);

static inline int64_t timeline_start_micros(const struct timeline_settings *settings)
{
    return settings->start * MICROS + settings->start_micros;
}

/* Reads a date, a date and time, or @SECONDS, as --date takes them. */
bool timeline_parse_start(const char *text, struct timeline_settings *settings);

/* Begins another file or run. Before the first call, zero the timeline and fill in `settings`. */
void timeline_restart(struct timeline *timeline, struct input *input);

/* Says whether dates such as 02/01/27 have the day first. A hint that is not `certain` counts only
 * before the first date, and never against a certain one. */
void timeline_suggest_order(struct timeline *timeline, bool day_first, bool certain);

/* Says in which zone, such as UTC or PDT, the stamps are that name none. False if it is no zone. */
bool timeline_set_zone(struct timeline *timeline, struct text name);

/* Sets the day for the times of day that follow. False if there is no such date. */
bool timeline_set_date(struct timeline *timeline, struct date date);

/* The slow path of timeline_read, for a stamp that is not in the cached minute. */
bool timeline_read_general(struct timeline *timeline, struct text stamp);

/* Moves `now` to a padded stamp. False if the text is no stamp, or names no real time. */
static inline bool timeline_read(struct timeline *timeline, struct text stamp)
{
    bytes16 first = bytes16_load(stamp.at) ^ timeline->minute.text[0];
    bytes16 second = bytes16_load(stamp.at + 16) ^ timeline->minute.text[1];

    if (stamp.length != timeline->minute.length ||
        bytes16_any((bytes16)(first > timeline->minute.stray[0]) |
                    (bytes16)(second > timeline->minute.stray[1])))
        return timeline_read_general(timeline, stamp);
    const char *seconds = stamp.at + timeline->minute.seconds_at;

    timeline->now.seconds = timeline->minute.start + 10 * (seconds[0] - '0') + (seconds[1] - '0');
    memcpy(timeline->now.fraction, stamp.at + timeline->minute.fraction_at, 16);
    return true;
}

/* Moves `now` to so many microseconds after the log's start, or if they are years to that Unix
 * time. */
void timeline_elapse(struct timeline *timeline, int64_t micros, unsigned digits);

/* Reads the stamp of a date line: a line that holds only the time of the sample after it. */
void timeline_mark(struct timeline *timeline, struct text stamp);

/* Moves `now` to a sample that has no stamp: to the date line or the stamped prefix before it, or
 * one interval on. False, and reported, if the sample cannot be placed. */
bool timeline_advance(struct timeline *timeline);
