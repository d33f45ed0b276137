/* A line of output that a rule has matched, or a break between such lines. */
#pragma once

#include "marks/mark_names.h"
#include "marks/own_stamp.h"
#include "marks/step_line.h"

enum match_kind {
    MATCH_LINE,
    MATCH_OTHER,   /* no rule has matched the line; these come only if there are rules of steps */
    MATCH_GAP,     /* the recorder has left output out */
    MATCH_NEW_RUN, /* time goes back, after the last line of a run */
};

/* Times are Unix microseconds, or MARK_NO_TIME. */
struct match {
    enum match_kind kind;
    size_t rule;
    long line;      /* counted from 1, without blank ones */
    int64_t time;   /* of its printing, or of its arrival if `is_late` */
    int64_t before; /* the time of the line before */
    int64_t order;  /* `time`, or less if a later line shows that it was printed earlier */
    uint32_t wording;
    bool ends_phase;     /* of a gap: lines of phases may have been in it */
    bool has_stamp;      /* this line or an earlier one had a stamp */
    bool continues_line; /* it is a further value of the same line and rule */
    bool is_late, is_suspect;
    bool has_own_time; /* `time` is from its own stamp */
    bool is_delayed;   /* by the consumer of the output, not by the program */
    struct own_stamp own, own_before;
    uint32_t checksum; /* of the line */
    double value;      /* of a metric */
    struct drawing drawing;
    struct step_line step;
    struct mark_name name;
};
