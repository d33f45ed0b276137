/* Dates and times as tools, locales and spreadsheets write them. The parsers check only the form,
 * never the value of a digit, so a layout (layouts.h) can keep their result. stamp_day and the
 * functions after it check the ranges. */
#pragma once

#include "base/text.h"

constexpr int MINUTE = 60;
constexpr int HOUR = 3600;
constexpr int DAY = 86400;
constexpr int MICROS = 1000000;

enum date_order {
    DATE_NONE,
    DATE_KNOWN,  /* `day` and `month` are what they are called */
    DATE_EITHER, /* as in 02/01/27: `month` is the first number, `day` the second */
};

struct date {
    enum date_order order;
    int year, month, day;
    bool short_year;
};

struct stamp {
    struct date date;
    int hour, minute, second;
    struct text fraction;   /* the digits after the seconds' decimal mark */
    const char *seconds_at; /* the last two digits of the seconds, or NULL if there are none */
    bool is_epoch;
    int64_t epoch;
    bool twelve_hour, afternoon;
    bool names_zone; /* the stamp has a zone's name or an offset */
    struct text zone_name;
    bool has_offset; /* `offset` is known, from either */
    int offset;      /* seconds east of UTC */
};

/* Takes the date with which `rest` starts. */
bool stamp_take_date(struct text *rest, struct date *date);

/* Takes the stamp with which `rest` starts, after blanks: a time of day, with or without a date, or
 * Unix time in seconds, milli-, micro- or nanoseconds. Returns its text, empty if there is none. */
struct text stamp_take(struct text *rest, struct stamp *stamp);

/* Takes a zone's name or offset, after a blank or at once, if `rest` starts with one. */
void stamp_take_zone(struct text *rest, struct stamp *stamp);

/* Whether a field is a stamp that cannot be the start of a longer one with other seconds. */
bool stamp_is_whole(struct text field);

/* Returns the stamp that is all of a line, but for blanks and a frame such as "=== ... ===". */
struct text stamp_alone(struct text line);

/* Gives the days since 1970-01-01, with day and month exchanged if `swapped`. False if there is no
 * such day. */
bool stamp_day(struct date date, bool swapped, int64_t *day);

/* Gives the seconds since midnight. False if there is no such time. */
bool stamp_time_of_day(const struct stamp *stamp, int *seconds);

/* Gives the wall seconds (zone.h) of a valid stamp whose date is DATE_KNOWN. Else false. */
bool stamp_wall(const struct stamp *stamp, int64_t *wall);

/* The microseconds that the digits after a decimal mark stand for. They need not be padded. */
int stamp_micros(struct text fraction);

/* For qsort on times. */
static inline int compare_micros(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;

    return (a > b) - (a < b);
}
