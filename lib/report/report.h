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
    const struct job *earlier; /* or NULL, and then the next two are empty */
    struct headline earlier_headline;
    struct comparison comparison;
    struct table logs; /* of a pile */
    struct routines routines;
    char *machine;   /* its description, or NULL */
    char **pictures; /* fragments of HTML */
    size_t picture_count;
};

/* The caller sets `job` and `findings`, and may set `earlier`. */
void report_open(struct report *report);

/* Reads a picture, or the machine's description, into a new string. False, and reported, if not. */
bool report_read_file(const char *path, char **content);

/* The facts that hold the last lines of a job that has failed. */
static const struct {
    const char *fact, *name;
} report_streams[] = {{"last_stdout", "output"}, {"last_stderr", "stderr"}};

/* Returns the heading of one of those, as a new string. */
char *report_name_stream(const struct facts *facts, size_t stream);

/* One screen of text. */
void report_write_summary(const struct report *report, struct output *output);

/* HTML that needs no other file. */
void report_write_page(const struct report *report, struct output *output);

/* Writes each table as NAME.tsv and NAME.json. False, and reported, if that fails. */
bool report_save_tables(const struct report *report, const char *folder);

void report_close(struct report *report);
