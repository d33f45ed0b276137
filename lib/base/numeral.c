#include "base/numeral.h"

#include "base/fields.h"
#include "base/memory.h"
#include "base/number.h"

constexpr int LONGEST = 40;
constexpr int LINES_SEARCHED = 2000;
constexpr int MOST_FIELDS = 256;

/* Takes what stands between two groups of digits: a point, a comma, or ' ' for any blank or
 * apostrophe. Returns 0 if no such thing is next. */
static char take_mark(struct text *rest)
{
    static const char *const marks[] = {".", ",", " ", "'", "\u00a0", "\u202f", "\u2019"};

    for (size_t i = 0; i < COUNT(marks); i++) {
        struct text after = *rest;

        if (text_skip(&after, marks[i]) && text_count_digits(after) &&
            (i < 2 || text_count_digits(after) == 3)) {
            *rest = after;
            return *marks[i < 2 ? i : 2];
        }
    }
    return 0;
}

static char other_mark(char mark)
{
    return (char)(mark == '.' ? ',' : mark == ',' ? '.' : 0);
}

/* A run of digits, and the mark before it. */
struct group {
    char mark;
    struct text digits;
};

/* Whether all marks but a decimal one stand before thousands, or as in India before lakhs. */
static bool is_grouped_well(const struct group *groups, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (groups[i].mark != groups[1].mark ||
            (groups[i].digits.length != 3 && (groups[i].digits.length != 2 || i + 1 == count)))
            return false;
    return count < 2 || (groups->digits.length - 1 < 3 && *groups->digits.at != '0');
}

bool numeral_parse(struct text field, char mark, struct numeral *numeral)
{
    struct group groups[LONGEST / 2] = {0};
    char plain[2 * LONGEST] = "", *to = plain;
    size_t count = 0;
    struct text rest = field;

    if (text_skip(&rest, "-") || text_skip(&rest, "\u2212"))
        *to++ = '-';
    else
        text_skip(&rest, "+");
    do {
        groups[count].digits = (struct text){rest.at, text_count_digits(rest)};
        rest = text_after(rest, groups[count++].digits.length);
    } while (count < COUNT(groups) && (groups[count].mark = take_mark(&rest)));
    char last = groups[count - 1].mark;
    bool may_be_whole = is_grouped_well(groups, count);
    bool may_have_decimals = other_mark(last) && is_grouped_well(groups, count - 1) &&
                             (count == 2 || groups[1].mark != last);
    bool is_either = may_be_whole && may_have_decimals;
    bool has_decimals = may_have_decimals && !(is_either && mark == other_mark(last));

    if (!groups[count - 1].digits.length || rest.at - field.at > LONGEST ||
        !(may_be_whole || may_have_decimals))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (has_decimals && i + 1 == count)
            *to++ = '.';
        to = mempcpy(to, groups[i].digits.at, groups[i].digits.length);
    }
    /* cell_take knows an exponent, and is given the last digit before that. */
    struct text tail = {rest.at - 1, rest.length + 1};
    struct cell cell;

    if (rest.length && (*rest.at | 0x20) == 'e' && cell_take(tail.at, &tail, &cell) &&
        cell.length < 8) {
        memcpy(to, rest.at, cell.length - 1U);
        rest = tail;
    }
    text_skip(&rest, "\u00a0");
    text_skip(&rest, "\u202f");
    *numeral = (struct numeral){strtod(plain, NULL), text_trim(rest),
                                .is_grouped = count > 1U + has_decimals,
                                .is_ambiguous = is_either && !mark};
    if (!is_either)
        numeral->mark = (char)(has_decimals ? last : other_mark(last));
    return isfinite(numeral->value);
}

char numeral_find_mark(struct input *input, char separator)
{
    struct text line, fields[MOST_FIELDS];
    struct numeral numeral;
    size_t offset = 0;
    bool point = false, comma = false, has_commas = false;

    for (int i = 0; i < LINES_SEARCHED && input_peek(input, &offset, &line, INPUT_BRIEFLY); i++) {
        size_t count = fields_split(line, separator, fields, COUNT(fields));

        for (size_t at = 0; at < count && at < COUNT(fields); at++) {
            bool has_comma = memchr(fields[at].at, ',', fields[at].length);

            /* A version or an address can look like thousands, and so can a date with points. */
            if ((!has_comma && (point || !memchr(fields[at].at, '.', fields[at].length))) ||
                !numeral_parse(fields[at], 0, &numeral) || text_find(numeral.unit, ":") ||
                (numeral.is_grouped && numeral.mark == ',' && !has_comma && separator != ';'))
                continue;
            point |= numeral.mark == '.';
            comma |= numeral.mark == ',';
            has_commas |= has_comma;
        }
    }
    if (point == comma)
        return (char)(point || has_commas || separator == ';' ? 0 : '.');
    return point ? '.' : ',';
}

void numeral_refuse(struct input *input, struct text field)
{
    input_fail(input,
               "the mark in %.*s on line %ld may separate thousands or decimals, and no other "
               "number tells; save it without thousands marks, or give log2series --decimal",
               TEXT_SHOWN(field), input->line);
}
