/* Numbers for the names of phases and of steps. A file keeps the names, so that two runs get the
 * same numbers. */
#pragma once

#include "base/names.h"

struct numbering {
    const char *path;
    bool is_foreign;       /* that file holds something else */
    struct names names[2]; /* of phases and of steps */
};

/* Takes the names in the file, if there is one yet. With NULL for it there is no numbering. */
void numbering_open(struct numbering *numbering, const char *path);

/* The number, from 1, of a padded and escaped name. */
size_t numbering_of(struct numbering *numbering, bool of_step, struct text name);

/* Writes the file. False, and reported, if that fails. */
bool numbering_close(struct numbering *numbering);
