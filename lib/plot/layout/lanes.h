/* Sorts the marks that a picture shows into lanes, each of which is a strip along its time axis. */
#pragma once

#include "plot/data/dataset.h"
#include "plot/layout/frame.h"

struct lane {
    enum mark_kind kind;
    size_t run;
    const struct marks *source;
    const uint8_t *tints;      /* by the number of a name */
    const struct mark **marks; /* by start */
    size_t count;
    size_t before;      /* how many steps came before these */
    size_t group;       /* how many steps make one box; set by spans_group_steps */
    unsigned depth;     /* of blocks, and of phases within phases */
    size_t processes;   /* that share the lane */
    char *label;        /* "pid 12", "steps" */
    bool leads;         /* it is the first with that label */
    struct frame frame; /* in the times of the marks; its box is for the layout to set */
};

/* For each run its phases and then its steps; after all those, the blocks. */
struct lanes {
    struct lane *all;
    size_t count, first_block;
    unsigned deepest_shown; /* if blocks lie deeper, else 0 */
    uint8_t **tints;        /* for each run */
    size_t run_count;
};

/* How many lanes of blocks there is room for. If a lane for each process and depth would be more
 * than `thin`, neighbouring processes share about `wide` lanes. */
struct lane_room {
    size_t thin, wide;
};

/* Takes the marks from one time of the dataset to another. */
void lanes_arrange(struct lanes *lanes, const struct dataset *dataset, int64_t from, int64_t to,
                   struct lane_room room);

void lanes_free(struct lanes *lanes);

enum { NO_MARK = -1 };

/* Returns, as a new array, which mark stands for each of `count` columns across the lane. One that
 * is narrower than a column gets it before a long one. */
long *lane_columns(const struct lane *lane, int count);

static inline const char *lane_name(const struct lane *lane, size_t index)
{
    return marks_name(lane->source, lane->marks[index]);
}

/* Where a time lies among `count` columns, kept within them. */
static inline double lane_place(const struct lane *lane, int64_t time, int count)
{
    double place = (double)(time - lane->frame.from) / (double)(lane->frame.to - lane->frame.from);

    return count * (place < 0 ? 0 : place > 1 ? 1 : place);
}
