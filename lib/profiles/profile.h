/* A flat profile: what each routine of a program took of some measure, such as time. */
#pragma once

#include "base/input.h"
#include "base/names.h"

/* What is not known is NaN. */
struct routine {
    double calls;
    double self, total; /* without and with what it called */
};

struct profile {
    char *event; /* perf's name of the measure, or NULL for seconds */
    double whole;
    struct names names;
    struct routine *routines; /* by the number of their name */
};

/* The profiles of one file, which has several if perf recorded several events. */
struct profiles {
    struct profile *all;
    size_t count;
};

/* Adds to the routine of a padded name, and returns its number. */
size_t profile_add(struct profile *profile, struct text name, struct routine routine);

/* Adds another profile, with its amounts multiplied by `factor`. */
void profile_merge(struct profile *profile, const struct profile *other, double factor);

void profile_free(struct profile *profile);

/* Whether two profiles have the same measure. */
bool profile_is_like(const struct profile *profile, const struct profile *other);

/* Adds a profile to that of its measure, and frees it. */
void profiles_take(struct profiles *profiles, struct profile *profile);

/* Reads the output of gprof or perf report. The input fails if it is neither, or has no routine. */
void profiles_read(struct profiles *profiles, struct input *input);
void profiles_free(struct profiles *profiles);

/* The readers: each knows a line that starts its tables, and reads to the end of the input. */
bool profile_gprof_recognise(struct text line);
void profile_gprof_read(struct profiles *profiles, struct input *input);
bool profile_perf_recognise(struct text line);
void profile_perf_read(struct profiles *profiles, struct input *input);

/* Adds counts of operations, as `self`, from a perf report or a table of names, calls and them. */
void profile_read_operations(struct profile *operations, struct input *input);
