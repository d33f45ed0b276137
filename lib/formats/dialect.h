/* The kinds of log that can be read. Each is a file that defines NAME_dialect, and a row here. */
#pragma once

#include "formats/filter.h"

/* A line is offered to them in this order. */
#define DIALECTS(ROW)                                                                              \
    ROW(smi_query)                                                                                 \
    ROW(smi_stats)                                                                                 \
    ROW(smi_monitor)                                                                               \
    ROW(smi_table)                                                                                 \
    ROW(sysstat)                                                                                   \
    ROW(mpstat_json)                                                                               \
    ROW(parsed_sys_util)                                                                           \
    ROW(meminfo)                                                                                   \
    ROW(free)                                                                                      \
    ROW(proc_io)                                                                                   \
    ROW(proc_interrupts)                                                                           \
    ROW(proc_pressure)                                                                             \
    ROW(perf_stat)

struct dialect {
    const char *name;
    /* Says for which families a line shows that a log is of this dialect; 0 if it does not. */
    unsigned (*recognise)(struct text line);
    /* Reads the whole input, from its first line. `sign` is a copy of the recognised line. */
    void (*read)(struct filter *filter, struct text sign);
};

#define DIALECT_DECLARATION(name) extern const struct dialect name##_dialect;
DIALECTS(DIALECT_DECLARATION)
