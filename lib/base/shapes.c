#include "base/shapes.h"

#include "base/memory.h"
#include "base/word.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

constexpr int BLOCK = 32;
constexpr int FETCH_AHEAD = 2048;
constexpr int SLOT_BITS = 15;
constexpr int MOST_SHAPES = 1 << (SLOT_BITS - 1);
constexpr int ARENA_SIZE = LARGE_BUFFER;

/* A shape is coded as (byte XOR '0') - 9, or 0 where that is negative: digits become 0, and other
 * bytes stay distinct. It runs through the newline, and zeros fill its last block. */
struct shape {
    alignas(BLOCK) unsigned char code[SHAPE_LONGEST];
    size_t length;
    uint32_t hash;
};

typedef bool shape_coder(const char *line, const char *end, struct shape *shape);
typedef bool shape_comparer(const unsigned char *code, const struct shape *shape);

static bool code_portable(const char *line, const char *end, struct shape *shape)
{
    size_t length = (size_t)((const char *)memchr(line, '\n', (size_t)(end - line)) - line) + 1;
    uint64_t hash = 0;

    if (length > SHAPE_LONGEST)
        return false;
    for (size_t at = 0; at < length; at += 16) {
        bytes16 bytes = bytes16_load(line + at) ^ '0';

        bytes = (bytes - 9) & (bytes16)(bytes > 9);
        if (length - at < 16)
            bytes &= bytes16_load(leading_ones(length - at));
        memcpy(shape->code + at, &bytes, 16);
        hash = (hash >> 29 ^ hash ^ word_load((char *)&bytes)) * 0x9e3779b97f4a7c15 +
               word_load((char *)&bytes + 8) * 0xc2b2ae3d27d4eb4f;
    }
    shape->length = length;
    shape->hash = (uint32_t)(hash >> 32 ^ hash);
    return true;
}

static bool same_portable(const unsigned char *code, const struct shape *shape)
{
    bytes16 difference = {0};

    for (size_t at = 0; at < shape->length; at += 16)
        difference |= bytes16_load(code + at) ^ bytes16_load(shape->code + at);
    return !bytes16_any(difference);
}

static size_t slot_of(const struct shape *shape)
{
    return shape->hash * 0x9e3779b1U >> (32 - SLOT_BITS);
}

static size_t next_slot(size_t slot)
{
    return (slot + 1) % (1 << SLOT_BITS);
}

/* The body of shapes_match, compiled once for each instruction set. In the arena, a shape's kept
 * bytes come just before its code. Codes of different lengths differ at the shorter one's newline,
 * so no length is stored. */
