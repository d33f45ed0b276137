/* Chooses the metrics among all numbers in a program's output, and names them. */
#include "base/memory.h"
#include "marks/output_survey.h"

constexpr int MOST_METRICS = 48;

/* A name that has one of these words in it is that of a result, however seldom it is printed. */
static const char result_words[] =
    "loss|acc|accuracy|residual|score|auc|f1|rmse|mse|mae|perplexity|ppl|reward|bleu|gflops";

/* These number things, and measure nothing. */
static const char naming_words[] = "pid|id|uid|gid|rank|seed|port|line|job|jobid|gpu|cpu|device|"
                                   "worker|thread|node|atom|cell|index|idx|i|n|status|code|version";

/* What a name may be without any sign between it and its number. */
static const char plain_words[] = "lr|error|energy|norm|dt|time";

struct metric {
    const struct line_tree *tree;
    int place;
    char *name;
    bool is_in_bar;
};

struct metrics {
    struct metric *all;
    size_t count;
};

/* Returns a new string, with blanks for all but letters and digits. */
static char *only_words(const char *text)
{
    char *words = text_copy(text_of(text));

    for (char *at = words; *at; at++)
        if (!is_letter(*at) && !is_digit(*at))
            *at = ' ';
    return words;
}

static bool has_word(struct text name, const char *list)
{
    AUTO_FREE char *plain = output_survey_group_name(name, "");

    for (struct text rest = text_of(plain), word; text_split(&rest, '_', &word);)
        if (text_among(word, list))
            return true;
    return false;
}

static bool is_counter(const struct place *place)
{
    return place->bar || (trend_advances(&place->trend) &&
                          label_counts_steps(label_before(text_of(place->words)).word));
}

static bool has_ancestor(const struct line_tree *tree, const struct place *place,
                         bool (*is_wanted)(const struct place *))
{
    while (place->parent != NO_PLACE)
        if (is_wanted(place = &tree->places[place->parent]))
            return true;
    return false;
}

static bool is_bar(const struct place *place)
{
    return place->bar;
}

static bool is_metric(const struct output_survey *survey, const struct line_tree *tree,
                      const struct place *place, struct label label)
{
    const struct trend *trend = &place->trend;

    if (!label.word.length || place->bar || !trend->count || trend->has_other ||
        place->unit_varies || label_counts_steps(label.word) ||
        text_among(label.word, naming_words) ||
        (label_is_time(label.phrase) && trend_advances(trend)))
        return false;
    if (trend->has_fraction && has_word(label.word, result_words))
        return true;
    bool follows_counter = has_ancestor(tree, place, is_counter);
    bool is_named =
        label.separator != ' ' || (follows_counter && has_word(label.word, plain_words));

    if (trend->count < 3 || !is_named)
        return false;
    if (!trend->has_fraction)
        return follows_counter && label.separator == '=' && trend_varies(trend);
    return follows_counter ||
           (trend_varies(trend) && (label.separator == '=' || survey->has_counter));
}

/* Whether a word stands in a line before one of its places. */
static bool line_has_word(const struct metric *metric, struct text word)
{
    for (int at = metric->place; at != NO_PLACE; at = metric->tree->places[at].parent) {
        AUTO_FREE char *plain = only_words(metric->tree->places[at].words);

        for (struct text rest = text_of(plain), other; (other = text_word(&rest)).length;)
            if (text_equal(word, other))
                return true;
    }
    return false;
}

static long count_of(const struct metric *metric)
{
    return metric->tree->places[metric->place].trend.count;
}

/* A bar often shows again what the program prints for each step. */
static bool echoes(const struct metric *bar, const struct metric *line)
{
    return bar->is_in_bar && !line->is_in_bar && strcmp(bar->name, line->name) == 0 &&
           2 * count_of(line) >= count_of(bar);
}

static bool are_rivals(const struct metric *a, const struct metric *b)
{
    return a != b && strcmp(a->name, b->name) == 0 && !echoes(a, b) && !echoes(b, a);
}

/* Returns, as a new string, the last word of a metric's line that no rival's line has; or NULL. */
static char *own_word(const struct metrics *metrics, const struct metric *metric)
{
    for (int at = metric->place; at != NO_PLACE; at = metric->tree->places[at].parent) {
        AUTO_FREE char *plain = only_words(metric->tree->places[at].words);

        for (struct text rest = text_of(plain), word; (word = text_last_word(&rest)).length;) {
            bool is_own = is_letter(*word.at);

            FOR_EACH (other, metrics->all, metrics->count)
                is_own = is_own && !(are_rivals(metric, other) && line_has_word(other, word));
            if (is_own)
                return text_copy(word);
        }
    }
    return NULL;
}

static bool has_rival(const struct metrics *metrics, const struct metric *metric)
{
    FOR_EACH (other, metrics->all, metrics->count)
        if (are_rivals(metric, other))
            return true;
    return false;
}

/* On another stream, the echo may have the times that a buffer has taken from the lines. */
static bool is_needless_echo(const struct metrics *metrics, const struct metric *metric)
{
    FOR_EACH (other, metrics->all, metrics->count)
        if (other->tree == metric->tree && echoes(metric, other))
            return true;
    return false;
}

