/* The lines that a request picks from one or more series, and the marks that go with them. */
#pragma once

#include "plot/data/request.h"
#include "plot/data/trace.h"
#include "series/catalogue.h"
#include "series/marks.h"

struct line {
    struct trace trace;
    const struct quantity *quantity;
    const struct entity *entity;
    uint32_t capacity, run;
    size_t arrival; /* how many lines came before it */
};

/* Unless times are aligned there is one run, with no label and no shift. */
struct overlay {
    const char *label;
    bool started;
    int64_t shift; /* its files' times less the dataset's */
    struct marks marks;
};

struct dataset {
    const struct request *request;
    struct line **lines;
    size_t line_count;
    uint32_t capacity; /* of the next trace */
    unsigned shift;    /* and its least width of buckets */
    long until_review; /* of those two, in rows */
    struct overlay *runs;
    size_t run_count;
    bool draws_marks;                 /* even if there are no lines */
    size_t table_count, series_count; /* of the files: those with no time, and the others */
    bool has_origin;
    int64_t origin;   /* where elapsed time is 0, in microseconds of Unix time */
    int64_t from, to; /* rows outside are left out */
    struct catalogue catalogue;
    bool is_copy;
};

void dataset_open(struct dataset *dataset, const struct request *request);

/* Adds a line with no samples. */
struct line *dataset_add_line(struct dataset *dataset, const struct quantity *quantity,
                              const struct entity *entity, size_t run);

/* Given the time of a run's first row, sets its shift, and for the first the origin and range. */
void dataset_start_run(struct dataset *dataset, size_t run, int64_t first);

/* Makes a copy that can be settled and drawn while the dataset grows. Close it first. */
void dataset_copy(struct dataset *copy, const struct dataset *dataset);

/* After the last row: drops lines with no sample, and settles the origin and the range. Returns
 * whether there is anything to draw. */
bool dataset_settle(struct dataset *dataset);

/* dataset_settle that says why there is not, and fails if the request names what no series has. */
bool dataset_finish(struct dataset *dataset);

void dataset_close(struct dataset *dataset);
