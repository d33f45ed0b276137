#include "base/fields.h"

#include "base/csv.h"
#include "base/word.h"

constexpr int BLOCK = 48; /* bytes that are looked at together */

/* A bit for each byte of a block that is from `least` to `most`. */
static inline uint64_t find_all(const char *block, unsigned char least, unsigned char most)
{
    uint64_t found = 0;

    for (int at = 0; at < BLOCK; at += 16) {
        bytes16 above_least = bytes16_load(block + at) - least;

        found |= (uint64_t)bytes16_bits((bytes16)(above_least <= (unsigned char)(most - least)))
                 << at;
    }
    return found;
}

/* A bit for each byte of a block that belongs to the line. */
static inline uint64_t within(struct text line, size_t block)
{
    return (UINT64_C(1) << (line.length - block < BLOCK ? line.length - block : BLOCK)) - 1;
}

/* Clears the lowest bit that is set, and returns its place. */
static inline size_t take_lowest(uint64_t *bits)
{
    size_t place = (unsigned)__builtin_ctzll(*bits);

    *bits &= *bits - 1;
    return place;
}

static size_t split_at_blanks(struct text line, struct text *fields, size_t room)
{
    size_t count = 0, start = 0;
    uint64_t in_word = 0;

    for (size_t block = 0; block <= line.length; block += BLOCK) {
        uint64_t filled = ~find_all(line.at + block, 0, ' ') & within(line, block);
        uint64_t before = (filled << 1 | in_word) & ((UINT64_C(1) << BLOCK) - 1);
        /* A bit past the block stands for the start of a word that does not come. */
        uint64_t starts = (filled & ~before) | UINT64_C(1) << BLOCK, ends = before & ~filled;

        if (!in_word)
            start = block + take_lowest(&starts);
        for (; ends; count++) {
            size_t end = block + take_lowest(&ends);

            if (count < room)
                fields[count] = (struct text){line.at + start, end - start};
            start = block + take_lowest(&starts);
        }
        in_word = filled >> (BLOCK - 1);
    }
    return count;
}

static size_t split_at_gaps(struct text line, struct text *fields, size_t room)
{
    size_t words = split_at_blanks(line, fields, room), count = 0;

    for (size_t i = 0; i < words && words <= room; i++) {
        const char *end = count ? text_end(fields[count - 1]) : NULL;

        if (end && fields[i].at == end + 1 && *end == ' ')
            fields[count - 1].length += 1 + fields[i].length;
        else
            fields[count++] = fields[i];
    }
    return words <= room ? count : words;
}

static size_t split_at(struct text line, char separator, struct text *fields, size_t room)
{
    const char *start = line.at;
    size_t count = 0;

    for (size_t block = 0; block < line.length; block += BLOCK) {
        const char *at = line.at + block;
        uint64_t ends = find_all(at, (unsigned char)separator, (unsigned char)separator);

        if (find_all(at, '"', '"') & within(line, block))
            return csv_split(line, separator, fields, room);
        for (ends &= within(line, block); ends; ends &= ends - 1, count++) {
            if (count < room)
                fields[count] = text_trim(text_between(start, at + __builtin_ctzll(ends)));
            start = at + __builtin_ctzll(ends) + 1;
        }
    }
    if (count < room)
        fields[count] = text_trim(text_between(start, text_end(line)));
    return count + 1;
}

size_t fields_split(struct text line, char separator, struct text *fields, size_t room)
{
    if (separator == SEPARATOR_BLANKS)
        return split_at_blanks(line, fields, room);
    return separator == SEPARATOR_GAPS ? split_at_gaps(line, fields, room)
                                       : split_at(line, separator, fields, room);
}
