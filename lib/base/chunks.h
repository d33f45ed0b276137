/* A source's bytes, a chunk at a time. The middle of a long file is mapped, which saves a copy; the
 * rest is read. As with any mapping, SIGBUS comes if the file is truncated meanwhile. */
#pragma once

#include "base/memory.h"
#include "base/source.h"
#include "base/text.h"

constexpr int CHUNK_MOST_KEPT = LARGE_BUFFER;
constexpr int CHUNK_LARGEST = LARGE_BUFFER;

struct chunks {
    struct source source;
    char *buffer;
    void *mapping; /* of the last chunk, or NULL */
    size_t mapping_size;
};

void chunks_open(struct chunks *chunks, int descriptor);
void chunks_close(struct chunks *chunks);

/* Returns the next chunk, which is padded, and empty at the end. The previous chunk becomes
 * invalid, but its tail, `kept`, can be read again just before the new one. */
struct text chunks_next(struct chunks *chunks, struct text kept);