[[gnu::always_inline]] static inline size_t match(const struct shapes *shapes, struct text lines,
                                                  struct shape_match *matches, size_t room,
                                                  shape_coder *code, shape_comparer *same)
{
    const char *line = lines.at, *end = text_end(lines);
    const struct shapes table = *shapes;
    struct shape shape;
    size_t count = 0;

    for (; count < room && line < end && code(line, end, &shape); line += shape.length) {
        size_t slot = slot_of(&shape);

        /* The hardware prefetcher stops at the end of a page, and a mapped file is not in the CPU's
         * cache. */
        __builtin_prefetch(line + FETCH_AHEAD);
        __builtin_prefetch(line + FETCH_AHEAD + 64);
        while (table.slots[slot] && !same(table.arena + table.slots[slot], &shape))
            slot = next_slot(slot);
        if (!table.slots[slot])
            break;
        matches[count++] =
            (struct shape_match){line, table.arena + table.slots[slot] - table.kept_size};
    }
    matches[count].line = line;
    return count;
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2,bmi")))

AVX2 static inline bool code_avx2(const char *line, const char *end, struct shape *shape)
{
    const __m256i weights = _mm256_set_epi64x(0x1e3779b97f4a7c15, 0x42b2ae3d27d4eb4f,
                                              0x165667b19e3779f9, 0x27d4eb2f165667c5);
    __m256i sums = _mm256_setzero_si256();

    (void)end;
    for (size_t at = 0; at < SHAPE_LONGEST; at += BLOCK) {
        __m256i bytes = _mm256_loadu_si256((const void *)(line + at));
        unsigned newlines =
            (unsigned)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n')));

        bytes = _mm256_subs_epu8(bytes ^ _mm256_set1_epi8('0'), _mm256_set1_epi8(9));
        if (newlines) {
            size_t used = (size_t)_tzcnt_u32(newlines) + 1;

            bytes &= _mm256_loadu_si256((const void *)leading_ones(used));
            shape->length = at + used;
        }
        _mm256_store_si256((void *)(shape->code + at), bytes);
        sums = _mm256_add_epi32(_mm256_add_epi32(sums, _mm256_slli_epi32(sums, 3)),
                                _mm256_madd_epi16(bytes, weights));
        if (newlines) {
            __m128i half =
                _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
            uint64_t hash =
                (uint64_t)_mm_cvtsi128_si64(_mm_add_epi32(half, _mm_unpackhi_epi64(half, half)));

            shape->hash = (uint32_t)(hash + (hash >> 32));
            return true;
        }
    }
    return false;
}

AVX2 static inline bool same_avx2(const unsigned char *code, const struct shape *shape)
{
    __m256i difference = _mm256_setzero_si256();
    size_t at = 0;

    do
        difference |= _mm256_loadu_si256((const void *)(code + at)) ^
                      _mm256_load_si256((const void *)(shape->code + at));
    while ((at += BLOCK) < shape->length);
    return _mm256_testz_si256(difference, difference);
}

AVX2 static size_t match_avx2(const struct shapes *shapes, struct text lines,
                              struct shape_match *matches, size_t room)
{
    return match(shapes, lines, matches, room, code_avx2, same_avx2);
}

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
}
#else
#define code_avx2 code_portable
#define match_avx2 match_portable
#define has_avx2() false
#endif

static size_t match_portable(const struct shapes *shapes, struct text lines,
                             struct shape_match *matches, size_t room)
{
    return match(shapes, lines, matches, room, code_portable, same_portable);
}

size_t shapes_match(const struct shapes *shapes, struct text lines, struct shape_match *matches,
                    size_t room)
{
    return (shapes->wide ? match_avx2 : match_portable)(shapes, lines, matches, room);
}

static size_t in_blocks(size_t size)
{
    return (size + BLOCK - 1) / BLOCK * BLOCK;
}

void shapes_open(struct shapes *shapes, size_t kept_size)
{
    *shapes = (struct shapes){
        .slots = memory_new(1 << SLOT_BITS, sizeof *shapes->slots),
        .arena = memory_resize(NULL, ARENA_SIZE + kept_size + (size_t)2 * SHAPE_LONGEST, 1),
        .kept_size = kept_size,
        .wide = has_avx2(),
    };
}

void shapes_close(struct shapes *shapes)
{
    free(shapes->slots);
    free(shapes->arena);
}

void shapes_clear(struct shapes *shapes)
{
    if (shapes->count)
        memset(shapes->slots, 0, sizeof *shapes->slots << SLOT_BITS);
    shapes->count = shapes->used = 0;
}

void shapes_add(struct shapes *shapes, struct text line, const void *kept)
{
    struct shape shape;

    if (!(shapes->wide ? code_avx2 : code_portable)(line.at, text_end(line), &shape))
        return;
    if (shapes->count == MOST_SHAPES || shapes->used >= ARENA_SIZE)
        shapes_clear(shapes);
    size_t slot = slot_of(&shape), offset = shapes->used + in_blocks(shapes->kept_size);

    while (shapes->slots[slot])
        slot = next_slot(slot);
    shapes->slots[slot] = (uint32_t)offset;
    memcpy(shapes->arena + offset - shapes->kept_size, kept, shapes->kept_size);
    memcpy(shapes->arena + offset, shape.code, in_blocks(shape.length));
    shapes->used = offset + in_blocks(shape.length);
    shapes->count++;
}
