/* For --top among very many entities, such as the processes of a week: a quick first pass over a
 * series finds those that can be among the largest, and only they get lines. */
#pragma once

#include "plot/data/request.h"
#include "series/router.h"

/* Returns false, and says nothing, unless the path is a file with a series of very many entities.
 * The shortlist must be freed either way. */
bool shortlist_make(struct shortlist *shortlist, const struct request *request, const char *path);

void shortlist_free(struct shortlist *shortlist);
