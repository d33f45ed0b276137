/* Tells how many GPUs take turns in a log whose rows do not name them, from its first lines. */
#pragma once

#include <stddef.h>
#include <stdint.h>

constexpr int GPU_COUNT_ROWS = 256;

/* nvidia-smi stamps each row as it queries that GPU, which takes up to some tens of milliseconds.
 * If the rows are always further apart than this many microseconds, the log is of one GPU. */
constexpr int SLOWEST_ANSWER = 80000;

/* All zeros before the first line. */
struct gpu_evidence {
    size_t rows;
    bool stamped;
    int64_t times[GPU_COUNT_ROWS]; /* microseconds */
    int stated;                    /* the number of GPUs, if a column "count" gives it */
    size_t breaks;                 /* headers and date lines that came after rows */
    size_t rows_since_break, most_between_breaks;
    bool ended; /* the log has no more rows */
};

/* Notes a header or a date line. */
void gpu_evidence_break(struct gpu_evidence *evidence);

/* Notes a row, unless GPU_COUNT_ROWS have been noted. */
void gpu_evidence_row(struct gpu_evidence *evidence, int64_t time);

/* Returns the number of GPUs, or 0 if the evidence does not tell. */
int gpu_count(const struct gpu_evidence *evidence);

/* Returns the usual microseconds from one sample of `count` rows to the next, or 0. */
int64_t gpu_period(const struct gpu_evidence *evidence, int count);
