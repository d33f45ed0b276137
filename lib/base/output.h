/* Buffered output. The first error sticks, and what is written after it is dropped. */
#pragma once

#include "base/text.h"

struct output {
    char *at, *limit;
    char *buffer;
    int descriptor;
    int error; /* an errno value, or 0 */
};

/* A descriptor for output to memory: all that is written stays in the buffer, which grows. */
constexpr int OUTPUT_KEPT = -2;

void output_open(struct output *output, int descriptor);

/* What is written and not yet flushed. It is valid until the next write. */
static inline struct text output_held(const struct output *output)
{
    return text_between(output->buffer, output->at);
}

/* Writes out what is buffered. */
void output_flush(struct output *output);

/* Flushes and closes. Returns the first error, or 0. */
int output_close(struct output *output);

/* output_close that reports a write error. Returns whether there was none. */
bool output_finish(struct output *output);

/* The slow path of output_reserve: flushes, and grows the buffer if that is not enough. */
RARE void output_make_room(struct output *output, size_t size);

/* Returns where `size` bytes may be written. The caller then moves `at` past those that count. */
static inline char *output_reserve(struct output *output, size_t size)
{
    if ((size_t)(output->limit - output->at) < size)
        output_make_room(output, size);
    return output->at;
}

void output_text(struct output *output, struct text text);

[[gnu::format(printf, 2, 3)]] void output_format(struct output *output, const char *format, ...);

/* Writes all of `bytes`, unbuffered. Returns an errno value, or 0. */
int output_write(int descriptor, struct text bytes);

typedef void file_writer(struct output *output, const void *subject);

/* Returns what a function writes, as a new string. */
char *output_compose(file_writer *writer, const void *subject);
