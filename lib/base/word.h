/* Eight or sixteen bytes of padded text at a time, on any processor. */
#pragma once

#include <endian.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/text.h"

typedef unsigned char bytes16 __attribute__((vector_size(16)));

/* Loads eight bytes, unaligned and little-endian. */
static inline uint64_t word_load(const char *at)
{
    uint64_t word;

    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

static inline void word_store(char *to, uint64_t word)
{
    word = htole64(word);
    memcpy(to, &word, sizeof word);
}

/* Returns 32 bytes or more, of which the first `count`, from 0 to 32, have all bits set. */
static inline const char *leading_ones(size_t count)
{
    static const uint64_t ones_then_zeros[8] = {~0ULL, ~0ULL, ~0ULL, ~0ULL};

    return (const char *)ones_then_zeros + 32 - count;
}

/* A mask of the first `count` bytes. */
static inline uint64_t word_mask(size_t count)
{
    return word_load(leading_ones(count));
}

static inline bytes16 bytes16_load(const void *at)
{
    bytes16 bytes;

    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

static inline bool bytes16_any(bytes16 bytes)
{
    uint64_t halves[2];

    memcpy(halves, &bytes, sizeof halves);
    return (halves[0] | halves[1]) != 0;
}

/* The index of the first byte that is set in the result of a comparison, or 16. */
static inline size_t bytes16_first(bytes16 flags)
{
#ifdef __SSE2__
    return (size_t)__builtin_ctz((unsigned)_mm_movemask_epi8((__m128i)flags) | 1 << 16);
#else
    uint64_t low = word_load((char *)&flags), high = word_load((char *)&flags + 8);

    return low    ? (size_t)__builtin_ctzll(low) / 8
           : high ? 8 + (size_t)__builtin_ctzll(high) / 8
                  : 16;
#endif
}

/* A bit for each byte that is set in the result of a comparison. */
static inline unsigned bytes16_bits(bytes16 flags)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)flags);
#else
    const uint64_t tops = 0x8080808080808080, gather = 0x0002040810204081;

    return (unsigned)((word_load((char *)&flags) & tops) * gather >> 56 |
                      (word_load((char *)&flags + 8) & tops) * gather >> 56 << 8);
#endif
}

/* text_equal for padded texts. */
static inline bool padded_equal(struct text a, struct text b)
{
    bytes16 difference = {0};
    size_t at = 0;

    if (a.length != b.length)
        return false;
    for (; at + 16 < a.length; at += 16)
        difference |= bytes16_load(a.at + at) ^ bytes16_load(b.at + at);
    difference |= (bytes16_load(a.at + at) ^ bytes16_load(b.at + at)) &
                  bytes16_load(leading_ones(a.length - at));
    return !bytes16_any(difference);
}

/* Copies padded text, and up to 16 bytes more. Returns the end of the text's copy. */
static inline char *padded_put(char *to, struct text text)
{
    size_t at = 0;

    do
        memcpy(to + at, text.at + at, 16);
    while ((at += 16) < text.length);
    return to + text.length;
}
