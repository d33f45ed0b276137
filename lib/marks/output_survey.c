#include "marks/output_survey.h"

#include "base/memory.h"
#include "marks/stamped_lines.h"

/* Of each stream. What a program has not printed by then, it hardly prints for each step. */
constexpr int MOST_LINES = 100000;
constexpr int LONGEST_LINE = 1000;
constexpr int LONGEST_GROUP_NAME = 32; /* in PCRE2 before 10.44 */

static void take_percentage(struct trend *trend, struct text line, int64_t time)
{
    struct line_number number;

    line = text_trim(line);
    const char *bracket = text_ends(line, "%]") ? memrchr(line.at, '[', line.length) : NULL;
    struct text rest = bracket ? text_trim_start(text_between(bracket + 1, text_end(line))) : line;

    if (bracket && line_number_take(&rest, &number) && text_is(rest, "%]"))
        trend_add(trend, number, 100, time);
}

void output_survey_read(struct output_survey *survey, enum stream stream, struct input *input,
                        struct timeline_settings time)
{
    struct stream_survey *own = &survey->streams[stream];
    struct stamped_lines lines = {.timeline.settings = time};
    struct text line;

    timeline_restart(&lines.timeline, input);
    for (int count = 0; count < MOST_LINES && stamped_lines_next(&lines, &line); count++) {
        if (!lines.timeline.started || line.length > LONGEST_LINE)
            continue;
        int64_t now = moment_micros(&lines.timeline.now);

        line_tree_add(&own->tree, line, now);
        number_tables_add(&own->tables, line, now);
        take_percentage(&own->percentages, line, now);
        if (count == MOST_LINES - 1)
            survey->cut_at = now;
    }
}

void output_survey_add_rule(struct output_survey *survey, enum rule_role role, char *pattern)
{
    FOR_EACH (rule, survey->rules, survey->rule_count) {
        if (rule->role == role && strcmp(rule->pattern, pattern) == 0) {
            free(pattern);
            return;
        }
    }
    *APPEND(survey->rules, survey->rule_count) = (struct mark_rule){role, pattern};
}

bool output_survey_is_of_steps(const struct number_table *table)
{
    if (!*table->names || table->first_name_varies || !trend_advances(table->trends))
        return false;
    struct text name = text_of(*table->names);

    return label_is_time(name) || (label_counts_steps(name) && !table->trends->has_fraction);
}

char *output_survey_group_name(struct text words, const char *suffix)
{
    char name[LONGEST_GROUP_NAME + 1];
    size_t length = 0;

    for (size_t i = 0; i < words.length && length + strlen(suffix) < LONGEST_GROUP_NAME; i++)
        if (is_letter(words.at[i]) || (length && is_digit(words.at[i])))
            name[length++] = words.at[i];
        else if (length && name[length - 1] != '_')
            name[length++] = '_';
    length -= length && name[length - 1] == '_';
    return memory_format("%.*s%s", (int)length, name, suffix);
}

void output_survey_free(struct output_survey *survey)
{
    for (int i = 0; i < STREAMS; i++) {
        line_tree_free(&survey->streams[i].tree);
        number_tables_free(&survey->streams[i].tables);
    }
    FOR_EACH (rule, survey->rules, survey->rule_count)
        free((char *)rule->pattern);
    free(survey->rules);
}
