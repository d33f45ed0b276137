/* The lines that a request picks from one or more series. */
#pragma once

#include "base/names.h"
#include "plot/request.h"
#include "plot/trace.h"
#include "series/columns.h"

/* A column or a sum, of one file. */
struct quantity {
    char *name;
    const char *file;
    const struct unit *unit;           /* or NULL */
    const struct panel_request *asked; /* the request's `common`, if it names no columns */
    size_t order;                      /* among the lines that the panel asks for */
};

/* What rows are about: a CPU, a GPU, a process. */
struct thing {
    char *label;      /* "cpu 3", "python (pid 12)"; empty in a series without keys */
    char *brief;      /* "3", "12 python" */
    const char *keys; /* "cpu", "pid" */
    bool is_all;      /* a key is "all" */
};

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
    int64_t origin;       /* where elapsed time is 0, in microseconds of Unix time */
    int64_t from, to;     /* rows outside are left out */
    struct names columns; /* that the series have had */
    struct names keys;
    void **owned;
    size_t owned_count;
};

void dataset_open(struct dataset *dataset, const struct request *request);

/* Returns an allocation, which is freed with the dataset. */
void *dataset_own(struct dataset *dataset, void *allocation);

/* Adds a line with no samples. The capacity of the others may shrink. */
struct line *dataset_add_line(struct dataset *dataset, const struct quantity *quantity,
                              const struct thing *thing);

/* Given the time of the first row, sets the origin and the range. */
void dataset_set_origin(struct dataset *dataset, int64_t first);

/* After the last series: drops lines with no sample, and settles the origin and the range. Returns
 * false, having said why, if the request names what no series has or there is nothing to draw. */
bool dataset_finish(struct dataset *dataset);

void dataset_close(struct dataset *dataset);
