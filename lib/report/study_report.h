/* All that is told of a folder of runs, in its three forms: a summary, a page and tables. */
#pragma once

#include "analysis/study.h"

struct study_report {
    struct study study;
    char **pictures; /* fragments of HTML */
    size_t picture_count;
};

void study_report_write_summary(struct output *output, const void *report);

void study_report_write_page(struct output *output, const void *report);

/* Writes each table as NAME.tsv and NAME.json. False, and reported, if that fails. */
bool study_report_save_tables(const struct study_report *report, const char *folder);
