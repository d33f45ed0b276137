/* The columns of procmon's series, and their text. */
#pragma once

#include <sys/types.h>

#include "base/clock.h"
#include "base/text.h"

/* In the order of the columns. Sizes are kept in bytes, and times in seconds. */
enum value {
    VALUE_CPU_RATE,
    VALUE_RSS,
    VALUE_CPU_LIFE,
    VALUE_CPU,
    VALUE_PEAK,
    VALUE_VIRTUAL,
    VALUE_STACK,
    VALUE_MINOR_FAULTS,
    VALUE_MAJOR_FAULTS,
    VALUE_READ,
    VALUE_WRITTEN,
    VALUE_RCHAR,
    VALUE_WCHAR,
    VALUE_THREADS,
    VALUE_VOLUNTARY,
    VALUE_FORCED,
    VALUE_AVAILABLE,
    VALUE_PSS,
    VALUE_CGROUP_USED,
    VALUE_CGROUP_LIMIT,
    VALUE_CGROUP_QUOTA,
    VALUE_CGROUP_KILLS,
    VALUE_MEMORY,
    VALUE_MEMORY_PEAK,
    VALUE_BLOCKED,
    VALUE_ULIMIT_USED,
    VALUE_ULIMIT,
    VALUE_TRANSIENT,
    VALUE_COUNT
};

#define MEBIBYTE 1048576.0

/* CPU time advances in ticks, which over less time than this make a spike of a rate. */
#define ROW_SHORTEST_INTERVAL MILLISECONDS(40)

/* ROW_ROOM is enough for the header, and for a row with a name of up to 255 bytes. */
constexpr int ROW_ROOM = 2048;
constexpr int ROW_KEY_ROOM = 24;
constexpr int ROW_NAME_ROOM = 64;

/* CPU seconds at a steady time, which is 0 for no reading. */
struct cpu_reading {
    int64_t time;
    double cpu;
};

struct row {
    char key[ROW_KEY_ROOM], name[ROW_NAME_ROOM];
    double values[VALUE_COUNT];
    int64_t born;                  /* steady time */
    struct cpu_reading earlier[2]; /* the later one first */
};

/* Sets all values to NaN. */
void values_clear(double values[VALUE_COUNT]);

/* Sets the key: "PID", or "PID_N" for the Nth process with that pid. */
void row_set_key(struct row *row, pid_t pid, unsigned use);

/* Computes VALUE_CPU_RATE and VALUE_CPU_LIFE from VALUE_CPU, read at the steady time `now`. */
void row_rate(struct row *row, int64_t now);

/* Returns the Unix time for a sample: now, but at least a millisecond after `last`. */
int64_t row_time_after(int64_t last);

/* These return the end of what they have written. */
char *row_put_header(char *to, bool pss);
char *row_put(char *to, int64_t time, const struct row *row, bool pss);

/* Unix time, with up to 9 decimals. */
char *row_put_time(char *to, int64_t time, unsigned decimals);

/* A tab and a number, without zeros at the end of its decimals. */
char *row_put_number(char *to, double value, unsigned decimals);

/* A tab and a text, as column_escape has it. */
char *row_put_text(char *to, struct text text);
