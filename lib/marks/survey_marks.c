/* Chooses the phases and steps among all that rises in a program's output. */
#include "base/memory.h"
#include "marks/output_survey.h"

/* Rounds that are more than these share one name. */
constexpr int MOST_NUMBERED = 10;
constexpr int MOST_PHASE_BARS = 8;
constexpr int LONGEST_OPENING = 8;

/* A line has the time of its start, so a percentage at its end is a line early. That matters unless
 * there are so many. */
constexpr int FEWEST_PERCENTAGES = 20;

/* A counter must run for this share of the run, or of the output that was looked at. */
static const double least_span = 0.15;

struct counter {
    const struct trend *trend;
    enum stream stream;
    enum rule_role role;
    char *pattern;
    bool is_round; /* it may have other steps in each of its own */
    bool is_vague; /* a percentage or a time, which a count of steps is better than */
    bool is_table, is_bar;
};

struct counters {
    struct counter *all;
    size_t count;
};

/* "accuracy 45%" may rise too, so a share of a total needs a word of progress, or none at all. */
static bool tells_progress(const struct line_tree *tree, const struct place *place,
                           struct label label)
{
    const struct trend *trend = &place->trend;

    if (!trend->always_has_total || trend->has_fraction || trend->rises < 3)
        return false;
    /* Much before it that is no word, such as the dots of pytest, is a line like any other. */
    if (!label.word.length && text_trim(text_of(place->words)).length > LONGEST_OPENING)
        return false;
    if (!label.word.length)
        return place->parent == NO_PLACE || trend->reaches_total ||
               label_counts_rounds(label_before(text_of(tree->places[place->parent].words)).word);
    return text_among(label.word, "progress|processed|processing|done|complete|completed|finished|"
                                  "file|task|job|item|chunk|sample|case|test|run");
}

/* A line that tells no result announces its round, and so does the first of many with its number.
 */
static enum rule_role role_of_round(const struct place *place)
{
    const struct trend *trend = &place->trend;

    return 2 * place->results <= trend->rises || trend->repeats > 2 * trend->rises ? RULE_STEP_BEGIN
                                                                                   : RULE_STEP;
}

/* Returns a new pattern, whose capture of the word names the steps. */
static char *time_pattern(const struct line_tree *tree, int number, struct text word)
{
    AUTO_FREE char *plain = line_tree_pattern(tree, number, NULL);
    const char *at = strrchr(plain, '=');

    while (at > plain && strncmp(at, word.at, word.length) != 0)
        at--;
    return memory_format("%.*s(%.*s)%s", (int)(at - plain), plain, (int)word.length, at,
                         at + word.length);
}

/* Returns a counter with no pattern if the place is none. */
static struct counter counter_of_place(const struct line_tree *tree, int number)
{
    const struct place *place = &tree->places[number];
    struct counter counter = {&place->trend, .role = RULE_STEP, .is_vague = place->is_percent};
    struct label label = label_before(text_of(place->words));
    AUTO_FREE char **captures = memory_new((size_t)number + 1, sizeof *captures);
    AUTO_FREE char *name = NULL;

    if (place->bar) {
        counter.is_bar = true;
        counter.is_vague = strstr(place->bar->pattern, "percent_count");
        counter.is_round = place->is_interrupted || label_counts_rounds(label.word);
    } else if (label_counts_steps(label.word) && !place->trend.has_fraction && !place->is_percent) {
        counter.is_round = label_counts_rounds(label.word);
        counter.role = counter.is_round ? role_of_round(place) : RULE_STEP;
        name = output_survey_group_name(label.word, "_count");
    } else if (tells_progress(tree, place, label)) {
        name = memory_format(place->is_percent ? "percent_count" : "item_count");
    } else if (label_is_time(label.phrase) && label.separator == '=') {
        counter.is_vague = true;
        counter.role = place->ends_line ? RULE_STEP_BEGIN : RULE_STEP;
        counter.pattern = time_pattern(tree, number, label.word);
        return counter;
    } else {
        return counter;
    }
    captures[number] = name;
    counter.pattern = line_tree_pattern(tree, number, captures);
    if (name && !place->is_percent && place->trend.always_has_total)
        memory_append(&counter.pattern, "", " ?(?:/|of )");
    if (name && place->is_percent)
        memory_append(&counter.pattern, "", " ?%%");
    return counter;
}

