/* Polled tables of counters: tells where one sample ends and the next begins, and over what time
 * the counters have grown.
 *
 * A sample is whole, or it ends in the line "..." and lacks the rows that have not changed. Readers
 * add up what each counter gains, and are told when to turn that into rates. So a sample that is of
 * no use loses nothing: its gains go into the next. */
#pragma once

#include <stdckdint.h>

#include "formats/filter.h"

/* Writes the rates over `seconds`, unless that is 0, and clears the gains. */
typedef void polls_settler(struct filter *filter, double seconds);

/* What is known of the row of one device or source. All zeros for one that was never seen. */
struct polled {
    long sample; /* the last sample that had the row */
    long since;  /* the interval within which its counters were first read, or started afresh */
};

struct polls {
    struct filter *filter;
    polls_settler *settle;
    long interval; /* the number of the current interval */
    long written;  /* how many intervals have had rates */
    int64_t start; /* of the current interval, in microseconds, if `has_start` */
    bool has_start;

    long sample; /* the number of the latest sample, from 1 */
    struct moment time;
    bool open, placed;
    bool lost;      /* the sample has had a damaged line */
    bool just_lost; /* the line after the last row was damaged, and may have begun a sample */
    bool parted;    /* a date line or a header has come since the last row */
    unsigned tables;
    size_t rows;

    long whole; /* the last whole sample */
    size_t whole_rows;
    const struct polled *whole_end, *last; /* the last row of `whole`; the latest row */
};

/* Deals with a line that is no row: blank, a comment, a date line, "...", or else damaged. */
void polls_take_aside(struct polls *polls, struct text line, const char *cause);

RARE void polls_begin_sample(struct polls *polls);
RARE void polls_end_sample(struct polls *polls, bool is_whole);

/* Call this before a row is read; it begins a sample if the row does. `table` is a bit for the
 * row's file in /proc, and `row` may be NULL for a new one. */
static inline void polls_begin_row(struct polls *polls, unsigned table, const struct polled *row)
{
    if (!polls->sample || (row && row->sample == polls->sample) ||
        (polls->parted && (!polls->open || polls->tables & table)))
        polls_begin_sample(polls);
    polls->parted = polls->just_lost = false;
    polls->tables |= table;
}

/* Whether the last whole sample, or a later one, had the row. */
static inline bool polls_has(const struct polls *polls, const struct polled *row)
{
    return row->sample && row->sample >= polls->whole;
}

/* Whether the row is there, and its gains cover all of the interval. */
static inline bool polls_has_rate(const struct polls *polls, const struct polled *row)
{
    return polls_has(polls, row) && row->since < polls->interval;
}

/* Notes that this sample has a row, and says whether its counters follow on from an earlier one. */
static inline bool polls_see(const struct polls *polls, struct polled *row)
{
    bool follows = polls_has(polls, row);

    /* If a new row follows the usual last one, polls_end_row has ended the interval already. */
    if (!follows)
        row->since = polls->interval - !polls->open;
    row->sample = polls->sample;
    return follows;
}

/* Call this after a row is read. It ends a sample that has all its rows, so that a live log is not
 * written a sample late. */
static inline void polls_end_row(struct polls *polls, const struct polled *row)
{
    polls->filter->samples++;
    polls->last = row;
    if (!polls->open) {
        polls->whole_rows++;
        polls->whole_end = row;
    } else if (++polls->rows == polls->whole_rows && row == polls->whole_end) {
        polls_end_sample(polls, true);
    }
}

/* Ends the last sample, and fails the filter if there has been no rate. */
void polls_close(struct polls *polls);

/* Gives what a counter has gained. False if it was reset. A decrease is taken as a wrap instead if
 * the old value fits 32 bits, and the gain is then less than 2^30. */
static inline bool counter_gain(uint64_t before, uint64_t now, uint64_t *gain)
{
    *gain = now >= before ? now - before : (uint32_t)(now - before);
    return now >= before || (before <= UINT32_MAX && *gain < UINT32_MAX / 4);
}

/* The value of 1 to 20 padded digits. */
static inline uint64_t counter_value(struct text digits)
{
    if (digits.length <= 16)
        return (uint64_t)number_of_digits(digits);
    size_t high = digits.length - 16;
    uint64_t value;

    if (ckd_mul(&value, number_of_digits((struct text){digits.at, high}),
                UINT64_C(10'000'000'000'000'000)) ||
        ckd_add(&value, value, number_of_digits(text_after(digits, high))))
        return UINT64_MAX;
    return value;
}

constexpr int COUNTER_LONGEST = 20;
