#include "marks/line_tree.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "marks/step_line.h"

/* Lines that are all unlike each other must not take all memory. */
constexpr int MOST_PLACES = 50000;
constexpr int MOST_DEPTH = 40;
constexpr int LONGEST_WORDS = 120;

static const struct bar_style bar_styles[BAR_STYLES] = {
    /* tqdm: with whole numbers, with scaled ones such as 1.2M, and with no total. */
    {" *\\d+%\\|.*\\| *(?<iteration_count>\\d+)/\\d+ \\[", "[^,]*,[^,\\]]*", ".*\\[.*?"},
    {" *(?<percent_count>\\d+)%\\|.*\\| *\\S+/\\S+ \\[", "[^,]*,[^,\\]]*", ".*\\[.*?"},
    {"\\b(?<iteration_count>\\d+)it \\[", "[^,]*,[^,\\]]*", ".*\\[.*?"},
    /* Keras. */
    {"^ *(?<batch_count>\\d+)/\\d+ (?:━|\\[[=>.])", "(?:.*/step|.*ETA: \\S+)", " *\\d+/\\d+ .*?"},
};

static const char units[] = "s|ms|us|ns|sec|min|m|h|k|g|b|kb|mb|gb|kib|mib|gib|it";

/* The key of a place is its parent, its kind and its words without blanks. */
static int find_place(struct line_tree *tree, int parent, struct text words,
                      const struct bar_style *bar, bool is_percent)
{
    char key[sizeof parent + 1 + LONGEST_WORDS + TEXT_PADDING] = {0};
    char *end = mempcpy(key, &parent, sizeof parent);

    if (words.length > LONGEST_WORDS)
        return NO_PLACE;
    *end++ = (char)(bar ? bar - bar_styles + 2 : is_percent);
    for (size_t i = 0; i < words.length; i++)
        if (!is_blank(words.at[i]))
            *end++ = words.at[i];
    if (tree->count == MOST_PLACES && !names_has(&tree->keys, text_between(key, end)))
        return NO_PLACE;
    size_t number = names_number(&tree->keys, text_between(key, end));

    if (number == tree->count)
        *APPEND(tree->places, tree->count) = (struct place){
            parent, text_copy(words), .bar = bar, .ends_line = true, .is_percent = is_percent};
    struct place *place = &tree->places[number];

    place->spacing_varies |= !text_is(words, place->words);
    place->is_glued |= !words.length;
    place->starts_blank |= words.length && is_blank(*words.at);
    place->ends_blank |= words.length && is_blank(text_end(words)[-1]);
    return (int)number;
}

static bool starts_with_percent(struct text text)
{
    return text_starts(text_trim_start(text), "%");
}

static void note_unit(struct place *place, struct text rest)
{
    struct text unit = rest = text_trim_start(rest);

    for (unit.length = 0; unit.length < rest.length && is_letter(unit.at[unit.length]);)
        unit.length++;
    uint32_t hash =
        unit.length && unit.length <= 3 && text_among(unit, units) ? (uint32_t)names_hash(unit) : 0;

    place->unit_varies |= place->trend.count && hash != place->unit;
    place->unit = hash;
}

/* Most places are no counters, and soon show it. */
static void take_number(struct place *place, struct line_number number, struct text rest,
                        int64_t time)
{
    struct text after = rest;

    note_unit(place, rest);

    place->ends_line &= !text_trim(rest).length;
    if (trend_add(&place->trend, number, starts_with_percent(rest) ? 100 : line_take_total(&after),
                  time) &&
        !place->trend.falls)
        place->results += step_line_parse(after, after.at).tells_a_result;
}

/* Leaves in `rest` what follows the last number, and returns that place. `line` is all of it. */
static int add_numbers(struct line_tree *tree, int parent, struct text *rest, struct text line,
                       int64_t time)
{
    struct line_number number;
    struct text words;

    for (int depth = 0; depth < MOST_DEPTH && line_number_next(rest, &words, &number); depth++) {
        int place = find_place(tree, parent, words, NULL, starts_with_percent(*rest));

        if (place == NO_PLACE)
            return NO_PLACE;
        take_number(&tree->places[parent = place], number, text_between(rest->at, text_end(line)),
                    time);
    }
    return parent;
}

static void take_bar(struct line_tree *tree, int number, struct text count, struct text line,
                     int64_t time)
{
    struct place *place = &tree->places[number];
    struct text rest = text_between(count.at, text_end(line));
    struct trend before = place->trend;
    struct line_number value;

    line_number_take(&rest, &value);
    take_number(place, value, rest, time);
    bool starts = !before.count || value.value < before.last;

    place->starts += starts;
    place->completions += value.value == (double)place->trend.total && value.value != before.last;
    place->is_interrupted |=
        !starts && (value.value > 0 ? tree->last_bar != number + 1 : tree->wiped_bar == number + 1);
    tree->wiped_bar = 0;
    tree->last_bar = number + 1;
}

