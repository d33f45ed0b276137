#include "series/selection.h"

#include <stdlib.h>

#include "base/command.h"
#include "base/memory.h"
#include "series/columns.h"

static bool parse_formula(struct text text, struct formula *formula)
{
    text_split(&text, '=', &formula->name);
    if (!text.at) {
        formula->terms[formula->term_count++] = formula->name;
        return formula->name.length > 0;
    }
    for (bool subtracted = false; formula->term_count < MOST_TERMS;) {
        size_t length = strcspn(text.at, "+-,");

        formula->subtracted[formula->term_count] = subtracted;
        formula->terms[formula->term_count++] = text_trim((struct text){text.at, length});
        if (!length || length == text.length)
            return length && formula->name.length;
        subtracted = text.at[length] == '-';
        text = text_after(text, length + 1);
    }
    return false;
}

static bool adds_like_entities(const struct formula *formula)
{
    const struct unit *first = column_unit(formula->terms[0]);

    for (size_t i = 1; first && i < formula->term_count; i++) {
        const struct unit *unit = column_unit(formula->terms[i]);

        if (unit && strcmp(unit->quantity, first->quantity) != 0)
            return false;
    }
    return true;
}

bool selection_add_choice(struct selection *selection, const char *list)
{
    struct choice *choice = APPEND(selection->choices, selection->count);

    for (struct text rest = text_of(list), item; text_split(&rest, ',', &item);)
        if (!parse_formula(text_trim_start(item),
                           APPEND(choice->formulas, choice->formula_count)) ||
            !adds_like_entities(&choice->formulas[choice->formula_count - 1]))
            return false;
    return true;
}

struct choice *selection_current(struct selection *selection)
{
    return selection->count ? &selection->choices[selection->count - 1] : &selection->common;
}

bool selection_add_filter(struct selection *selection, const char *text)
{
    struct choice *choice = selection_current(selection);
    struct key_filter *filter = APPEND(choice->filters, choice->filter_count);

    filter->values = text_of(text);
    text_split(&filter->values, '=', &filter->key);
    filter->negated = text_ends(filter->key, "!");
    filter->key.length -= filter->negated;
    return filter->key.length && filter->values.length;
}

static bool is_in_range(struct text range, struct text value)
{
    struct text least;

    text_split(&range, '-', &least);
    if (!text_is_digits(value) || !text_is_digits(least) || !text_is_digits(range))
        return false;
    long number = strtol(value.at, NULL, 10);

    return number >= strtol(least.at, NULL, 10) && number <= strtol(range.at, NULL, 10);
}

bool key_filter_passes(const struct key_filter *filter, struct text value)
{
    for (struct text rest = filter->values, item; text_split(&rest, ',', &item);)
        if (text_equal(item, value) || is_in_range(item, value))
            return !filter->negated;
    return filter->negated;
}

bool choice_passes(const struct series_reader *reader, const struct choice *choice)
{
    bool passed = true;

    for (size_t i = 0; i < choice->filter_count && passed; i++) {
        size_t column = series_find(reader, choice->filters[i].key);

        if (column == reader->count || reader->columns[column].kind == COLUMN_VALUE ||
            column == reader->time_column)
            continue;
        struct text value = series_text(reader, column);
        char *plain = memchr(value.at, '\\', value.length) ? column_unescape(value) : NULL;

        passed = key_filter_passes(&choice->filters[i], plain ? text_of(plain) : value);
        free(plain);
    }
    return passed;
}

void selection_take_option(struct selection *selection, int option, char *argument)
{
    if (option == 'k')
        *APPEND(selection->keys, selection->key_count) = argument;
    else if (option == 'w' && !selection_add_filter(selection, argument))
        command_misuse("--where takes KEY=LIST or KEY!=LIST, not '%s'", argument);
    else if (option == 'y' && !selection_add_choice(selection, argument))
        command_misuse("-y takes columns, and sums of one quantity, such as a,b or c=a+b, not '%s'",
                       argument);
}
