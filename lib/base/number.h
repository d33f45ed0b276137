/* Numbers in logs. They are copied as text, digit for digit, and converted only for arithmetic. */
#pragma once

#include <math.h>

#include "base/word.h"

/* The most bytes that a function here writes, counting what it may write past the number's end. */
constexpr int NUMBER_ROOM = 48;

enum cell_form {
    CELL_MISSING,
    CELL_PLAIN, /* at most 16 digits and a decimal point or comma */
    CELL_OTHER, /* with a sign or an exponent, or longer */
};

/* Where a number lies in a padded line, and how it is written. All zeros is a missing one. */
struct cell {
    uint32_t at;
    uint8_t length;
    uint8_t point; /* the offset of the decimal mark, or `length` */
    uint8_t decimals;
    uint8_t form;
};

/* Takes the number with which `rest`, a piece of `line`, starts. False if there is none. */
bool cell_take(const char *line, struct text *rest, struct cell *cell);

/* Reads a field that is a number and nothing else, or a placeholder such as "[N/A]". */
bool cell_parse(const char *line, struct text field, struct cell *cell);

/* The cell, at offset 0, of a padded field that is a plain number and nothing else; else a missing
 * one. */
static inline struct cell cell_of_plain(struct text field)
{
    if (field.length - 1 >= 16)
        return (struct cell){0};
    unsigned others =
        bytes16_bits((bytes16)(bytes16_load(field.at) - '0' > 9)) & ((1U << field.length) - 1);
    uint8_t length = (uint8_t)field.length;

    if (!others)
        return (struct cell){0, length, length, 0, CELL_PLAIN};
    uint8_t point = (uint8_t)__builtin_ctz(others);

    /* The point and the comma differ in one bit. */
    if (others & (others - 1) || !point || point + 1 == length || (field.at[point] | 2) != '.')
        return (struct cell){0};
    return (struct cell){0, length, point, (uint8_t)(length - point - 1), CELL_PLAIN};
}

/* The number whose eight digits, as values from 0 to 9, are the bytes of a word. Three
 * multiplications join the digits into pairs, the pairs into fours, and the fours into one. */
static inline int64_t number_of_lanes(uint64_t word)
{
    word = word * (10 << 8 | 1) >> 8;
    word = (word & 0x00ff00ff00ff00ff) * (100 << 16 | 1) >> 16;
    return (int64_t)((word & 0x0000ffff0000ffff) * (10000ULL << 32 | 1) >> 32);
}

/* The value of the first `count` bytes of a word, 1 to 8 digits. */
static inline int64_t number_of_word(uint64_t word, size_t count)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): callers have checked for a digit. */
    return number_of_lanes(word << (64 - 8 * count) & 0x0f0f0f0f0f0f0f0f);
}

/* The value of 1 to 16 padded digits. */
static inline int64_t number_of_digits(struct text digits)
{
    if (digits.length <= 8)
        return number_of_word(word_load(digits.at), digits.length);
    return number_of_word(word_load(digits.at), digits.length - 8) * 100000000 +
           number_of_word(word_load(text_end(digits) - 8), 8);
}

/* The millionths that the padded digits after a decimal mark stand for. */
static inline int64_t number_millionths(struct text fraction)
{
    return number_of_word(
        word_load(fraction.at) & word_mask(fraction.length < 6 ? fraction.length : 6), 6);
}

/* The part before the decimal mark of a plain number. */
static inline int64_t cell_integer(const char *line, struct cell cell)
{
    return number_of_digits((struct text){line + cell.at, cell.point});
}

/* The number's value; NaN for a missing one. */
double cell_value(const char *line, struct cell cell);

/* A cell with its masks and scale computed ahead, for converting the numbers of many lines of one
 * layout.
 *
 * The masks apply to a word with the number at its end, and select the digits before and after the
 * decimal mark. With no mark, `after` has all. Both are 0 if the number is not plain, or does not
 * fit a word. */
struct decoder {
    struct cell cell;
    uint64_t before, after;
    double scale;
};

struct decoder decoder_for(struct cell cell);

/* A faster cell_value, whose result may be off by one unit in the last place. */
static inline double decoder_value(const char *line, const struct decoder *decoder)
{
    if (!decoder->after)
        return decoder->cell.form == CELL_MISSING ? NAN : cell_value(line, decoder->cell);
    uint64_t word = word_load(line + decoder->cell.at) << (64 - 8 * decoder->cell.length);

    return (double)number_of_lanes((word & decoder->before) << 8 | (word & decoder->after)) *
           decoder->scale;
}

/* fmax and fmin, without a call into libm: the result is NaN only if both arguments are. */
static inline double larger(double a, double b)
{
    return a > b || isnan(b) ? a : b;
}

static inline double smaller(double a, double b)
{
    return a < b || isnan(b) ? a : b;
}

/* a + b, where a NaN is ignored as fmax ignores it. */
static inline double number_sum(double a, double b)
{
    return isnan(a) ? b : isnan(b) ? a : a + b;
}

/* Writes a value in up to 15 digits, or "nan". Like each *_put function, it returns the end. */
char *number_put(char *to, double value);

/* Writes a value rounded to at most 6 decimals, without zeros at the end of them, or "nan". */
char *number_put_rounded(char *to, double value, unsigned decimals);

/* Writes the number with a decimal point, or "nan". */
static inline char *cell_put(char *to, const char *line, struct cell cell)
{
    if (cell.form == CELL_PLAIN) {
        memcpy(to, line + cell.at, 16);
        to[cell.point] = '.';
        return to + cell.length;
    }
    if (cell.form == CELL_MISSING)
        return mempcpy(to, "nan", 3);
    return number_put(to, cell_value(line, cell));
}

/* "0000" to "9999". */
[[gnu::nonstring]] extern const char number_quads[10000][4];

/* The four digits of a value from 0 to 9999, as the low bytes of a word. */
static inline uint64_t number_quad(uint32_t value)
{
    uint32_t quad;

    memcpy(&quad, number_quads[value], sizeof quad);
    return le32toh(quad);
}

/* Writes a value from 0 to 99 in two digits. */
static inline char *number_put_pair(char *to, unsigned value)
{
    return mempcpy(to, number_quads[value] + 2, 2);
}

/* The slow path of number_put_integer, for more than eight digits. */
char *number_put_long(char *to, uint64_t value);

/* Writes a whole number. */
static inline char *number_put_integer(char *to, uint64_t value)
{
    if (value >= 100000000)
        return number_put_long(to, value);
    uint32_t high = (uint32_t)value / 10000, low = (uint32_t)value % 10000;
    uint64_t word = number_quad(high) | number_quad(low) << 32;
    unsigned zeros = (unsigned)__builtin_ctzll((word ^ 0x3030303030303030) | 1ULL << 56) / 8;

    word_store(to, word >> 8 * zeros);
    return to + 8 - zeros;
}
