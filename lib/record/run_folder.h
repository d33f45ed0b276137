/* The folder of a run that is being recorded. Its files are KIND_NAME.dat, where NAME is the one
 * that the folder had at first. They are reached through a descriptor, so it may be renamed. */
#pragma once

#include <sys/types.h>

struct run_folder {
    char *path; /* where it was last seen */
    char *name;
    int descriptor;
    mode_t mode; /* of new files, which get no more permissions than the folder */
    bool warned; /* of a failed write; once is enough */
};

/* Opens a folder that is there. False, with errno set, if it cannot. */
bool run_folder_attach(struct run_folder *folder, const char *path);

/* Updates `path` if the folder has been renamed, and returns it. */
const char *run_folder_locate(struct run_folder *folder);

/* Returns the name of a file within the folder, as a new string. */
char *run_folder_file(const struct run_folder *folder, const char *kind);

/* Creates a file with O_EXCL. False if it exists, so only one of several processes gets true. */
bool run_folder_claim(const struct run_folder *folder, const char *kind);

/* Whether a file is there, perhaps compressed. */
bool run_folder_has(const struct run_folder *folder, const char *kind);

/* Opens a file for appending. Returns -1, having said why, if it cannot. */
int run_folder_open(struct run_folder *folder, const char *kind);

/* Appends to a file. The first failure is reported; none is fatal. */
[[gnu::format(printf, 3, 4)]] void run_folder_add(struct run_folder *folder, const char *kind,
                                                  const char *format, ...);

/* Adds a row to the run's RUNINFO, unless the value is NULL or empty. */
void run_folder_note(struct run_folder *folder, const char *field, const char *value);

/* Notes in RUNINFO that a log is incomplete from now on. */
void run_folder_note_cut(struct run_folder *folder, const char *kind);
