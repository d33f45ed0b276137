/* All that is told of a job, or of two, in its three forms: a summary, a page and tables. */
#pragma once

#include "analysis/comparison.h"
#include "report/breakdown.h"
#include "report/headline.h"
#include "report/routines.h"

struct report {
    const struct job *job;
    const struct findings *findings;
    struct headline headline;
    struct phases phases;
    struct breakdown_rows breakdown;
    struct quote {
        char *heading;
        const char *lines;
    } *quotes; /* the last lines of a job that has failed */
    size_t quote_count;

    /* With no earlier job, the rest of these are empty. Each job is the last of its trials. */
    const struct job *earlier;
    const struct trials *before, *after;
    struct headline earlier_headline;
    struct comparison comparison;
    struct table logs; /* of a pile */
    const struct routines *routines;
    const char *machine; /* its description, or NULL */
    char **pictures;     /* fragments of HTML */
    size_t picture_count;
};

/* The caller sets `job`, `findings` and `routines`, and may set `earlier` with the trials. */
void report_open(struct report *report);

/* Reads a picture, or the machine's description, into a new string. False, and reported, if not. */
bool report_read_file(const char *path, char **content);

/* One screen of text. */
void report_write_summary(struct output *output, const void *report);

/* HTML that needs no other file. */
void report_write_page(struct output *output, const void *report);

/* Writes each table as NAME.tsv and NAME.json. False, and reported, if that fails. */
bool report_save_tables(const struct report *report, const char *folder);

/* Likewise for one, which it frees. */
bool report_save_table(struct table *table, const char *folder, const char *name);

void report_close(struct report *report);
