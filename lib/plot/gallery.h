/* The pictures and the PARSED files of a run, from one pass over its logs. telemetry_plots.sh(1)
 * lists them. */
#pragma once

#include "runs/operand.h"

struct gallery_options {
    const char *type;  /* "png" */
    const char *pname; /* of the GPU processes that are drawn, or NULL */
};

/* Writes into `folder` and its plots/, which must exist. False, and reported, if a log is bad or a
 * file cannot be written; the rest is made then. */
bool gallery_draw(struct operand *run, const char *folder, const struct gallery_options *options);
