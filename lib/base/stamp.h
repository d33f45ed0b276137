/* Dates and times as tools, locales and spreadsheets write them. Parsing looks only at the form, so
 * it can be part of a layout; the functions that give a value check the digits. */
#pragma once

#include "base/text.h"

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, MICROS = 1000000 };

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
    bool names_zone; /* it has a zone's name or an offset */
    struct text zone_name;
    bool has_offset; /* and that tells the offset */
    int offset;      /* seconds east of UTC */
};

/* Takes the date with which `rest` starts. */
bool stamp_take_date(struct text *rest, struct date *date);

/* Takes the stamp with which `rest` starts, after blanks: a time of day, with or without a date, or
 * Unix time in seconds, milli-, micro- or nanoseconds. Returns its text, empty if there is none. */
struct text stamp_take(struct text *rest, struct stamp *stamp);

/* Returns the stamp that is all of a line, but for blanks and a frame such as "=== ... ===". */
struct text stamp_alone(struct text line);

/* Gives the days since 1970-01-01, reading `day` as the month if `swapped`. False if no such
 * day. */
bool stamp_day(struct date date, bool swapped, int64_t *day);

/* Gives the seconds since midnight. False if there is no such time. */
bool stamp_time_of_day(const struct stamp *stamp, int *seconds);

/* Gives the wall seconds, as zone.h counts them, of a stamp whose date is beyond doubt. */
bool stamp_wall(const struct stamp *stamp, int64_t *wall);

/* The microseconds that the digits after a decimal mark stand for. */
int stamp_micros(struct text fraction);
