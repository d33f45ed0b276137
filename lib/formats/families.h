/* The tables that logs hold. The logs that hold a table, in whichever dialect, are its family. */
#pragma once

#include "series/writer.h"

enum family {
    FAMILY_CPU = 1 << 0,
    FAMILY_MEMORY = 1 << 1,
    FAMILY_GPU = 1 << 2,
    FAMILY_PROCESSES = 1 << 3, /* of GPUs */
    FAMILY_IO = 1 << 4,
    FAMILY_INTERRUPTS = 1 << 5,
    FAMILY_PERF = 1 << 6,
    FAMILY_PRESSURE = 1 << 7,
    FAMILY_DISKS = 1 << 8,
    FAMILY_TRANSFERS = 1 << 9,
    FAMILY_NETWORK = 1 << 10,
    FAMILY_LOAD = 1 << 11,
    FAMILY_SWITCHES = 1 << 12,
    FAMILY_PAGING = 1 << 13,
    FAMILY_SWAPPING = 1 << 14,
    FAMILY_SWAP = 1 << 15,
    FAMILY_TASKS = 1 << 16,
    FAMILY_JOB = 1 << 17,
    FAMILY_CONTAINERS = 1 << 18,
    FAMILY_CLOCKS = 1 << 19,
    FAMILY_SENSORS = 1 << 20,
    FAMILY_MACHINE = 1 << 21, /* the totals of several others, side by side */
    FAMILY_DATA = 1 << 22,    /* someone's own columns */
    FAMILY_UNTOLD = 1 << 23,  /* a line shows a dialect, but not yet its main table */
    FAMILIES = FAMILY_UNTOLD - 1,
};

struct family_kind {
    const char *name;            /* for --table */
    const char *subject;         /* of its series, as series/metrics.h has them */
    const char *key;             /* the column that tells the rows of a sample apart, or NULL */
    struct series_values values; /* none if its reader has its own */
    const char *command, *reads; /* the filter that is for it alone, and what that reads; or NULL */
};

/* The first family of a set, which is not empty. */
static inline enum family family_first(unsigned families)
{
    return families & -families;
}

const struct family_kind *family_kind(enum family family);

/* The family of a table's name, or 0. */
enum family family_named(const char *name);

/* The names of a set, as in "cpu, disks and load", in a new string. */
char *family_list(unsigned families);

/* The place of a column among a family's values, or -1. */
int family_column(enum family family, struct text name);