/* The loss of training is not that of validation. Those that no word tells apart get no name. */
static void tell_apart(struct metrics *metrics)
{
    AUTO_FREE char **names = memory_new(metrics->count + 1, sizeof *names);
    AUTO_FREE bool *is_dropped = memory_new(metrics->count + 1, sizeof *is_dropped);

    for (size_t i = 0; i < metrics->count; i++) {
        const struct metric *metric = &metrics->all[i];
        AUTO_FREE char *words = has_rival(metrics, metric) ? own_word(metrics, metric) : NULL;

        memory_append(&words, " ", "%s", metric->name);
        names[i] = output_survey_group_name(text_of(words), "");
    }
    for (size_t i = 0; i < metrics->count; i++) {
        free(metrics->all[i].name);
        metrics->all[i].name = names[i];
    }
    for (size_t i = 0; i < metrics->count; i++)
        is_dropped[i] =
            has_rival(metrics, &metrics->all[i]) || is_needless_echo(metrics, &metrics->all[i]);
    for (size_t i = 0; i < metrics->count; i++)
        if (is_dropped[i])
            metrics->all[i].place = NO_PLACE;
}

/* Metrics that always come in one line share a pattern, which ends at the last of them. */
static void add_rules(struct output_survey *survey, const struct metrics *metrics,
                      const struct line_tree *tree)
{
    AUTO_FREE char **names = memory_new(tree->count + 1, sizeof *names);
    AUTO_FREE char **patterns = memory_new(tree->count + 1, sizeof *patterns);

    FOR_EACH (metric, metrics->all, metrics->count)
        if (metric->tree == tree && metric->place != NO_PLACE)
            names[metric->place] = metric->name;
    for (int last = (int)tree->count; last-- > 0;) {
        if (!names[last])
            continue;
        AUTO_FREE char **captures = memory_new((size_t)last + 1, sizeof *captures);
        int first = last;

        for (int at = last;
             at != NO_PLACE && tree->places[at].trend.count == tree->places[last].trend.count;
             at = tree->places[at].parent) {
            first = names[at] ? at : first;
            captures[at] = names[at];
            names[at] = NULL;
        }
        patterns[first] = line_tree_pattern(tree, last, captures);
    }
    for (size_t i = 0; i < tree->count; i++)
        if (patterns[i])
            output_survey_add_rule(survey, RULE_METRIC, patterns[i]);
}

static void add_table(struct output_survey *survey, const struct number_table *table, size_t width)
{
    char *names[MOST_TABLE_COLUMNS] = {0};
    struct names taken = {0};

    for (size_t i = 1; i < width; i++) {
        size_t before = taken.count;

        names[i] = output_survey_group_name(text_of(table->names[i]), "");
        if (!trend_varies(&table->trends[i]) || names_number_of_string(&taken, names[i]) < before) {
            free(names[i]);
            names[i] = NULL;
        }
    }
    if (taken.count)
        output_survey_add_rule(survey, RULE_METRIC, number_table_pattern(width, names));
    for (size_t i = 1; i < width; i++)
        free(names[i]);
    names_free(&taken);
}

/* Returns a new string. "max" says nothing without the word that its line starts with. */
static char *name_of(const struct line_tree *tree, const struct place *place, struct label label)
{
    const struct place *first = place;

    while (first->parent != NO_PLACE)
        first = &tree->places[first->parent];
    AUTO_FREE char *words = only_words(first->words);
    struct text rest = text_of(words), word = text_word(&rest);
    bool needs_word =
        first != place && text_among(label.phrase, "max|min|mean|average|avg|sum|total");
    AUTO_FREE char *name = memory_format("%.*s %.*s", needs_word ? (int)word.length : 0, word.at,
                                         (int)label.phrase.length, label.phrase.at);

    return output_survey_group_name(text_of(name), "");
}

static void list_metrics(struct metrics *metrics, const struct output_survey *survey,
                         const struct line_tree *tree)
{
    FOR_EACH (place, tree->places, tree->count) {
        struct label label = label_before(text_of(place->words));

        if (is_metric(survey, tree, place, label))
            *APPEND(metrics->all, metrics->count) =
                (struct metric){tree, (int)(place - tree->places), name_of(tree, place, label),
                                has_ancestor(tree, place, is_bar)};
    }
}

void output_survey_find_metrics(struct output_survey *survey)
{
    struct metrics metrics = {0};

    FOR_EACH (stream, &*survey->streams, STREAMS) {
        for (size_t width = 2; width <= MOST_TABLE_COLUMNS; width++) {
            const struct number_table *table = &stream->tables.by_width[width];

            if (output_survey_is_of_steps(table) && !table->is_ambiguous)
                add_table(survey, table, width);
        }
        list_metrics(&metrics, survey, &stream->tree);
    }
    /* So many come of lines that differ in a name, such as that of a file. */
    if (metrics.count <= MOST_METRICS) {
        tell_apart(&metrics);
        FOR_EACH (stream, &*survey->streams, STREAMS)
            add_rules(survey, &metrics, &stream->tree);
    }
    FOR_EACH (metric, metrics.all, metrics.count)
        free(metric->name);
    free(metrics.all);
}
