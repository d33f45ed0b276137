#include "series/selection.h"

#include <math.h>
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

static bool has_one_quantity(const struct formula *formula)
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

    for (struct text rest = text_of(list), item; text_split(&rest, ',', &item);) {
        struct formula *formula = APPEND(choice->formulas, choice->formula_count);

        if (!parse_formula(text_trim_start(item), formula) || !has_one_quantity(formula))
            return false;
    }
    return true;
}

/* The last choice; before there is one, what is common to all. */
static struct choice *selection_current(struct selection *selection)
{
    return selection->count ? &selection->choices[selection->count - 1] : &selection->common;
}

static bool parse_filter(struct text text, struct key_filter *filter)
{
    filter->values = text;
    text_split(&filter->values, '=', &filter->key);
    filter->negated = text_ends(filter->key, "!");
    filter->key.length -= filter->negated;
    return filter->key.length && filter->values.length;
}

bool selection_add_filter(struct selection *selection, const char *text)
{
    struct choice *choice = selection_current(selection);

    return parse_filter(text_of(text), APPEND(choice->filters, choice->filter_count));
}

static bool has_filter_on(const struct choice *choice, struct text key)
{
    for (size_t i = 0; i < choice->filter_count; i++)
        if (text_equal(choice->filters[i].key, key))
            return true;
    return false;
}

/* A filter of the user's takes the place of those on the same key. */
static void add_preset(struct selection *selection, const struct panel_kind *preset)
{
    if (preset->columns)
        selection_add_choice(selection, preset->columns);
    else
        (void)APPEND(selection->choices, selection->count);
    struct choice *choice = selection_current(selection);

    choice->subjects = preset->subjects;
    choice->label = preset->label;
    choice->adds_up_ranks = preset->views & VIEW_BY_HOST;
    for (struct text rest = text_of(preset->filters ? preset->filters : ""), word;
         (word = text_word(&rest)).length;) {
        struct key_filter filter = {0};

        parse_filter(word, &filter);
        filter.fact = *filter.values.at == '$' ? filter.values.at + 1 : NULL;
        if (!has_filter_on(&selection->common, filter.key))
            *APPEND(choice->filters, choice->filter_count) = filter;
    }
}

void selection_add_views(struct selection *selection, unsigned views, bool with_unknown)
{
    for (const struct panel_kind *panel = panel_kinds; panel->subjects; panel++)
        if (panel->views & views)
            add_preset(selection, panel);
    if (with_unknown)
        add_preset(selection, &(struct panel_kind){.subjects = ""});
}

void selection_add_totals(struct selection *selection)
{
    for (const struct subject *subject = subjects; subject->name; subject++)
        if (!subject->is_detail)
            add_preset(selection, &(struct panel_kind){subject->name, .filters = subject->totals});
    selection_add_views(selection, 0, true);
}

bool selection_asks_for(const struct selection *selection, const char *subject)
{
    bool asks = false;

    for (size_t i = 0; i < selection->count; i++) {
        const struct choice *choice = &selection->choices[i];

        for (size_t f = 0; f < choice->formula_count && !choice->subjects; f++)
            for (struct text rest = text_of(subject_named(subject)->known_by), name;
                 (name = text_word(&rest)).length;)
                asks |= text_equal(choice->formulas[f].terms[0], name);
    }
    return asks;
}

struct text selection_first_column(const struct selection *selection)
{
    return selection->count && selection->choices->formula_count
               ? selection->choices->formulas->terms[0]
               : (struct text){0};
}

