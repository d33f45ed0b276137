/* Sorts the marks that a picture shows into lanes, each of which is a strip along its time axis. */
#pragma once

#include "plot/data/dataset.h"
#include "plot/layout/frame.h"

struct lane {
    enum mark_kind kind;
    size_t run;
    const char *run_label; /* or "" */
    const struct marks *source;
    const uint8_t *tints;      /* by the number of a name */
    const struct mark **marks; /* by start */
    size_t count;
    size_t before;      /* how many marks of steps came before these */
    size_t *done;       /* of steps: how many there have been at the end of each mark */
    size_t group;       /* how many steps make one box; set by spans_group_steps */
    size_t processes;   /* that share the lane */
    char *label;        /* "pid 12", "steps" */
    bool has_label;     /* false in the deeper lanes under one label */
    struct frame frame; /* in the times of the marks; its box is for the layout to set */
};

/* For each run its phases and then its steps; after all those, the blocks. */
struct lanes {
    struct lane *all;
    size_t count, first_block;
    unsigned deepest_shown; /* the levels of blocks shown, if some are cut off; else 0 */
    uint8_t **tints;        /* for each run */
    size_t run_count;
};

/* How many lanes of blocks there is room for. If a lane for each process and depth would be more
 * than `thin`, neighbouring processes share about `wide` lanes. */
struct lane_room {
    size_t thin, wide;
};

/* Sorts the marks between two times of the dataset into lanes. */
void lanes_arrange(struct lanes *lanes, const struct dataset *dataset, int64_t from, int64_t to,
                   struct lane_room room);

void lanes_free(struct lanes *lanes);

constexpr int NO_MARK = -1;

/* Returns, as a new array, the index of the mark in each of `count` columns across the lane, or
 * NO_MARK. A mark narrower than a column wins it over a longer one. */
long *lane_columns(const struct lane *lane, int count);

static inline const char *lane_name(const struct lane *lane, size_t index)
{
    return marks_name(lane->source, lane->marks[index]);
}

/* The position of a time among `count` columns, clamped to them. */
static inline double lane_place(const struct lane *lane, int64_t time, int count)
{
    double place = (double)(time - lane->frame.from) / (double)(lane->frame.to - lane->frame.from);

    return count * (place < 0 ? 0 : place > 1 ? 1 : place);
}
