/* A copy of the job's output that stays within its share of the node's size limit. Past that, it
 * keeps its head and its tail, with a line between them that marks the gap. The tail is on the disk
 * at all times, so it survives a kill. */
#pragma once

#include "base/text.h"
#include "record/run_folder.h"

struct bounded_log {
    /* To be set before bounded_log_open. */
    struct run_folder *folder;
    const char *kind;
    const char *node; /* the node's folder, as seen from `folder` */
    double room;      /* the size limit of all the node's logs */
    double share;     /* of that, for this kind of log of all ranks together */
    long ranks;
    bool is_stamped;

    bool is_open;
    int descriptor; /* -1 once it cannot be written */
    off_t size;
    double credit; /* bytes that may be added before the logs are measured again */
    bool is_cut;   /* the head is complete */
    off_t head_size;
    off_t tail_from; /* the offset of the tail */
    bool head_ends_line;
    int64_t cut_time;
    uint64_t left_out;
};

void bounded_log_open(struct bounded_log *log);

/* Adds bytes that came at a Unix time. False, and reported, the first time that this fails. */
bool bounded_log_write(struct bounded_log *log, struct text bytes, int64_t time);
