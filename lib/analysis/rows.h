/* For readers of series whose columns they know: the values of a row, and the time it stands for.
 */
#pragma once

#include "analysis/cadence.h"
#include "analysis/run.h"

/* The times of the samples of one thing. All zeros before the first. */
struct pace {
    int64_t last, usual;
    bool started;
};

/* The period that a sample at `time` stands for. */
static inline struct period pace_step(struct pace *pace, int64_t time)
{
    int64_t length =
        pace->started && time > pace->last ? cadence_cover(&pace->usual, time - pace->last) : 0;

    pace->last = time;
    pace->started = true;
    return (struct period){time - length, time};
}

/* pace_step for the samples by which holes in a log are told. */
static inline struct period pace_step_log(struct pace *pace, int64_t time, struct run *run,
                                          enum run_log log)
{
    struct period period = pace_step(pace, time);

    track_add(&run->logs[log], &run->grid, period, 1);
    run->interval_seconds =
        fmax(run->interval_seconds, fmin(period_seconds(period), (double)pace->usual / MICROS));
    return period;
}

/* The values of the current row, in the order of a list of columns. */
struct row {
    const struct series_reader *reader;
    size_t count;
    int places[16]; /* -1 for a column that the series lacks */
    double values[16];
};

/* `columns` has blanks between the names. */
static inline void row_open(struct row *row, const struct series_reader *reader,
                            const char *columns)
{
    *row = (struct row){.reader = reader};
    for (struct text rest = text_of(columns), name; (name = text_word(&rest)).length;) {
        size_t place = series_find(reader, name);

        row->places[row->count++] =
            place < reader->count && reader->columns[place].kind == COLUMN_VALUE ? (int)place : -1;
    }
}

/* Only as far as the one numbered `last`. */
static inline const double *row_values_up_to(struct row *row, size_t last)
{
    for (size_t i = 0; i <= last; i++)
        row->values[i] =
            row->places[i] < 0 ? NAN : series_value(row->reader, (size_t)row->places[i]);
    return row->values;
}

static inline const double *row_values(struct row *row)
{
    return row_values_up_to(row, row->count - 1);
}
