#include "marks/line_numbers.h"

#include "base/memory.h"
#include "base/number.h"

constexpr int MOST_WORDS = 3;

static bool is_in_word(char c)
{
    return is_letter(c) || is_digit(c) || c == '_';
}

/* Returns whether there were any. */
static bool skip_digits(struct text *rest)
{
    size_t count = text_count_digits(*rest);

    *rest = text_after(*rest, count);
    return count;
}

/* Takes one of some characters and the digits after it, if there are any. */
static bool skip_part(struct text *rest, const char *marks)
{
    if (rest->length < 2 || !*rest->at || !strchr(marks, *rest->at) || !is_digit(rest->at[1]))
        return false;
    *rest = text_after(*rest, 1);
    return skip_digits(rest);
}

/* Fortran writes 1.5D-10, and NumPy 9.e-05. */
static bool skip_exponent(struct text *rest, bool has_point)
{
    struct text after = *rest;

    if (!has_point)
        text_skip(&after, ".");
    if (!after.length || !((*after.at | 0x20) == 'e' || (has_point && (*after.at | 0x20) == 'd')))
        return false;
    after = text_after(after, 1);
    if (!skip_digits(&after) && !skip_part(&after, "+-"))
        return false;
    *rest = after;
    return true;
}

static bool take_not_a_number(struct text *rest)
{
    if (rest->length < 3 || (rest->length > 3 && is_in_word(rest->at[3])) ||
        !strchr("ni", *rest->at | 0x20) || !text_among((struct text){rest->at, 3}, "nan|inf"))
        return false;
    *rest = text_after(*rest, 3);
    return true;
}

/* cell_value is several times faster than strtod. */
static double value_of(struct text digits)
{
    struct cell cell = cell_of_plain(digits);

    if (cell.form == CELL_PLAIN)
        return cell_value(digits.at, cell);
    AUTO_FREE char *copy = text_copy(digits);
    char *mark = strpbrk(copy, "dD");

    if (mark)
        *mark = 'e';
    return strtod(copy, NULL);
}

bool line_number_take(struct text *rest, struct line_number *number)
{
    struct text after = *rest;
    bool is_negative = text_skip(&after, "-"), has_sign = is_negative || text_skip(&after, "+");
    const char *start = after.at;

    *number = (struct line_number){.value = NAN};
    if (take_not_a_number(&after)) {
        number->is_nan = true;
        *rest = after;
        return true;
    }
    bool has_digits = skip_digits(&after), has_point = skip_part(&after, ".");

    if (!has_digits && !has_point)
        return false;
    bool has_exponent = skip_exponent(&after, has_point);
    double value = value_of(text_between(start, after.at));

    number->is_other =
        after.at == start + 1 && text_starts(text_between(start, text_end(after)), "0x");
    while (skip_part(&after, ".,:-_"))
        number->is_other = true;
    number->is_whole = !has_sign && !has_point && !has_exponent && !number->is_other;
    if (!number->is_other && isfinite(value))
        number->value = is_negative ? -value : value;
    *rest = after;
    return true;
}

bool line_number_next(struct text *rest, struct text *before, struct line_number *number)
{
    for (struct text at = *rest; at.length;) {
        *before = text_between(rest->at, at.at);
        if (line_number_take(&at, number)) {
            *rest = at;
            return true;
        }
        if (!is_in_word(*at.at)) {
            at = text_after(at, 1);
            continue;
        }
        /* "resnet-50" and "v1.2" are words too. */
        while (at.length && (is_in_word(*at.at) || strchr(".-", *at.at)))
            at = text_after(at, 1);
    }
    return false;
}

int64_t line_take_total(struct text *rest)
{
    struct text after = text_trim_start(*rest);

    if (!text_skip(&after, "/") && !text_skip(&after, "of "))
        return -1;
    after = text_trim_start(after);
    size_t count = text_count_digits(after);

    if (!count || count > 16)
        return -1;
    *rest = text_after(after, count);
    return number_of_digits((struct text){after.at, count});
}

/* Takes a name such as "val/top-1" off the end. It starts with a letter. */
static struct text take_last_name(struct text *rest)
{
    const char *end = text_end(*rest), *start = end;

    while (start > rest->at && (is_in_word(start[-1]) || (start[-1] && strchr("/.-@", start[-1]))))
        start--;
    if (start == end || !is_letter(*start))
        return (struct text){end, 0};
    *rest = text_between(rest->at, start);
    return text_between(start, end);
}

static void trim_end(struct text *text, const char *characters)
{
    while (text->length && strchr(characters, text->at[text->length - 1]))
        text->length--;
}

struct label label_before(struct text text)
{
    struct label label = {.separator = ' '};
    const char *number = text_end(text);

    trim_end(&text, " \t[#'\"");
    if (text.length && strchr("=:", text.at[text.length - 1]))
        label.separator = text.at[--text.length];
    trim_end(&text, " \t'\"");
    bool is_tight = label.separator == '=' && text_end(text) + 1 == number;

    label.word = label.phrase = take_last_name(&text);
    for (int count = 1; count < MOST_WORDS && label.word.length && text_ends(text, " "); count++) {
        text.length--;
        struct text word = take_last_name(&text);

        /* A word right after another number is its unit. */
        if (!word.length || text_among(word, "info|debug|warning|s|ms|sec|it|mb|gb") ||
            (is_tight && !text_among(word, "train|training|val|valid|validation|test|eval")))
            break;
        label.phrase = text_between(word.at, text_end(label.word));
    }
    return label;
}

bool label_counts_steps(struct text word)
{
    return label_counts_rounds(word) ||
           text_among(word, "step|timestep|time_step|global_step|nstep|iter|iteration|it|batch|"
                            "cycle|ncycle|frame|sweep|update|episode");
}

bool label_is_time(struct text word)
{
    return text_among(word, "time|t");
}

bool label_counts_rounds(struct text word)
{
    return text_among(word, "epoch|round|generation|fold|trial");
}
