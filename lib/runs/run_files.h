/* The files of a run, which are KIND_NAME.dat, perhaps with .gz. */
#pragma once

#include <stddef.h>

/* A kind whose name has a meaning in telemetry(5). Any other file is a log that says what it is, so
 * a new source needs no row. */
struct fixed_kind {
    const char *kind;
    /* What a log's series and its picture are called; NULL for a file that is no log. Where logs
     * share a name they hold the same samples, and the first has the most detail. */
    const char *series, *picture;
};

extern const struct fixed_kind fixed_kinds[]; /* ends in a row of zeros */

struct run_file {
    char *kind;
    const char *path;
    const struct fixed_kind *fixed; /* or NULL */
};

struct run_files {
    struct run_file *all;
    size_t count;
    char *name;   /* that most of them have; NULL if they are no run */
    char *folder; /* of one of them */
    char **parts; /* the folders of a job's hosts, or of a host's ranks */
    size_t part_count;
    char **listing; /* of the folder, into which the paths point; or NULL */
};

/* Finds a run's files in a list, which ends in NULL, of files or of one folder. Where two are of
 * one kind, that with the run's name is taken. False, and reported, if a file has to be left out,
 * or they are no run. */
bool run_files_find(struct run_files *files, char *const *paths);

/* NULL if the run has none of that kind. */
const char *run_files_path(const struct run_files *files, const char *kind);

void run_files_free(struct run_files *files);

/* Whether a folder is that of a run, a job, a host or a rank. */
bool is_run(const char *folder);

/* Lists the runs in a folder of runs, as folder_list does; or the folder, if it is one. */
char **runs_in(char *folder);
