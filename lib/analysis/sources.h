/* The files from which a run is loaded. Each can be read several times, also if it is a pipe. */
#pragma once

#include "base/input.h"

struct source_file {
    char *path;
    bool named; /* by the user, and not found in a folder */
    int copy;   /* a descriptor of what a pipe gave, or -1 */
};

struct sources {
    struct source_file *files;
    size_t count;
};

/* Lists files and the series in folders; see run_load. False, and reported, if one is of no use. */
bool sources_find(struct sources *sources, char *const *paths);

/* Whether a path is a folder with a file whose name ends so. */
bool sources_folder_has(const char *folder, const char *suffix);

/* As input_open. */
bool sources_open(const struct source_file *file, struct input *input);

void sources_free(struct sources *sources);