static struct counter counter_of_table(const struct number_table *table, size_t width)
{
    AUTO_FREE char *name = output_survey_group_name(text_of(*table->names), "_count");
    bool is_time = label_is_time(text_of(*table->names));

    return (struct counter){
        table->trends, .role = RULE_STEP,
        .pattern = number_table_pattern(width, (char *[MOST_TABLE_COLUMNS]){is_time ? NULL : name}),
        .is_vague = is_time, .is_table = true};
}

static void add_counter(struct counters *counters, struct counter counter, enum stream stream)
{
    counter.stream = stream;
    if (counter.pattern)
        *APPEND(counters->all, counters->count) = counter;
}

/* "Epoch 1/3", in a job that has come no further. */
static bool is_first_round(const struct place *place)
{
    const struct trend *trend = &place->trend;

    return trend->count && trend->always_has_total && !trend_varies(trend) && trend->first <= 1 &&
           trend->total > 1 && !place->bar &&
           label_counts_rounds(label_before(text_of(place->words)).word);
}

static void list_counters(struct counters *counters, const struct stream_survey *own,
                          enum stream stream)
{
    for (size_t i = 0; i < own->tree.count; i++)
        if (trend_advances(&own->tree.places[i].trend) || is_first_round(&own->tree.places[i]))
            add_counter(counters, counter_of_place(&own->tree, (int)i), stream);
    for (size_t width = 2; width <= MOST_TABLE_COLUMNS; width++)
        if (output_survey_is_of_steps(&own->tables.by_width[width]))
            add_counter(counters, counter_of_table(&own->tables.by_width[width], width), stream);
    if (trend_advances(&own->percentages) && own->percentages.rises >= FEWEST_PERCENTAGES)
        add_counter(
            counters,
            (struct counter){&own->percentages, .role = RULE_STEP,
                             .pattern = memory_format("\\[ *(?<percent_count>\\d+)%%\\]\\s*$"),
                             .is_vague = true},
            stream);
}

/* A buffer holds all lines of its stream, also those that come too seldom to show it. */
static void drop_unusable(struct output_survey *survey, struct counters *counters, int64_t duration)
{
    long held[STREAMS] = {0}, rises[STREAMS] = {0};
    size_t kept = 0;

    FOR_EACH (counter, counters->all, counters->count) {
        held[counter->stream] += counter->trend->held;
        rises[counter->stream] += counter->trend->rises;
    }
    FOR_EACH (counter, counters->all, counters->count) {
        bool is_held = held[counter->stream] && 2 * held[counter->stream] >= rises[counter->stream];

        survey->is_held |=
            is_held && counter->stream == OF_STDOUT && !counter->is_vague && counter->trend->rises;
        if (is_held ||
            (counter->trend->rises && (double)counter->trend->span < least_span * (double)duration))
            free(counter->pattern);
        else
            counters->all[kept++] = *counter;
    }
    counters->count = kept;
}

/* A bar is drawn by the clock, so a line for each step is better, even if it lacks the first. */
static double weight_of(const struct counter *counter)
{
    return (double)counter->trend->rises * (counter->is_bar ? 0.9 : 1);
}

static bool is_finer(const struct counter *counter, const struct counter *other)
{
    if (counter->is_vague != other->is_vague)
        return other->is_vague;
    return weight_of(counter) > weight_of(other);
}

/* The finest of those that run for much of the time that any does. */
static const struct counter *choose_steps(const struct counters *counters)
{
    const struct counter *best = NULL;
    int64_t longest = 0;

    FOR_EACH (counter, counters->all, counters->count)
        longest = counter->trend->span > longest ? counter->trend->span : longest;
    FOR_EACH (counter, counters->all, counters->count)
        if (counter->trend->rises && 3 * counter->trend->span >= longest &&
            (!best || is_finer(counter, best)))
            best = counter;
    return best;
}

