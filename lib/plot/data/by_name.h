/* Loads the series of a process tree with the processes of each name added up, so that a run with
 * very many of them has only a few lines. */
#pragma once

#include "plot/data/dataset.h"
#include "series/router.h"

/* For a router that has just been opened on such a series.  */
struct by_name *by_name_open(struct router *router);

/* Takes the current row, which is of `time` on the dataset's clock. */
void by_name_add_row(struct by_name *groups, int64_t time);

void by_name_close(struct by_name *groups);
