/* A Charm++ Projections trace: the tables of its .sts file, and a log for each PE. */
#pragma once

#include "base/timeline.h"

constexpr int PROJ_MOST_ENTRIES = 1 << 16;
constexpr int PROJ_NO_ENTRY = -1;
constexpr int PROJ_UNKNOWN = -1;

struct proj_entry {
    char *name;      /* "chare::entry", or "entry 12" if the .sts file lacks it */
    int index_count; /* how many numbers tell the elements of its array apart, or PROJ_UNKNOWN */
    bool is_constructor;
    bool forwards; /* it passes messages on, which then run under their real entry */
};

struct proj_log {
    int pe;
    char *path;
    int64_t records; /* how many; set once the log is read */
};

/* All zeros is a trace of which nothing is known. */
struct proj_trace {
    int processors;  /* or 0 */
    int workers;     /* PEs from this one on are communication threads; or 0 */
    int64_t written; /* the Unix second in which the run ended, or 0 */
    struct proj_entry *entries;
    size_t entry_count;
    struct proj_log *logs; /* by PE */
    size_t log_count;

    /* Set while the logs are read. */
    int64_t end; /* microseconds since the runtime started, as are all times of a trace */
    bool has_send_cost;
    bool damaged, failed;
};

/* Finds the trace that the one operand names: its .sts file, or a folder with no other. False, and
 * reported, if there is none. A wrong count of operands ends the program. */
bool proj_trace_open(struct proj_trace *trace, char **operands);
void proj_trace_close(struct proj_trace *trace);

/* Reads an .sts file, which may be empty. */
void proj_sts_read(struct proj_trace *trace, struct input *input);

/* The entry of an id below PROJ_MOST_ENTRIES. The pointer is valid until the next call. */
struct proj_entry *proj_entry(struct proj_trace *trace, int id);

/* An entry's name, or "(runtime)" for PROJ_NO_ENTRY. */
const char *proj_entry_name(struct proj_trace *trace, int id);

/* The number of a PE's log, or `log_count`. */
size_t proj_log_of(const struct proj_trace *trace, int64_t pe);

static inline bool proj_is_worker(const struct proj_trace *trace, int pe)
{
    return !trace->workers || pe < trace->workers;
}

/* The Unix time, in microseconds, at which a trace that has been read starts: as the user gave it,
 * or to a second as the .sts file tells, or else 0, which is reported. */
int64_t proj_origin(const struct proj_trace *trace, const struct timeline_settings *given);
