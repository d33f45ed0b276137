/* The records of a PE's log: a line of numbers each, of which the first is the type. */
#pragma once

#include "base/layouts.h"
#include "traces/proj_trace.h"

/* The types that tell where time went. Others are counted, and passed over. */
enum proj_type {
    PROJ_CREATION = 1,
    PROJ_BEGIN_PROCESSING = 2,
    PROJ_END_PROCESSING = 3,
    PROJ_BEGIN_COMPUTATION = 6,
    PROJ_END_COMPUTATION = 7,
    PROJ_BEGIN_FLUSH = 8,
    PROJ_END_FLUSH = 9,
    PROJ_BEGIN_TRACE = 11,
    PROJ_END_TRACE = 12,
    PROJ_BEGIN_IDLE = 14,
    PROJ_END_IDLE = 15,
    PROJ_BEGIN_PACK = 16,
    PROJ_END_PACK = 17,
    PROJ_BEGIN_UNPACK = 18,
    PROJ_END_UNPACK = 19,
    PROJ_BROADCAST = 20,
    PROJ_MULTICAST = 21,
};

/* A record is valid until the next call of proj_records_next. */
struct proj_record {
    enum proj_type type;
    int entry; /* of a creation or of processing */
    int64_t time;
    const char *line;
    const struct proj_layout *layout;
};

struct proj_records {
    struct input input;
    struct layouts layouts;
    int64_t count; /* in the current log, of all types */
    int64_t last_time;
};

/* One reader serves all logs of a trace, as their lines are alike. */
void proj_records_open(struct proj_records *records);
void proj_records_close(struct proj_records *records);

/* Opens a log, whose input the caller closes. That fails if the log cannot be read. */
void proj_records_start(struct proj_records *records, const char *path);

/* Takes the next valid record of a type above. False at the end. */
bool proj_records_next(struct proj_records *records, struct proj_record *record);

/* Fields of a creation or of processing. An event of -1 means that there is no message. */
int64_t proj_event(const struct proj_record *record);
int64_t proj_source_pe(const struct proj_record *record);
int64_t proj_bytes(const struct proj_record *record);

/* How long a creation took; PROJ_UNKNOWN before version 5. */
int64_t proj_send_cost(const struct proj_record *record);

/* A hash of the array index in a BEGIN_PROCESSING record. `count` is the entry's `index_count`. */
uint32_t proj_element(const struct proj_record *record, int count);
