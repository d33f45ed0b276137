/* The layout of the file is in the OpenType specification, under "Table Directory" and "loca". */
#include "plot/scene/font_subset.h"

#include "base/memory.h"

constexpr size_t HEADER = 12;
constexpr size_t TABLE_COUNT_AT = 4;
constexpr size_t RECORD = 16;
constexpr size_t OFFSET_AT = 8;
constexpr size_t LENGTH_AT = 12;
constexpr size_t LOCATION_FORMAT_AT = 50; /* in "head" */

struct subset {
    const char *from;
    char *to;
    size_t head, locations, outlines; /* where those tables are */
};

static size_t big_endian(const char *at, size_t size)
{
    size_t value = 0;

    while (size--)
        value = value << 8 | (unsigned char)*at++;
    return value;
}

static size_t location_of(const struct subset *subset, size_t glyph)
{
    const char *locations = subset->from + subset->locations;

    return subset->outlines + (big_endian(subset->from + subset->head + LOCATION_FORMAT_AT, 2)
                                   ? big_endian(locations + 4 * glyph, 4)
                                   : 2 * big_endian(locations + 2 * glyph, 2));
}

/* A letter with an accent is made of other glyphs. */
/* NOLINTNEXTLINE(misc-no-recursion): the font is our own, and its parts go a few deep. */
static void copy_glyph(const struct subset *subset, unsigned glyph)
{
    size_t start = location_of(subset, glyph);
    unsigned part;

    memcpy(subset->to + start, subset->from + start, location_of(subset, glyph + 1) - start);
    for (unsigned i = 0; font_part(glyph, i, &part); i++)
        copy_glyph(subset, part);
}

struct text font_subset(const uint32_t used[FONT_GLYPHS])
{
    struct text file = font_file();
    struct subset subset = {.from = file.at, .to = memory_new(file.length, 1)};
    size_t kept = 0;

    memcpy(subset.to, file.at, HEADER);
    for (size_t i = 0; i < big_endian(file.at + TABLE_COUNT_AT, 2); i++) {
        const char *record = file.at + HEADER + i * RECORD;
        struct text tag = {record, 4};
        size_t offset = big_endian(record + OFFSET_AT, 4);

        if (!text_among(tag, "cvt |fpgm|glyf|head|hhea|hmtx|loca|maxp|prep"))
            continue;
        memcpy(subset.to + HEADER + kept++ * RECORD, record, RECORD);
        subset.head = text_is(tag, "head") ? offset : subset.head;
        subset.locations = text_is(tag, "loca") ? offset : subset.locations;
        if (text_is(tag, "glyf"))
            subset.outlines = offset;
        else
            memcpy(subset.to + offset, file.at + offset, big_endian(record + LENGTH_AT, 4));
    }
    /* The count, and the parameters of a binary search among nine records. */
    memcpy(subset.to + TABLE_COUNT_AT, (char[]){0, (char)kept, 0, (char)128, 0, 3, 0, 16}, 8);
    for (unsigned glyph = 0; glyph < FONT_GLYPHS; glyph++)
        if (!glyph || used[glyph])
            copy_glyph(&subset, glyph);
    return (struct text){subset.to, file.length};
}
