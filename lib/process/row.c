#include "process/row.h"

#include <stdio.h>

#include "base/number.h"
#include "series/columns.h"

/* /proc gives the start time of a process only to 10 ms. */
#define YOUNGEST_WITH_RATE MILLISECONDS(50)
/* Over a shorter time, a rate mostly shows how long the readings took. */
#define SHORTEST_WITH_RATE MILLISECONDS(5)

static const struct {
    const char *name;
    double unit;
    unsigned decimals;
} columns[VALUE_COUNT] = {
    [VALUE_CPU_RATE] = {"cpu_pct", 0.01, 1},
    [VALUE_RSS] = {"rss_mib", MEBIBYTE, 1},
    [VALUE_CPU_LIFE] = {"cpu_life_pct", 0.01, 1},
    [VALUE_CPU] = {"cpu_s", 1, 3},
    [VALUE_PEAK] = {"peak_rss_mib", MEBIBYTE, 1},
    [VALUE_VIRTUAL] = {"virtual_mib", MEBIBYTE, 1},
    [VALUE_STACK] = {"stack_mib", MEBIBYTE, 2},
    [VALUE_MINOR_FAULTS] = {"minor_faults_count", 1, 0},
    [VALUE_MAJOR_FAULTS] = {"major_faults_count", 1, 0},
    [VALUE_READ] = {"read_mib", MEBIBYTE, 2},
    [VALUE_WRITTEN] = {"written_mib", MEBIBYTE, 2},
    [VALUE_RCHAR] = {"rchar_mib", MEBIBYTE, 2},
    [VALUE_WCHAR] = {"wchar_mib", MEBIBYTE, 2},
    [VALUE_THREADS] = {"threads_count", 1, 0},
    [VALUE_VOLUNTARY] = {"voluntary_switches_count", 1, 0},
    [VALUE_FORCED] = {"forced_switches_count", 1, 0},
    [VALUE_AVAILABLE] = {"available_pct", 0.01, 1},
    [VALUE_PSS] = {"pss_mib", MEBIBYTE, 1},
    [VALUE_CGROUP_USED] = {"cgroup_used_mib", MEBIBYTE, 1},
    [VALUE_CGROUP_LIMIT] = {"cgroup_limit_mib", MEBIBYTE, 1},
    [VALUE_CGROUP_QUOTA] = {"cgroup_quota_count", 1, 3},
    [VALUE_CGROUP_KILLS] = {"cgroup_oom_kills_count", 1, 0},
    [VALUE_MEMORY] = {"memory_mib", MEBIBYTE, 1},
    [VALUE_MEMORY_PEAK] = {"peak_memory_mib", MEBIBYTE, 1},
    [VALUE_BLOCKED] = {"blocked_count", 1, 0},
    [VALUE_ULIMIT_USED] = {"ulimit_used_mib", MEBIBYTE, 1},
    [VALUE_ULIMIT] = {"ulimit_mib", MEBIBYTE, 1},
    [VALUE_TRANSIENT] = {"transient_mib", MEBIBYTE, 0},
};

static const uint32_t powers[] = {1,      10,      100,      1000,      10000,
                                  100000, 1000000, 10000000, 100000000, 1000000000};

void values_clear(double values[VALUE_COUNT])
{
    for (int i = 0; i < VALUE_COUNT; i++)
        values[i] = NAN;
}

void row_set_key(struct row *row, pid_t pid, unsigned use)
{
    if (use > 1)
        snprintf(row->key, sizeof row->key, "%d_%u", pid, use);
    else
        snprintf(row->key, sizeof row->key, "%d", pid);
}

static double rate_since(struct cpu_reading then, struct cpu_reading now)
{
    return (now.cpu - then.cpu) * NANOS / (double)(now.time - then.time);
}

void row_rate(struct row *row, int64_t now)
{
    struct cpu_reading reading = {now, row->values[VALUE_CPU]};
    struct cpu_reading last = row->earlier[0], before = row->earlier[1];
    /* The sample at the end can come a moment after another. */
    bool too_soon = before.time && now - last.time < (last.time - before.time) / 4 &&
                    now - last.time < ROW_SHORTEST_INTERVAL;
    struct cpu_reading base = too_soon ? before : last;
    bool too_short = base.time && now - base.time < SHORTEST_WITH_RATE;

    row->values[VALUE_CPU_RATE] = base.time && !too_short ? rate_since(base, reading) : NAN;
    row->values[VALUE_CPU_LIFE] = now - row->born < YOUNGEST_WITH_RATE
                                      ? NAN
                                      : rate_since((struct cpu_reading){row->born, 0}, reading);
    if (too_short)
        return;
    row->earlier[0] = reading;
    row->earlier[1] = last;
}

int64_t row_time_after(int64_t last)
{
    int64_t now = clock_real(), earliest = last + MILLISECONDS(1);

    return now > earliest ? now : earliest;
}

static char *put_decimal(char *to, uint64_t scaled, unsigned decimals)
{
    to = number_put_integer(to, scaled / powers[decimals]);
    if (decimals)
        *to++ = '.';
    while (decimals--)
        *to++ = (char)('0' + scaled / powers[decimals] % 10);
    return to;
}

char *row_put_time(char *to, int64_t time, unsigned decimals)
{
    return put_decimal(to, (uint64_t)time / powers[9 - decimals], decimals);
}

char *row_put_number(char *to, double value, unsigned decimals)
{
    double size = fabs(value) * powers[decimals] + 0.5;

    *to++ = '\t';
    if (!(size < 1e19))
        return stpcpy(to, "nan");
    uint64_t scaled = (uint64_t)size;

    for (; decimals && scaled % 10 == 0; decimals--)
        scaled /= 10;
    if (value < 0 && scaled)
        *to++ = '-';
    return put_decimal(to, scaled, decimals);
}

char *row_put_text(char *to, struct text text)
{
    *to = '\t';
    return column_put_escaped(to + 1, text);
}

char *row_put_header(char *to, bool pss)
{
    to = stpcpy(to, "time\tpid");
    for (int i = 0; i < VALUE_COUNT; i++)
        if (pss || i != VALUE_PSS)
            to = row_put_text(to, text_of(columns[i].name));
    return stpcpy(to, "\tname\n");
}

char *row_put(char *to, int64_t time, const struct row *row, bool pss)
{
    to = row_put_text(row_put_time(to, time, 3), text_of(row->key));
    for (int i = 0; i < VALUE_COUNT; i++)
        if (pss || i != VALUE_PSS)
            to = row_put_number(to, row->values[i] / columns[i].unit, columns[i].decimals);
    return stpcpy(row_put_text(to, text_of(row->name)), "\n");
}
