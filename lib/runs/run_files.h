/* Which file of a run is which: they are KIND_NAME.dat, perhaps with .gz. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum run_file {
    RUN_INFO,
    RUN_START,
    RUN_END,
    RUN_DURATION,
    RUN_ARGUMENTS,
    /* The logs. A kind comes before any that its own starts with. */
    RUN_SYS_UTIL,
    RUN_SYS_MEM,
    RUN_GPU_MEM_LONG,
    RUN_GPU_MEM,
    RUN_GPU_LONG,
    RUN_GPU_DETAIL,
    RUN_GPU_APPS,
    RUN_GPU,
    RUN_TREE,
    RUN_IO,
    RUN_INTERRUPTS,
    RUN_COUNTERS,
    RUN_OUTPUT,
    RUN_MACHINE,
    RUN_ROUTINES,
    RUN_STDERR,
    RUN_CPU_FINE,
    RUN_MEMORY_FINE,
    RUN_FILES,
    RUN_FIRST_LOG = RUN_SYS_UTIL,
};

extern const char *const run_file_kinds[RUN_FILES];

struct run_files {
    char *paths[RUN_FILES]; /* NULL for those that the run lacks */
    char *name;             /* that most of them have; NULL if there is no log */
    char *folder;           /* of a log */
    char **parts;           /* the folders of a job's hosts, or of a host's ranks */
    size_t part_count;
};

/* Finds a run's files in a list, which ends in NULL, of files or of one folder. Where two are of
 * one kind, that with the run's name is taken. False, and reported, if a file that was named has to
 * be left out, or there is no log. */
bool run_files_find(struct run_files *files, char *const *paths);

/* Whether a folder has the files of a run. */
bool run_files_are_in(const char *folder);

void run_files_free(struct run_files *files);
