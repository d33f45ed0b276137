/* The lines of one stream of a program's output that a rule matches, each with the time at which it
 * was printed, or the knowledge that this is not known. */
#pragma once

#include "marks/lateness.h"
#include "marks/mark_names.h"
#include "marks/mark_rules.h"
#include "marks/stamped_lines.h"

enum match_kind {
    MATCH_LINE,
    MATCH_GAP,     /* the recorder has left output out */
    MATCH_NEW_RUN, /* time goes back, after the last line of a run */
};

/* Times are Unix microseconds, or MARK_NO_TIME. */
struct match {
    enum match_kind kind;
    size_t rule;
    long line;      /* counted from 1, without blank ones */
    int64_t time;   /* that of its arrival if it `is_late` */
    int64_t before; /* the time of the line before */
    bool has_stamp; /* it, or a line before it */
    bool is_late, is_suspect;
    bool has_own_time; /* `time` is from its own stamp */
    bool is_delayed;   /* by whoever read the output, and not by the program */
    struct own_stamp own, own_before;
    uint32_t checksum; /* of the line */
    struct mark_name name;
};

struct matches {
    const struct mark_settings *settings;
    struct pattern *const *patterns; /* of its rules */
    struct stamped_lines lines;
    struct lateness lateness;
    struct input *input; /* or NULL */
    long line;
    int64_t time, before;
    bool is_arrival;             /* `time` is the recorder's stamp on that very line */
    char head[2 * TEXT_PADDING]; /* how the line before starts */
    size_t head_length;
    long stamps_at_start, stamps_seen, line_at_start;
    size_t escapes_seen;
    bool has_matched, follows_gap;

    /* They wait until their burst is judged, and are ready once no suspect is before them. */
    struct match *queue;
    size_t room, count, judged, ready, taken;
    struct burst burst;
};

/* `flushed` says that the stream is one that programs do not buffer. */
void matches_open(struct matches *matches, const struct mark_settings *settings,
                  struct pattern *const *patterns, bool flushed);

/* Goes on with an open input. It fails at its end if no line had a stamp. */
void matches_attach(struct matches *matches, struct input *input);

/* Returns the next, which stays that until matches_take; or NULL at the end of the input. */
const struct match *matches_peek(struct matches *matches);
void matches_take(struct matches *matches);

void matches_close(struct matches *matches);
