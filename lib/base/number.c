#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>

constexpr int LONGEST_PLAIN = 16;
constexpr int LONGEST = 40;

#define TENS(a) a "0", a "1", a "2", a "3", a "4", a "5", a "6", a "7", a "8", a "9"
#define HUNDREDS(a)                                                                                \
    TENS(a "0"), TENS(a "1"), TENS(a "2"), TENS(a "3"), TENS(a "4"), TENS(a "5"), TENS(a "6"),     \
        TENS(a "7"), TENS(a "8"), TENS(a "9")
#define THOUSANDS(a)                                                                               \
    HUNDREDS(a "0"), HUNDREDS(a "1"), HUNDREDS(a "2"), HUNDREDS(a "3"), HUNDREDS(a "4"),           \
        HUNDREDS(a "5"), HUNDREDS(a "6"), HUNDREDS(a "7"), HUNDREDS(a "8"), HUNDREDS(a "9")

[[gnu::nonstring]] const char number_quads[10000][4] = {
    THOUSANDS("0"), THOUSANDS("1"), THOUSANDS("2"), THOUSANDS("3"), THOUSANDS("4"),
    THOUSANDS("5"), THOUSANDS("6"), THOUSANDS("7"), THOUSANDS("8"), THOUSANDS("9"),
};

static size_t skip_digits(struct text text, size_t at)
{
    return at + text_count_digits(text_after(text, at));
}

static size_t skip_sign(struct text text, size_t at)
{
    return at + (at < text.length && (text.at[at] == '-' || text.at[at] == '+'));
}

static size_t skip_fraction(struct text text, size_t at)
{
    if (at + 1 < text.length && (text.at[at] == '.' || text.at[at] == ',') &&
        is_digit(text.at[at + 1]))
        return skip_digits(text, at + 1);
    return at;
}

static size_t skip_exponent(struct text text, size_t at)
{
    if (at == text.length || (text.at[at] | 0x20) != 'e')
        return at;
    size_t start = skip_sign(text, at + 1), end = skip_digits(text, start);

    return end > start ? end : at;
}

bool cell_take(const char *line, struct text *rest, struct cell *cell)
{
    size_t start = skip_sign(*rest, 0);
    size_t point = skip_digits(*rest, start);
    size_t end = skip_fraction(*rest, point);
    size_t length = skip_exponent(*rest, end);

    if (end == start || length > LONGEST)
        return false;
    bool plain = start == 0 && point > 0 && length == end && length <= LONGEST_PLAIN;

    *cell = (struct cell){
        .at = (uint32_t)(rest->at - line),
        .length = (uint8_t)length,
        .point = (uint8_t)point,
        .decimals = (uint8_t)(end > point ? end - point - 1 : 0),
        .form = plain ? CELL_PLAIN : CELL_OTHER,
    };
    *rest = text_after(*rest, length);
    return true;
}

bool cell_parse(const char *line, struct text field, struct cell *cell)
{
    if (cell_take(line, &field, cell))
        return field.length == 0;
    *cell = (struct cell){0};
    return (text_starts(field, "[") && text_ends(field, "]")) ||
           text_among(field, "-|nan|n/a||-nan|na|#n/a|err!|not supported|unknown error");
}

static double value_of_long(const char *line, struct cell cell)
{
    char number[LONGEST + 1] = "";

    if (cell.form == CELL_PLAIN) {
        int64_t digits = cell_integer(line, cell), scale = 1;

        for (const char *at = line + cell.at + cell.point + 1; at < line + cell.at + cell.length;) {
            digits = 10 * digits + (*at++ - '0');
            scale *= 10;
        }
        return (double)digits / (double)scale;
    }
    memcpy(number, line + cell.at, cell.length);
    if (cell.decimals)
        number[cell.point] = '.';
    double value = strtod(number, NULL);

    return isfinite(value) ? value : NAN;
}

double cell_value(const char *line, struct cell cell)
{
    static const double scales[8] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};

    if (cell.form != CELL_PLAIN || cell.length > 8)
        return cell.form == CELL_MISSING ? NAN : value_of_long(line, cell);
    /* The digits after the mark close up to those before it. */
    uint64_t word = word_load(line + cell.at), whole = word_mask(cell.point);

    return (double)number_of_word((word & whole) | (word >> 8 & ~whole),
                                  cell.point + cell.decimals) /
           scales[cell.decimals];
}

struct decoder decoder_for(struct cell cell)
{
    static const double scales[8] = {1, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7};
    const uint64_t digits = 0x0f0f0f0f0f0f0f0f;

    if (cell.form != CELL_PLAIN || cell.length > 8)
        return (struct decoder){.cell = cell};
    if (!cell.decimals)
        return (struct decoder){cell, 0, digits, 1};
    return (struct decoder){cell, digits & word_mask(7U - cell.decimals),
                            digits & ~word_mask(8U - cell.decimals), scales[cell.decimals]};
}

char *number_put(char *to, double value)
{
    if (isnan(value))
        return mempcpy(to, "nan", 3);
    if (value >= 0 && value < 1e8 && value == (int)value)
        return number_put_integer(to, (uint64_t)value);
    return to + snprintf(to, NUMBER_ROOM, "%.15g", value);
}

char *number_put_rounded(char *to, double value, unsigned decimals)
{
    static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6};

    if (!(value >= 0 && value < 1e18))
        return number_put(to, round(value * scales[decimals]) / scales[decimals] + 0.0);
    int64_t whole = (int64_t)value;
    uint32_t fraction = (uint32_t)((value - (double)whole) * scales[decimals] + 0.5);
    uint32_t millionths = fraction * (uint32_t)scales[6 - decimals];

    to = number_put_integer(to, (uint64_t)whole + (millionths == 1000000));
    if (millionths == 0 || millionths == 1000000)
        return to;
    uint64_t digits = number_quad(millionths / 10000) >> 16 | number_quad(millionths % 10000) << 16;

    *to = '.';
    word_store(to + 1, digits);
    return to + 9 - __builtin_clzll(digits ^ 0x303030303030) / 8;
}

char *number_put_long(char *to, uint64_t value)
{
    char digits[20 + 20] = "", *first = digits + 20;

    for (; value; value /= 10000)
        memcpy(first -= 4, number_quads[value % 10000], 4);
    while (*first == '0')
        first++;
    memcpy(to, first, 20);
    return to + (digits + 20 - first);
}
