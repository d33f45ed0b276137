/* A flat profile: what each routine of a program took of some measure, such as time. */
#pragma once

#include "base/input.h"
#include "base/names.h"
#include "base/period.h"

/* An unknown value is NaN. */
struct routine {
    double calls;
    double self, total; /* without and with what it called */
};

static inline void routine_add(struct routine *sum, struct routine routine)
{
    sum->calls += routine.calls;
    sum->self += routine.self;
    sum->total += routine.total;
}

struct profile {
    char *event;  /* perf's name of the measure, or NULL for seconds */
    double whole; /* the measure of the whole program */
    struct names names;
    struct routine *routines; /* by the number of their name */
};

/* Is told the self time of each row of a perf report of CPU time, and when that was. The period is
 * empty unless the report is sorted by time, in tenths of a second. */
struct sample_visitor {
    void (*visit)(void *context, struct period period, struct text name, double seconds);
    void *context;
};

/* The profiles of one file, which has several if perf recorded several events. */
struct profiles {
    struct profile *all;
    size_t count;
    bool may_be_empty;             /* a perf report with no samples is no failure */
    struct sample_visitor samples; /* or all zeros */
};

/* Adds to the routine of that name, which must be padded, and returns the routine's number. */
size_t profile_add(struct profile *profile, struct text name, struct routine routine);

/* Adds another profile, with its amounts multiplied by `factor`. */
void profile_merge(struct profile *profile, const struct profile *other, double factor);

void profile_free(struct profile *profile);

/* Whether two profiles have the same measure. */
bool profile_is_like(const struct profile *profile, const struct profile *other);

/* Returns the profile with the same measure as `like`. If there is none, an empty one is added. */
struct profile *profiles_find(struct profiles *profiles, const struct profile *like);

/* Merges a profile into the one with the same measure, or appends it. It is left empty. */
void profiles_take(struct profiles *profiles, struct profile *profile);

/* Reads the output of gprof or perf report, or collapsed stacks. The input fails if it is none of
 * those, or has no routine. */
void profiles_read(struct profiles *profiles, struct input *input);
void profiles_free(struct profiles *profiles);

/* For each format: whether a line starts one of its tables, and a reader of the whole input. */
bool profile_gprof_recognise(struct text line);
void profile_gprof_read(struct profiles *profiles, struct input *input);
bool profile_perf_recognise(struct text line);
void profile_perf_read(struct profiles *profiles, struct input *input);
bool profile_stacks_recognise(struct text line);
void profile_stacks_read(struct profiles *profiles, struct input *input);

/* Adds counts of operations, as `self`, from a perf report or from a table with the columns name,
 * calls and operations. */
void profile_read_operations(struct profile *operations, struct input *input);
