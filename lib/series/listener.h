/* Lets several consumers have the rows of a series, which is then read only once. */
#pragma once

#include "series/reader.h"

struct series_listener {
    bool (*open)(struct series_reader *reader, void *context); /* says whether it wants rows */
    void (*take_row)(void *context);
    void (*close)(void *context); /* whatever `open` has said */
    void *context;
};

/* All zeros is none. */
struct series_listeners {
    struct series_listener all[2];
    size_t count;
};

/* Lets `consume`, which may be NULL, read as many rows as it wants. The listeners get all. */
void series_share(struct series_reader *reader, const struct series_listeners *listeners,
                  series_consumer *consume, void *context);
