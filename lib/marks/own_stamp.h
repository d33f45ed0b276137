/* The time that a program has put on a line itself, behind the recorder's stamp. */
#pragma once

#include "base/text.h"

/* All zeros is none. */
struct own_stamp {
    int64_t time, resolution; /* microseconds */
    bool has_date;
};

/* Looks in the first words of a padded line. Programs also print times that they simulate, so only
 * one from `earliest` up to the line's `arrival` counts, in the process's zone or in UTC. */
struct own_stamp own_stamp_find(struct text line, int64_t earliest, int64_t arrival);
