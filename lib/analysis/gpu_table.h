/* A row for each GPU of a job. */
#pragma once

#include "analysis/run.h"

/* Texts belong to the row, and are NULL where they are not known. */
struct gpu_row {
    const char *host;
    char *name, *uuid, *model;
    double figures[6];
};

struct gpu_rows {
    struct gpu_row *all;
    size_t count;
};

/* Adds the job's GPUs of one machine, whose name must last, or be NULL. */
void gpu_rows_add(struct gpu_rows *rows, const struct run *run, const char *host);

/* Fills an empty table, in figures or for people. */
void gpu_rows_tabulate(const struct gpu_rows *rows, struct table *table, bool in_words);

void gpu_rows_free(struct gpu_rows *rows);
