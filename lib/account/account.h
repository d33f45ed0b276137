/* All that is told of a job, or of two, in its three forms: a summary, a page and tables. */
#pragma once

#include "account/headline.h"
#include "analysis/comparison.h"

struct account {
    const struct job *job;
    struct headline headline;
    struct phases phases;
    const struct job *earlier; /* or NULL, and then the next two are empty */
    struct headline earlier_headline;
    struct comparison comparison;
    struct table routines; /* the first rows of a profile */
    char *machine;         /* its description, or NULL */
    char **pictures;       /* fragments of HTML */
    size_t picture_count;
};

/* The caller sets `job`, and may set `earlier`. */
void account_open(struct account *account);

/* These add files. False, and reported, if one cannot be read. */
bool account_add_picture(struct account *account, const char *path);
bool account_add_machine(struct account *account, const char *path);
bool account_add_routines(struct account *account, const char *path);

/* One screen of text. */
void account_write_summary(const struct account *account, struct output *output);

/* HTML that needs no other file. */
void account_write_page(const struct account *account, struct output *output);

/* Writes each table as NAME.tsv and NAME.json. False, and reported, if that fails. */
bool account_save_tables(const struct account *account, const char *folder);

void account_close(struct account *account);