/* Returns whether the line has a bar. */
static bool add_bar(struct line_tree *tree, struct text line, int64_t time)
{
    for (int i = 0; i < BAR_STYLES; i++) {
        if (!tree->bars[i]) {
            AUTO_FREE char *source =
                memory_format("%s%s", bar_styles[i].pattern, bar_styles[i].figures);

            tree->bars[i] = pattern_compile("a progress bar", source);
        }
        if (!pattern_match(tree->bars[i], line))
            continue;
        struct text bar = pattern_capture(tree->bars[i], 0), rest = text_between(line.at, bar.at);
        int parent = add_numbers(tree, NO_PLACE, &rest, line, time);
        int place = find_place(tree, parent, rest, &bar_styles[i], false);

        if (place != NO_PLACE) {
            take_bar(tree, place, pattern_capture(tree->bars[i], 1), line, time);
            add_numbers(tree, place,
                        &(struct text){text_end(bar), (size_t)(text_end(line) - text_end(bar))},
                        line, time);
        }
        return true;
    }
    return false;
}

void line_tree_add(struct line_tree *tree, struct text line, int64_t time)
{
    struct text rest = line;

    if (text_trim(line).length) {
        if (!(memchr(line.at, '/', line.length) && add_bar(tree, line, time)))
            add_numbers(tree, NO_PLACE, &rest, line, time);
    } else if (line.length && tree->last_bar) {
        tree->wiped_bar = tree->last_bar;
        tree->last_bar = 0;
    }
}

static bool is_plain(char c, bool is_utf8)
{
    return is_blank(c) || (c > ' ' && c <= '~') || (is_utf8 && c & 0x80);
}

/* A pattern must be UTF-8. */
void line_tree_quote(struct text words, char **pattern)
{
    AUTO_FREE char *copy = text_copy(words), *clean = utf8_clean(copy);
    bool is_utf8 = text_is(words, clean);

    for (size_t i = 0, run; i < words.length; i += run) {
        char c = words.at[i];

        for (run = 1;
             i + run < words.length &&
             (is_blank(c) ? is_blank(words.at[i + run])
                          : !is_plain(c, is_utf8) && !is_plain(words.at[i + run], is_utf8));)
            run++;
        if (!is_plain(c, is_utf8))
            memory_append(pattern, "", ".+?");
        else if (is_blank(c) && (run > 1 || c != ' '))
            memory_append(pattern, "", "\\s*");
        else
            memory_append(pattern, "", "%s%c", strchr("\\^$.[]|()?*+{", c) ? "\\" : "", c);
    }
}

/* A number that is aligned has other blanks around it in other lines. */
static void quote_place(const struct place *place, char **pattern)
{
    struct text words = text_of(place->words), inner = text_trim(words);

    /* With nothing certain between two numbers, a match that fails would try each way to split
     * them. */
    if (!inner.length && place->parent != NO_PLACE && !place->bar) {
        memory_append(pattern, "", place->is_glued ? "(?:\\s+|(?=[-+]))" : "\\s+");
        return;
    }
    if (place->spacing_varies && place->starts_blank && inner.length)
        memory_append(pattern, "", "\\s*");
    line_tree_quote(place->spacing_varies ? inner : words, pattern);
    if (place->spacing_varies && place->ends_blank)
        memory_append(pattern, "", "\\s*");
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static char *pattern_of(const struct line_tree *tree, int number, char *const *captures,
                        bool is_last)
{
    if (number == NO_PLACE)
        return memory_format("^");
    const struct place *place = &tree->places[number];
    const struct trend *trend = &place->trend;
    const char *name = captures ? captures[number] : NULL;
    const char *digits = trend->has_fraction || trend->has_other ? "\\S+" : "\\d+";
    char *pattern = pattern_of(tree, place->parent, captures, false);

    quote_place(place, &pattern);
    if (place->bar && is_last)
        memory_append(&pattern, "", "%s", place->bar->pattern + (*place->bar->pattern == '^'));
    else if (place->bar)
        memory_append(&pattern, "", "%s", place->bar->outline);
    else if (name)
        memory_append(&pattern, "", "(?<%s>%s)", name, digits);
    else
        memory_append(&pattern, "", "%s", digits);
    return pattern;
}

char *line_tree_pattern(const struct line_tree *tree, int place, char *const *captures)
{
    return pattern_of(tree, place, captures, true);
}

void line_tree_free(struct line_tree *tree)
{
    FOR_EACH (place, tree->places, tree->count)
        free(place->words);
    for (int i = 0; i < BAR_STYLES; i++)
        if (tree->bars[i])
            pattern_free(tree->bars[i]);
    free(tree->places);
    names_free(&tree->keys);
}