bool choice_applies(const struct series_reader *reader, const struct choice *choice)
{
    if (!choice->subjects || !*choice->subjects)
        return !choice->subjects || !reader->origin.is_known;
    return reader->origin.facts && reader->subject &&
           text_among(text_of(reader->subject->name), choice->subjects) &&
           (choice->formula_count || reader->origin.is_known);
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

/* The current row's value of a key, still escaped; nothing if the series lacks that key. */
static struct text value_of(const struct series_reader *reader, struct text key)
{
    size_t column = series_find(reader, key);

    if (column < reader->count && reader->columns[column].kind != COLUMN_VALUE &&
        column != reader->time_column)
        return series_text(reader, column);
    for (int i = 0; i < ORIGIN_KEYS; i++)
        if (reader->origin.keys[i] && text_is(key, origin_key_names[i]))
            return text_of(reader->origin.keys[i]);
    return (struct text){0};
}

bool choice_passes(const struct series_reader *reader, const struct choice *choice)
{
    bool passed = true;

    for (size_t i = 0; i < choice->filter_count && passed; i++) {
        struct key_filter filter = choice->filters[i];
        struct text value = value_of(reader, filter.key);

        if (!value.at)
            continue;
        if (filter.fact) {
            const char *list = facts_text(reader->origin.facts, filter.fact);

            filter.values = list ? text_of(list) : value;
        }
        AUTO_FREE char *plain =
            memchr(value.at, '\\', value.length) ? column_unescape(value) : NULL;

        passed = key_filter_passes(&filter, plain ? text_of(plain) : value);
    }
    return passed;
}

struct value_axis choice_axis(const struct choice *choice, const struct selection *selection)
{
    const struct value_axis *own = &choice->axis, *common = &selection->common.axis;
    struct value_axis axis = own->has_low || own->has_high ? *own : *common;

    axis.is_logarithmic = own->is_logarithmic || common->is_logarithmic;
    axis.is_stacked = own->is_stacked || common->is_stacked;
    return axis;
}

/* "0:100", "0:" or ":100" */
static bool parse_range(const char *text, struct value_axis *axis)
{
    char *colon, *end;

    axis->low = strtod(text, &colon);
    if (*colon != ':')
        return false;
    axis->high = strtod(colon + 1, &end);
    axis->has_low = colon > text;
    axis->has_high = end > colon + 1;
    return !*end && fabs(axis->low) < 1e100 && fabs(axis->high) < 1e100 &&
           (axis->has_low != axis->has_high || axis->low < axis->high);
}

static void check_axis(const struct choice *choice, const struct selection *selection)
{
    struct value_axis axis = choice_axis(choice, selection);

    if (axis.is_logarithmic &&
        ((axis.has_low && axis.low <= 0) || (axis.has_high && axis.high <= 0)))
        command_misuse("with --log, the ends of --range must be above 0");
    if (axis.is_logarithmic && axis.is_stacked)
        command_misuse("--stack does not go with --log, on which areas do not add up");
}

void selection_of_options(struct selection *selection)
{
    for (const struct given *option = options_given(); option->name; option++) {
        if (option_is(option, "--key"))
            *APPEND(selection->keys, selection->key_count) = option->value;
        else if (option_is(option, "--label"))
            selection_current(selection)->label = option->value;
        else if (option_is(option, "--log"))
            selection_current(selection)->axis.is_logarithmic = true;
        else if (option_is(option, "--stack"))
            selection_current(selection)->axis.is_stacked = true;
        else if (option_is(option, "--range") &&
                 !parse_range(option->value, &selection_current(selection)->axis))
            command_misuse("--range takes LOW:HIGH, LOW: or :HIGH, not '%s'", option->value);
        else if (option_is(option, "--where") && !selection_add_filter(selection, option->value))
            command_misuse("--where takes KEY=LIST or KEY!=LIST, not '%s'", option->value);
        else if (option_is(option, "--columns") && !selection_add_choice(selection, option->value))
            command_misuse(
                "-y takes columns, and sums of one quantity, such as a,b or c=a+b, not '%s'",
                option->value);
    }
    check_axis(&selection->common, selection);
    FOR_EACH (choice, selection->choices, selection->count)
        check_axis(choice, selection);
}

void selection_free(struct selection *selection)
{
    for (size_t i = 0; i < selection->count; i++) {
        free(selection->choices[i].formulas);
        free(selection->choices[i].filters);
    }
    free(selection->choices);
}
