#include "runs/output_rules.h"

#include "base/memory.h"
#include "base/shell_words.h"
#include "marks/output_survey.h"

static void add_rule(struct operand *run, struct output_rules *rules, enum rule_role role,
                     struct text pattern)
{
    AUTO_FREE char *copy = text_copy(pattern);

    *APPEND(rules->all, rules->count) = (struct mark_rule){role, operand_keep(run, copy)};
}

/* RUNINFO has the patterns that were given when recording, one on a line. */
static struct output_rules given_rules(struct operand *run, bool of_metrics)
{
    static const char *const fields[RULE_ROLES] = {"step", "step_begin", "until", "phase",
                                                   "metric"};
    struct output_rules rules = {0};

    FOR_EACH (rule, run->options.rules, run->options.rule_count)
        if ((rule->role == RULE_METRIC) == of_metrics)
            add_rule(run, &rules, rule->role, text_of(rule->pattern));
    if (rules.count)
        return rules;
    for (enum rule_role role = 0; role < RULE_ROLES; role++) {
        const char *lines = facts_text(&run->facts, fields[role]);

        for (struct text rest = lines ? text_of(lines) : (struct text){0}, line;
             (role == RULE_METRIC) == of_metrics && text_split(&rest, '\n', &line);)
            if (line.length)
                add_rule(run, &rules, role, line);
    }
    return rules;
}

/* What is wrong with a log is said when it is read for its marks. */
static void survey_stream(struct output_survey *survey, enum stream stream, const char *path,
                          struct timeline_settings time)
{
    AUTO_FREE char *notes = NULL;
    struct input input;

    if (!path || !input_open_noted(&input, path, &notes))
        return;
    output_survey_read(survey, stream, &input, time);
    input_close(&input);
}

static void adopt_found(struct operand *run, const struct output_survey *survey,
                        struct output_rules *marks, struct output_rules *metrics)
{
    AUTO_FREE char *options = NULL, *what = NULL;
    bool has_phases = false;

    FOR_EACH (rule, survey->rules, survey->rule_count) {
        struct output_rules *rules = rule->role == RULE_METRIC ? metrics : marks;

        if (!rules->is_found)
            continue;
        AUTO_FREE char *option = shell_quote(
            (char *[]){(char *)mark_rule_options[rule->role], (char *)rule->pattern, NULL});

        add_rule(run, rules, rule->role, text_of(rule->pattern));
        memory_append(&options, "\n", "%s", option);
        has_phases |= rule->role == RULE_PHASE;
    }
    bool has_metrics = metrics->is_found && metrics->count;

    if (marks->is_found && marks->count)
        memory_append(&what, "",
                      !has_phases   ? "steps"
                      : has_metrics ? "phases, steps"
                                    : "phases and steps");
    if (has_metrics)
        memory_append(&what, " and ", "metrics");
    facts_set(&run->facts, "found", what);
    facts_set(&run->facts, "found_options", options);
}

void output_rules_choose(struct operand *run, struct timeline_settings time,
                         struct output_rules *marks, struct output_rules *metrics)
{
    struct facts *facts = &run->facts;
    double start = facts_number(facts, "start"), seconds = facts_latest(facts) - start;
    AUTO_FREE struct output_survey *survey = memory_new(1, sizeof *survey);

    *marks = given_rules(run, false);
    *metrics = given_rules(run, true);
    marks->is_found = !marks->count;
    metrics->is_found = !metrics->count && !run->options.numbering;
    if (!(seconds > 0) || !(marks->is_found || metrics->is_found))
        return;
    survey_stream(survey, OF_STDOUT, run->output, time);
    survey_stream(survey, OF_STDERR, run->errors, time);
    output_survey_find_marks(
        survey, (struct period){llround(start * MICROS), llround((start + seconds) * MICROS)});
    output_survey_find_metrics(survey);
    adopt_found(run, survey, marks, metrics);
    if (marks->is_found && survey->is_held && seconds > 1 && !facts_is(facts, "flush", "yes"))
        facts_set(
            facts, "found_note",
            "The output counts steps, but came from a buffer; to time them, record with --flush");
    output_survey_free(survey);
}
