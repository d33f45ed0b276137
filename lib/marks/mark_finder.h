/* Finds phases and steps in a program's stamped output, and writes them as marks. log2marks(1) has
 * the rules. */
#pragma once

#include "marks/mark_rules.h"
#include "marks/progress.h"

/* Writes the header to a descriptor. A wrong pattern is misuse, and ends the program. `errors` is
 * the open log of the program's stderr, which is read beside the others, or NULL. */
struct mark_finder *mark_finder_open(const struct mark_settings *settings, int descriptor,
                                     struct input *errors);

/* Reads an open input to its end, as the sequel of those before it, and closes it. Returns whether
 * all went well. */
bool mark_finder_read(struct mark_finder *finder, struct input *input);

/* The texts are new strings, or NULL. */
struct mark_notes {
    char *left_out;           /* why some marks are missing */
    char *on_steps;           /* that the lines of --step begin steps, or may */
    char *counter;            /* the name of the steps that have the most time left */
    struct progress progress; /* of those */
};

/* Reads the rest of `errors`, ends the last phase and closes the descriptor. Returns whether all
 * was written. */
bool mark_finder_close(struct mark_finder *finder, struct mark_notes *notes);
