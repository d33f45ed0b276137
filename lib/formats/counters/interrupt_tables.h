/* The counts of interrupts by source and CPU, and the series that is written of them. */
#pragma once

#include "formats/counters/polls.h"

/* One source on one CPU. */
struct tally {
    uint64_t count;
    double gain;
    bool known;  /* `count` has been read */
    bool active; /* it has gained at some time in the log */
};

struct interrupt_source {
    struct polled row;
    struct interrupt_table *table;
    struct interrupt_source *twin; /* the next source with the same label */
    struct text label, name;       /* as the series has them */
    struct text description, text; /* as the log last had them; the text is all after the label */
    size_t text_room;
    bool is_global; /* it has one count for the machine, as ERR has */
    bool active, restarted;
    struct tally *tallies; /* by column */
};

struct interrupt_column {
    int cpu;
    long since; /* the interval within which it came online */
    double gain;
    char label[8 + TEXT_PADDING];
    size_t label_length;
};

/* /proc/interrupts or /proc/softirqs. */
struct interrupt_table {
    const char *total_label, *total_name; /* padded */
    struct polled any_row;
    struct interrupt_column *columns;
    size_t column_count;
    struct interrupt_source **sources;
    size_t source_count;
};

/* Gives the table these CPUs, in rising order. Those that it had keep their counts. */
void interrupt_table_set_cpus(struct interrupt_table *table, const struct polls *polls,
                              const int *cpus, size_t count);

/* Writes the table's rates over `seconds`, unless that is 0, and clears its gains. */
void interrupt_table_settle(struct interrupt_table *table, const struct polls *polls,
                            double seconds);

void interrupt_table_free(struct interrupt_table *table);
