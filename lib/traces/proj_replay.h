/* Plays the logs of a trace back, one after the other, and tells a listener what each PE did. */
#pragma once

#include "traces/proj_records.h"

enum proj_activity {
    /* At each time, a PE does exactly one of these. */
    PROJ_BUSY, /* in an entry: the innermost, if they nest */
    PROJ_IDLE,
    PROJ_OVERHEAD,
    PROJ_UNTRACED,

    /* These go on while it is busy or in overhead, and within each other. */
    PROJ_SENDING,
    PROJ_PACKING,
    PROJ_UNPACKING,
    PROJ_COMMUNICATING, /* any of those three, counted once */
    PROJ_ACTIVITIES,
};

struct proj_span {
    enum proj_activity activity;
    int entry; /* the one that ran, or PROJ_NO_ENTRY */
    int64_t start, end;
};

struct proj_listener {
    /* Either may be NULL. `send` gets each creation and the entry that was running; `process` gets
     * each beginning and end of processing. */
    void (*send)(void *context, const struct proj_record *record, int sender);
    void (*process)(void *context, const struct proj_record *record);

    /* Spans may be empty. After each BEGIN_PROCESSING, a busy span comes before the next one. */
    void (*add_span)(void *context, struct proj_span span);

    /* Called after each log that had records. */
    void (*end_log)(void *context, const struct proj_log *log);
};

/* False, and reported, if no log had a record. */
bool proj_replay(struct proj_trace *trace, const struct proj_listener *listener, void *context);
