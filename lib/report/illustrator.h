/* What a report needs of the plotter, which a node may lack. */
#pragma once

#include "analysis/job.h"

/* Each function that draws sets `*html` to a new fragment, or leaves it if there is no series to
 * draw. It gives false, and has reported why, if it fails. */
struct illustrator {
    /* Begins the picture of a job, or of two that are overlaid. They are open, and not yet read;
     * each gets a listener. */
    struct drawing *(*begin)(struct job *jobs, size_t count);
    bool (*finish)(struct drawing *drawing, char **html); /* frees it; `html` may be NULL */

    bool (*draw_apart)(struct operand *log, char **html);
    bool (*draw_curves)(const struct table *table, char **html); /* against its first column */
};

/* Its address is NULL in a program that is linked without plot/. */
[[gnu::weak]] extern const struct illustrator html_illustrator;
