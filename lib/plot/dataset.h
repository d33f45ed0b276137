/* The lines that a request picks from one or more series. */
#pragma once

#include "plot/request.h"
#include "plot/trace.h"
#include "series/catalogue.h"

struct line {
    struct trace trace;
    size_t capacity;
    const struct quantity *quantity;
    const struct thing *thing;
};

struct dataset {
    const struct request *request;
    struct line **lines;
    size_t line_count;
    size_t capacity; /* of the next trace */
    bool has_origin;
    int64_t origin;   /* where elapsed time is 0, in microseconds of Unix time */
    int64_t from, to; /* rows outside are left out */
    struct catalogue catalogue;
};

void dataset_open(struct dataset *dataset, const struct request *request);

/* Adds a line with no samples. The capacity of the others may shrink. */
struct line *dataset_add_line(struct dataset *dataset, const struct quantity *quantity,
                              const struct thing *thing);

/* Given the time of the first row, sets the origin and the range. */
void dataset_set_origin(struct dataset *dataset, int64_t first);

/* After the last series: drops lines with no sample, and settles the origin and the range. Returns
 * false, having said why, if the request names what no series has or there is nothing to draw. */
bool dataset_finish(struct dataset *dataset);

void dataset_close(struct dataset *dataset);
