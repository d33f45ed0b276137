/* A looping command that writes rows of GPUs or of their processes, as nvidia-smi does. */
#pragma once

#include "base/timeline.h"
#include "record/run_folder.h"

struct gpu_query {
    struct input input;
    struct timeline timeline;
    const char *subject;       /* "the GPUs" */
    struct run_folder *folder; /* in which to note a lost GPU, or NULL */
    char *header;              /* once it has come */
    char *error_line;          /* the first line that was no row */
};

/* Starts a shell command, and waits a while for its first answer. */
void gpu_query_start(struct gpu_query *query, const char *command, const char *subject);

/* Waits until the query or another descriptor can be read. Returns whether the query can. */
bool gpu_query_wait(struct gpu_query *query, int other);

/* Takes a line, which is left empty unless it is a row with a stamp or tells of a loss. False, and
 * reported, when the query has ended. */
bool gpu_query_next(struct gpu_query *query, struct text *row);

/* Whether a line says that a GPU has fallen off the bus. */
bool gpu_query_tells_of_loss(struct text line);

void gpu_query_note_loss(struct gpu_query *query);