static const struct counter *choose_rounds(const struct counters *counters,
                                           const struct counter *steps)
{
    const struct counter *best = NULL;

    FOR_EACH (counter, counters->all, counters->count)
        if (counter->is_round && 2 * counter->trend->rises <= steps->trend->rises &&
            (!best || counter->trend->always_has_total > best->trend->always_has_total))
            best = counter;
    return best;
}

/* Returns a new pattern that captures a bar's description, or NULL if it has none. */
static char *phase_pattern(const struct line_tree *tree, const struct place *bar)
{
    const struct place *first = bar;
    struct text words = text_trim(text_of(bar->words));
    bool keeps_numbers = bar->starts <= MOST_NUMBERED;
    char *pattern = memory_format("^(");

    for (; first->parent != NO_PLACE; first = &tree->places[first->parent])
        keeps_numbers &= tree->places[first->parent].trend.rises < bar->starts &&
                         !tree->places[first->parent].trend.falls;
    struct text name = text_trim(text_of(first->words));

    words.length -= text_ends(words, ":");
    while (name.length && !is_letter(text_end(name)[-1]) && first != bar)
        name.length--;
    if (!name.length || text_is(name, ":")) {
        free(pattern);
        return NULL;
    }
    if (first != bar && keeps_numbers) {
        AUTO_FREE char *start = line_tree_pattern(tree, bar->parent, NULL);

        memory_append(&pattern, "", "%s", start + 1);
    }
    line_tree_quote(first == bar || keeps_numbers ? words : name, &pattern);
    memory_append(&pattern, "",
                  first == bar || keeps_numbers ? "):? +\\d\\d?%%\\|" : ")\\W.* \\d\\d?%%\\|");
    return pattern;
}

/* tqdm's bars are phases if they have descriptions, and come one after the other. */
static void add_phases(struct output_survey *survey, const struct line_tree *tree)
{
    size_t count = 0, before = survey->rule_count;
    bool is_wiped = false, is_interrupted = false;

    FOR_EACH (bar, tree->places, tree->count) {
        count += bar->bar != NULL;
        if (bar->bar && (bar->trend.falls || !strstr(bar->bar->pattern, "%")))
            return;
        is_interrupted |= bar->is_interrupted;
        is_wiped |= bar->bar && bar->completions < bar->starts;
    }
    if (count > MOST_PHASE_BARS || (is_interrupted && (is_wiped || count > 1)))
        return;
    FOR_EACH (bar, tree->places, tree->count) {
        char *pattern = bar->bar ? phase_pattern(tree, bar) : NULL;

        if (pattern)
            output_survey_add_rule(survey, RULE_PHASE, pattern);
    }
    if (survey->rule_count > before)
        output_survey_add_rule(survey, RULE_UNTIL,
                               memory_format(is_wiped ? "100%%\\||^ +$" : "100%%\\|"));
}

/* Steps of one name are added up, and all of tqdm's bars count iterations. */
static void name_rounds_apart(char *pattern)
{
    char *name = strstr(pattern, "iteration_count");

    if (name)
        memmove(mempcpy(name, "round", strlen("round")), name + strlen("iteration"),
                strlen(name + strlen("iteration")) + 1);
}

void output_survey_find_marks(struct output_survey *survey, struct period run)
{
    struct counters counters = {0};

    for (enum stream stream = 0; stream < STREAMS; stream++)
        list_counters(&counters, &survey->streams[stream], stream);
    survey->has_counter = counters.count;
    drop_unusable(survey, &counters, (survey->cut_at ? survey->cut_at : run.end) - run.start);
    const struct counter *steps = choose_steps(&counters);
    const struct counter *rounds = steps ? choose_rounds(&counters, steps) : NULL;

    survey->is_held &= !steps;
    if (rounds)
        name_rounds_apart(rounds->pattern);
    for (enum stream stream = 0; stream < STREAMS && steps; stream++)
        add_phases(survey, &survey->streams[stream].tree);
    FOR_EACH (counter, counters.all, counters.count) {
        /* A program may print a table with other columns for each part of its work. */
        if (counter == steps || counter == rounds ||
            (counter->is_table && steps && steps->is_table))
            output_survey_add_rule(survey, counter->role, counter->pattern);
        else
            free(counter->pattern);
    }
    free(counters.all);
}
