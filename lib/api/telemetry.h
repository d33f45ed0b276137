/* Reads logs into tables, and draws tables. See telemetry(3).
 *
 * No function prints or exits, and threads may call them at the same time. A pointer to options or
 * to messages may be NULL, and an option that is 0 or NULL has its default. */
#ifndef TELEMETRY_H
#define TELEMETRY_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The notes and errors of a call, a line each. If the call fails, they give the cause. */
struct telemetry_messages {
    char text[4096];
};

/* Of `numbers` and `texts`, one has an element for each row, and the other is NULL. */
struct telemetry_column {
    const char *name;
    double *numbers; /* NaN where one is missing */
    const char **texts;
    int is_key; /* its texts name the entity of a row, such as a CPU or a GPU */
};

/* The column "time" holds Unix seconds. */
struct telemetry_table {
    size_t row_count, column_count;
    struct telemetry_column *columns;
};

/* What to take from a log that has several kinds of sample. */
enum telemetry_kind {
    TELEMETRY_FIRST_KIND,
    TELEMETRY_CPU,
    TELEMETRY_MEMORY,
    TELEMETRY_GPU,
    TELEMETRY_GPU_PROCESSES,
    TELEMETRY_IO,
    TELEMETRY_INTERRUPTS,
    TELEMETRY_PERF
};

struct telemetry_read_options {
    enum telemetry_kind kind;
    const char *date;   /* when a log with no date starts: "2027-01-02", or "@SECONDS" */
    double interval;    /* seconds between samples that have no stamp */
    const char *fields; /* the columns of a CSV log of nvidia-smi that has no header */
    int gpus;           /* how many GPUs take turns in a log with no index */
    const char *key;    /* a column of a series to take as a key too */
    int strict;         /* fail if a line is damaged */
};

struct telemetry_plot_options {
    const char *const *panels; /* for each, columns or sums as tplot -y takes them; then NULL */
    const char *where;         /* "cpu=0,4-7" or "cpu!=all" */
    const char *title;
    const char *type;  /* "png", "svg", "pdf", "ps" or "html"; else the path's ending */
    int width, height; /* in pixels */
    int clock;         /* label time by the clock and calendar */
};

/* Reads a log of any dialect, or a series. Returns NULL if that fails. */
struct telemetry_table *telemetry_read(const char *path,
                                       const struct telemetry_read_options *options,
                                       struct telemetry_messages *messages);

/* Frees a table that telemetry_read has returned. Does nothing for NULL. */
void telemetry_free(struct telemetry_table *table);

/* Returns the column of that name, or NULL. */
struct telemetry_column *telemetry_find(const struct telemetry_table *table, const char *name);

/* Draws tables, read or your own, on one time axis into a file. Returns 0, or -1 if that fails. */
int telemetry_plot(const char *path, struct telemetry_table *const *tables, size_t count,
                   const struct telemetry_plot_options *options,
                   struct telemetry_messages *messages);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
