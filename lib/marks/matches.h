/* Finds the lines of one output stream that a rule matches, each with the time at which it was
 * printed, as far as that is known. */
#pragma once

#include "marks/lateness.h"
#include "marks/stamped_lines.h"

struct matches {
    const struct mark_settings *settings;
    struct pattern *const *patterns; /* of its rules */
    struct stamped_lines lines;
    struct lateness lateness;
    struct pattern *complaint;
    uint32_t passed[256]; /* wordings of lines that are no complaints */
    struct input *input;  /* or NULL */
    long line;
    int64_t time, before;
    bool is_arrival;             /* `time` is the recorder's stamp on that very line */
    char head[2 * TEXT_PADDING]; /* how the line before starts */
    size_t head_length;
    long stamps_at_start, stamps_seen, line_at_start;
    size_t escapes_seen;
    struct drawing drawing; /* the current line */
    /* When a bar with no description was opened, and its total, until its count rises. */
    int64_t unnamed_since, unnamed_total;
    bool has_steps; /* among the rules */
    bool has_matched, has_matched_phase, follows_gap;

    /* Matches wait until their burst is judged, and are ready once no suspect is before them. */
    struct match *queue;
    size_t room, count, judged, ready, taken;
    struct burst burst;
};

/* Opens one for each stream. `errors` is the open log of stderr, or NULL. */
void matches_open_streams(struct matches streams[STREAMS], const struct mark_settings *settings,
                          struct pattern *const *patterns, struct input *errors);

/* The stream whose next match is the earlier. One of them must have any. */
enum stream matches_next_stream(struct matches streams[STREAMS]);

/* Continues with an open input. If none of its lines has a stamp, the input fails at its end. */
void matches_attach(struct matches *matches, struct input *input);

/* Returns the next match, the same one until matches_take; or NULL at the end of the input. */
const struct match *matches_peek(struct matches *matches);
void matches_take(struct matches *matches);

void matches_close(struct matches *matches);
