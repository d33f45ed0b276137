/* Takes the rows of interrupts from their reader, and finds the table and source of each. */
#pragma once

#include "formats/counters/polls.h"

struct interrupt_row {
    struct text label, text; /* padded; the text is all that follows the label's colon */
    bool cut;

    /* Set by interrupts_look_up. A row whose text is unchanged needs no parsing. */
    size_t number;
    bool is_unchanged;

    const uint64_t *counts;
    size_t count;
    struct text description;
};

/* Makes the filter's interrupts, unless it has them, and returns their polls. */
struct polls *interrupts_open(struct filter *filter);

/* Takes the CPUs of a header. The next row tells of which table it is. */
void interrupts_take_header(struct interrupts *interrupts, const int *cpus, size_t count);

/* Looks up a row's label, and returns how many counts the row should have. */
size_t interrupts_look_up(struct interrupts *interrupts, struct interrupt_row *row);

/* Takes a row that has been looked up. False if it does not fit its table. */
bool interrupts_add(struct interrupts *interrupts, const struct interrupt_row *row);
