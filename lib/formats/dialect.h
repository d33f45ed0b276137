/* The kinds of log that can be read. Each is a NAME_dialect in some file, and a row here. */
#pragma once

#include "formats/filter.h"

/* A line is offered to them in this order. */
/* clang-format off */
#define DIALECTS(ROW) \
    ROW(amd_csv) ROW(amd_json) ROW(dcgmi) ROW(dstat) ROW(docker) \
    ROW(docker_json) ROW(job_monitor) ROW(sadf) ROW(turbostat) ROW(smi_query) \
    ROW(smi_stats) ROW(smi_monitor) ROW(smi_table) ROW(smi_report) ROW(sysstat) \
    ROW(iostat) ROW(pidstat) ROW(sysstat_json) ROW(sadf_pairs) ROW(parsed_sys_util) \
    ROW(vmstat) ROW(top) ROW(tegrastats) ROW(meminfo) ROW(free) \
    ROW(proc_io) ROW(proc_interrupts) ROW(proc_pressure) ROW(perf_stat)
/* clang-format on */

struct dialect {
    const char *name;
    /* Says for which families a line shows that a log is of this dialect; 0 if it does not. */
    unsigned (*recognise)(struct text line);
    /* Reads the whole input, from its first line. `sign` is a copy of the first recognised line. */
    void (*read)(struct filter *filter, struct text sign);
    enum family main; /* is read unless another is asked for; 0 for the first in the log */
    const struct dialect *companion; /* whose lines it passes over itself, or NULL */
    unsigned may_follow;             /* the families whose tables may begin anywhere in a log */
};

#define DIALECT_DECLARATION(name) extern const struct dialect name##_dialect;
DIALECTS(DIALECT_DECLARATION)

/* No line alone shows someone's own table, so it is not in DIALECTS. */
extern const struct dialect own_table_dialect;
