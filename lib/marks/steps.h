/* Makes steps of the lines that one pattern matches. log2marks(1) has the rules.
 *
 * A stretch is a series of steps with no phase between them. An aside is a line whose wording the
 * last steps did not have, such as "Saving": it shows where something else than a step went on. */
#pragma once

#include "base/period.h"
#include "marks/mark_rules.h"
#include "marks/match.h"
#include "marks/progress.h"

constexpr int STEPS_REMEMBERED = 5;
constexpr int STEP_WORDINGS = 64;
constexpr int STEP_IDENTITIES = 256;

/* The period holds `count` steps. */
typedef void step_writer(void *context, struct period period, int64_t count,
                         const struct mark_name *name);

/* Lines that the pattern has not matched. Their wordings are hashed to the bits of a word. */
struct other_lines {
    uint64_t wordings;
    int64_t times[STEP_WORDINGS]; /* of the last line of each */
};

struct steps {
    step_writer *write;
    void *context;

    int64_t floor;       /* before which no step of this stretch began, or MARK_NO_TIME */
    int64_t last;        /* the time of its last line, or MARK_NO_TIME */
    int64_t last_repeat; /* of the last line that told of the same step, or else `last` */
    struct step_line last_line;
    struct mark_name last_name;
    int64_t stride;        /* how many steps there were between the last two lines */
    long late_lines;       /* in a row, of those that count steps */
    bool lines_begin;      /* and do not end a step */
    bool ends_with_others; /* the last step ended right after its last other line */
    bool ends_with_repeat; /* or right after `last_repeat` */
    bool has_lost_line;    /* so the next one has no step before it */
    bool wordings_vary; /* from step to step, as with names of files, so a new one tells nothing */

    struct other_lines others; /* since the last line */
    int64_t first_aside;       /* among those, or MARK_NO_TIME */
    uint64_t usual[2];         /* the wordings in the last two steps */
    int64_t lengths[STEPS_REMEMBERED];
    int64_t strides[STEPS_REMEMBERED];
    size_t count; /* of steps so far */

    /* The first line of a stretch. What came before it is judged by the step after it. */
    struct {
        enum { FIRST_NONE, FIRST_UNJUDGED, FIRST_JUDGED } state;
        bool is_held; /* its step is not written yet, for one of these two reasons: */
        bool may_have_start_up, may_be_no_step;
        bool has_aside;
        struct step_line line;
        bool is_unlike;    /* the time before it was not that of a step */
        bool is_immediate; /* or there was hardly any */
        struct period period;
        int64_t count;
        struct other_lines others;
        struct mark_name name;
    } first;

    struct printed_step {
        uint32_t identity;
        int64_t worker, time;
    } printed[STEP_IDENTITIES];
    uint64_t workers;    /* a bit for each that has run beside another */
    bool has_like_lines; /* two steps have had the same whole numbers */

    /* Steps that are counted are written one late, when it is known that they are no jump. */
    struct counted_step {
        struct period period;
        int64_t count;
    } unwritten, written;

    /* For the caller to tell. */
    struct progress progress;
    bool has_taken_for_beginnings, has_skipped_counts, has_hidden_end;
    double doubtful_seconds;    /* after last lines that may have begun a step */
    int64_t time;               /* of the steps */
    int64_t cut_time, start_up; /* left out of them: beside asides, and before the first */
};

void steps_open(struct steps *steps, bool lines_begin, int64_t start, step_writer *write,
                void *context);

/* Whether a line that came late can be passed over, as the count of a later one makes up for it. */
bool steps_can_spare(struct steps *steps, const struct match *match);

/* Takes a line of the pattern. A `time` of MARK_NO_TIME says that it came late. */
void steps_take_match(struct steps *steps, const struct match *match, int64_t time);

/* Takes any other line. */
void steps_take_other(struct steps *steps, uint32_t wording, int64_t time);

/* Call before that for a line that begins a phase. */
void steps_take_phase(struct steps *steps, uint32_t wording, int64_t time);

/* Ends the stretch. With MARK_NO_TIME, a step that is under way is left out. */
void steps_break(struct steps *steps, int64_t time);
