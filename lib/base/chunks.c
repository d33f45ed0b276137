#include "base/chunks.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Reads are small enough to stay in the processor's cache. The rest of the buffer is touched, and
 * so takes memory, only for a long line or a long look ahead. */
constexpr int READ_SIZE = LARGE_BUFFER / 16;

void chunks_open(struct chunks *chunks, int descriptor)
{
    *chunks = (struct chunks){
        .buffer = memory_resize(NULL, CHUNK_MOST_KEPT + READ_SIZE + TEXT_PADDING, 1)};
    source_open(&chunks->source, descriptor);
}

static void replace_mapping(struct chunks *chunks, void *mapping, size_t size)
{
    if (chunks->mapping)
        munmap(chunks->mapping, chunks->mapping_size);
    chunks->mapping = mapping;
    chunks->mapping_size = size;
}

void chunks_close(struct chunks *chunks)
{
    replace_mapping(chunks, NULL, 0);
    source_close(&chunks->source);
    free(chunks->buffer);
}

/* Maps the next chunk. Returns empty text if the file cannot be mapped, or has too little left. */
static struct text map_next(struct chunks *chunks, size_t kept)
{
    const struct source *source = &chunks->source;
    struct stat status;

    if (!source->started || source->can_pause || source->unpacker || source->borrowed ||
        fstat(source->descriptor, &status) != 0)
        return (struct text){0};
    off_t offset = lseek(source->descriptor, 0, SEEK_CUR), page = sysconf(_SC_PAGESIZE);
    off_t start = (offset - (off_t)kept) / page * page;
    off_t end = (offset / CHUNK_LARGEST + 1) * CHUNK_LARGEST;
    size_t size = (size_t)(end - start) + TEXT_PADDING;
    char *mapping = end + TEXT_PADDING > status.st_size
                        ? MAP_FAILED
                        : mmap(NULL, size, PROT_READ, MAP_SHARED, source->descriptor, start);

    if (mapping == MAP_FAILED)
        return (struct text){0};
    madvise(mapping, size, MADV_SEQUENTIAL);
    replace_mapping(chunks, mapping, size);
    lseek(source->descriptor, end, SEEK_SET);
    return (struct text){mapping + (offset - start), (size_t)(end - offset)};
}

struct text chunks_next(struct chunks *chunks, struct text kept)
{
    struct text mapped = map_next(chunks, kept.length);
    char *to = chunks->buffer + kept.length;

    if (mapped.length)
        return mapped;
    memmove(chunks->buffer, kept.at, kept.length);
    replace_mapping(chunks, NULL, 0);
    return (struct text){to, source_read(&chunks->source, to, READ_SIZE)};
}
