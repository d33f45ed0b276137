/* Reads prmon and psrecord, which each watch one job, and writes what procmon would of its tree. */
#include "formats/dialect.h"
#include "formats/tables/rows.h"

static const struct term prmon[] = {
    {"utime", "user_s", 1},
    {"stime", "system_s", 1},
    {"pss", "memory_mib", KIB},
    {"rss", "rss_mib", KIB},
    {"vmem", "virtual_mib", KIB},
    {"swap", "swap_mib", KIB},
    {"read_bytes", "read_mib", BYTES},
    {"write_bytes", "written_mib", BYTES},
    {"rchar", "rchar_mib", BYTES},
    {"wchar", "wchar_mib", BYTES},
    {"rx_bytes", "received_mib", BYTES},
    {"tx_bytes", "sent_mib", BYTES},
    {"nprocs", "processes_count", 1},
    {"nthreads", "threads_count", 1},
    {"gpufbmem", "gpu_memory_mib", KIB},
    {"gpusmpct", "gpu_util_pct", 1},
    {0},
};

/* Its MB are MiB. */
static const struct term psrecord[] = {
    {"CPU (%)|cpu", "cpu_pct", 1},
    {"Real (MB)|mem_real", "rss_mib", 1},
    {"Virtual (MB)|mem_virtual", "virtual_mib", 1},
    {"Read bytes|read_bytes", "read_mib", BYTES},
    {"Write bytes|write_bytes", "written_mib", BYTES},
    {"nproc", "processes_count", 1},
    {0},
};

static const struct vocabulary vocabularies[] = {
    {"wtime", FAMILY_JOB, .terms = prmon},
    {"Real (MB)|mem_real", FAMILY_JOB, .terms = psrecord},
    {0},
};

/* prmon has only the CPU time so far, in whole seconds. psrecord's first share is of no time. */
static void complete(struct tool_sample *sample, struct row *row)
{
    double *last_time = &sample->memo[0], *last_seconds = &sample->memo[1];
    double time = (double)moment_micros(&sample->time) / MICROS;
    double seconds = row_get(sample, row, "user_s") + row_get(sample, row, "system_s");
    double share = 100 * (seconds - *last_seconds) / (time - *last_time);

    if (!isnan(seconds))
        row_set(sample, row, "cpu_s", seconds);
    if (!isnan(seconds) || isnan(*last_time))
        row_set(sample, row, "cpu_pct", share >= 0 && isfinite(share) ? share : NAN);
    *last_time = time;
    *last_seconds = seconds;
}

static const struct tool job_monitor_tool = {"time", vocabularies, .quirks.complete = complete,
                                             .time = "Time|Elapsed time|elapsed_time",
                                             .has_gaps_in_header = true};

ROWS_DIALECT(job_monitor, "log of prmon or psrecord", FAMILY_JOB);
