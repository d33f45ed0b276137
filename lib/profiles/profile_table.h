/* Profiles, such as those of a job's nodes, added up into one table of routines. */
#pragma once

#include "profiles/profile.h"
#include "series/table.h"

/* All zeros is empty. */
struct profile_table {
    struct profile sum;
    struct profile operations;
    double seconds;    /* the time that all samples stand for, if the user knows it; or 0 */
    bool may_be_empty; /* these two as in struct profiles */
    struct sample_visitor samples;
};

/* Adds one of a file's profiles: the one that measures time, or else the first. */
void profile_table_read(struct profile_table *profiles, struct input *input);

/* Fills an empty table, with the largest self time first. */
void profile_table_fill(struct profile_table *profiles, struct table *table);

void profile_table_free(struct profile_table *profiles);
