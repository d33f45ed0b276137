/* What the unit tests share. Their random numbers are seeded, by SEED if that is set. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "formats/convert.h"

#define CHECK(condition, ...)                                                                      \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            printf("%s:%d: not %s: ", __FILE__, __LINE__, #condition);                             \
            printf(__VA_ARGS__);                                                                   \
            puts("");                                                                              \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)

static inline long random_below(long bound)
{
    static bool seeded;

    if (!seeded) {
        const char *seed = getenv("SEED");

        srand48(seed ? strtol(seed, NULL, 10) : 1);
    }
    seeded = true;
    return lrand48() % bound;
}

/* Returns a descriptor from which the bytes can be read. */
static inline int file_of(struct text bytes)
{
    int descriptor = memfd_create("input", 0);

    output_write(descriptor, bytes);
    lseek(descriptor, 0, SEEK_SET);
    return descriptor;
}

/* Returns all of a file as a new string, and closes it. */
static inline char *content_of(int descriptor)
{
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    char *content = memory_new(size + TEXT_PADDING, 1);

    CHECK(pread(descriptor, content, size, 0) == (ssize_t)size, "read");
    close(descriptor);
    return content;
}

/* Returns what a filter writes for an input, as a new string. */
static inline char *filtered(const struct filter_settings *settings, int input)
{
    struct input log;
    int output = memfd_create("output", 0);

    input_attach(&log, input, "input");
    log.is_patient = true;
    convert_log(&log, settings, dup(output));
    return content_of(output);
}
