/* A look at a program's output, from which come the patterns that a user would have given for its
 * phases, steps and metrics. telemetry-output(7) has the rules. */
#pragma once

#include "base/period.h"
#include "marks/line_tree.h"
#include "marks/mark_rules.h"
#include "marks/number_tables.h"

/* All zeros is empty. */
struct output_survey {
    struct stream_survey {
        struct line_tree tree;
        struct number_tables tables;
        struct trend percentages; /* that end lines of any words, as pytest's do */

    } streams[STREAMS];
    int64_t cut_at; /* when a stream had more lines than are looked at, or 0 */

    /* What was found. The patterns belong to the survey. */
    struct mark_rule *rules;
    size_t rule_count;
    bool has_counter;
    bool is_held; /* steps were seen, but came from a buffer */
};

/* Reads the first lines of an open log of stamped output. */
void output_survey_read(struct output_survey *survey, enum stream stream, struct input *input,
                        struct timeline_settings time);

/* Adds the rules of phases and steps, for a run that took that time. */
void output_survey_find_marks(struct output_survey *survey, struct period run);

/* After that, adds the rules of metrics. */
void output_survey_find_metrics(struct output_survey *survey);

/* For those two. It takes over the pattern. */
void output_survey_add_rule(struct output_survey *survey, enum rule_role role, char *pattern);

/* Whether the first column of a table counts steps or tells their time. */
bool output_survey_is_of_steps(const struct number_table *table);

/* Returns words as the name of a pattern's group, in a new string. */
char *output_survey_group_name(struct text words, const char *suffix);

void output_survey_free(struct output_survey *survey);
