/* What the user wants drawn. Texts point into the command line. */
#pragma once

#include "base/instant.h"
#include "plot/scene/paper.h"
#include "series/selection.h"

/* Files whose time counts from one start, and whose lines go by one label. */
struct run_request {
    const char *label;
    struct instant start; /* none for its first row */
};

struct file_request {
    char *path;
    bool is_marks; /* it was given with --marks */
    size_t run;
    struct operand *operand; /* once it is open */
};

/* All zeros asks for everything. */
struct request {
    struct selection selection; /* a panel for each choice */
    struct instant start, end;  /* the markers */
    struct instant from, to;
    int64_t last;        /* microseconds at the end of the data, or 0 for all of it */
    size_t top;          /* how many entities a panel keeps, or 0 for all */
    const char *against; /* the column of -x, or NULL; sweep_load makes it the name in the header */
    const char *title;
    const char *remark; /* a line under the title in a terminal, or NULL */
    int width, height;  /* of the scene; 0 for the default */
    struct paper paper;
    bool clock, strict, follow;
    bool has_dashes, has_pages, hides_marks;
    bool is_against_log;       /* the axis of -x is logarithmic */
    bool keeps_detail;         /* the reader will zoom in */
    bool is_text, on_terminal; /* the picture is made of characters, and goes to a terminal */

    unsigned table;   /* the family that --table has given, or 0 */
    const char *zone; /* that --tz has given, or NULL */
    struct file_request *files;
    size_t file_count;
    struct run_request *runs; /* none, unless times are to be aligned */
    size_t run_count;
};
