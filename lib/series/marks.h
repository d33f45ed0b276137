/* Marks: named spans of time, read from series of `time`, `source`, `duration_s` and `name`. */
#pragma once

#include "series/reader.h"

enum mark_kind { MARK_PHASE, MARK_STEP, MARK_BLOCK, MARK_KINDS };

extern const char *const mark_kind_names[MARK_KINDS];

struct mark {
    int64_t start, end; /* microseconds of Unix time */
    uint32_t name;      /* its number among the names */
    uint32_t calls;     /* a block's mark may stand for several */
    float inside;       /* the seconds that those took together */
    int32_t pid;        /* of a block, or 0 */
    uint16_t depth;     /* how many blocks are around a block */
    uint8_t kind;
};

/* All zeros is empty. */
struct marks {
    struct mark *all; /* by start, and of those with one start the longest first */
    size_t count;
    struct names names; /* not escaped */
};

/* Whether a series that has just been opened is one of marks. */
bool marks_recognise(const struct series_reader *reader);

/* Whether it also has the key `source`, as those of log2marks and procmon do. */
bool marks_are_spans(const struct series_reader *reader);

/* Adds the rest of a series to the marks that are its context. Any other series fails. */
series_consumer marks_read;

static inline const char *marks_name(const struct marks *marks, const struct mark *mark)
{
    return marks->names.texts[mark->name].at;
}

void marks_free(struct marks *marks);
