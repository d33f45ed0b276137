/* Keeps each thread's open blocks, and the rows of its finished ones until the monitor takes them.
 *
 * Calls of one name and depth that end within a tenth of the interval from a row's start share that
 * row. So the file grows with time, and not with the number of calls. */
#pragma once

#include "base/text.h"

constexpr int BLOCK_LONGEST_NAME = 255;

struct block_name {
    uint8_t length;
    char bytes[BLOCK_LONGEST_NAME];
};

struct block_row {
    int64_t start, end; /* steady time */
    int64_t calls, total, longest;
    double change, largest_change; /* of resident bytes */
    unsigned depth;                /* how many blocks were open around it */
    struct block_name name;
};

/* A thread whose buffer is full calls `when_full`, which is to wait for a blocks_take. */
bool blocks_prepare(void (*when_full)(void));

/* For the program's threads. A name is no longer than BLOCK_LONGEST_NAME. They keep errno. */
void blocks_start(struct text name);
void blocks_stop(struct text name);

typedef bool block_writer(const struct block_row *rows, size_t count, void *context);

/* Passes all rows to `write`, with no lock held, until that fails. If `with_open`, each open block
 * gives a row too, and restarts from now. */
bool blocks_take(bool with_open, block_writer *write, void *context);

/* For the child of a fork: drops the parent's open blocks and rows. */
void blocks_reset(void);
