/* Reads the small files of /proc and /sys.
 *
 * This code, and that of cgroup.c, machine.c, process.c and row.c, also runs inside other people's
 * programs, in libprocmon. So it never prints or exits, and ignores the locale. A number that it
 * cannot get is NaN. */
#pragma once

#include <math.h>
#include <sys/types.h>

#include "base/number.h"

constexpr int PROC_ROOM = 4096;
constexpr int PROC_LINK_ROOM = 40;

/* A prefix for every path. Tests set it to a folder of their own. */
extern const char *proc_root;

/* A name in a folder, or with no folder, in /proc/PID or /proc/PID/task/THREAD. */
struct proc_file {
    const char *name, *folder;
    pid_t pid, thread;
    int *kept; /* caches the descriptor between reads, and starts as 0; or NULL */
};

/* Lets files stay open, which halves their cost, as far as the limit on descriptors allows. */
void proc_keep_files(void);

/* Closes a cached descriptor, if there is one. */
void proc_close(int *kept);

/* Writes and returns "/proc/PID/fd/N", or with a pid of 0, "/proc/self/fd/N". */
const char *proc_descriptor(char path[PROC_LINK_ROOM], pid_t pid, int descriptor);

/* A file of the calling thread. /proc/thread-self came only with Linux 3.17. */
struct proc_file proc_own_file(const char *name, int *kept);

/* Whether /proc is mounted, and belongs to this process's pid namespace. */
bool proc_is_usable(void);

/* Returns the start of a file. It is empty, with errno set, if that cannot be read. */
struct text proc_read(struct proc_file file, char buffer[PROC_ROOM]);

/* Visits the pieces of a file of any length, until the visitor returns false. Pieces longer than
 * PROC_ROOM are left out. False if the file cannot be read. */
bool proc_each(struct proc_file file, char separator, bool (*visit)(struct text, void *),
               void *context);

/* A line's first word, and where the number after it goes. "kB" becomes bytes. Of "State:", the
 * value is the letter. */
struct proc_field {
    const char *key;
    double *value;
};

/* Reads fields, of which the last has no key. False if the file cannot be read. */
bool proc_fields(struct proc_file file, const struct proc_field *fields);

/* The value of a word of digits. */
double proc_number(struct text word);

typedef void proc_visitor(pid_t id, void *context);

/* Visits the entries of a folder that are numbers above 0. In "fd", that leaves out stdin. */
void proc_each_entry(struct proc_file folder, proc_visitor *visit, void *context);

/* Visits the numbers in a file that lists them. False if it cannot be read. */
bool proc_each_listed(struct proc_file file, proc_visitor *visit, void *context);
