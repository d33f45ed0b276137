#include "marks/mark_finder.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/report.h"
#include "marks/mark_names.h"
#include "marks/mark_numbering.h"
#include "marks/stamped_lines.h"
#include "series/columns.h"
#include "series/writer.h"

static const char *const options[RULE_ROLES] = {"--step", "--until", "--phase"};

/* A line of output. Their numbers start at 1, and leave out blank ones. */
struct place {
    long line;
    int64_t time;
};

/* A name, and the same as a series holds it. */
struct label {
    struct mark_name name;
    struct text escaped;
};

struct rule {
    struct mark_rule given;
    struct pattern *pattern;
    bool matched;
    struct place last; /* of a step: the line that ended the one before, within this stretch */
    struct label label;
};

enum phase_kind {
    PHASE_NONE,
    PHASE_ANNOUNCED,  /* by a line of its own */
    PHASE_WITH_STEPS, /* announced, and steps began right there */
    PHASE_OF_STEPS,   /* it is made of steps, and ends with the last */
};

struct phase {
    enum phase_kind kind;
    int64_t start;
    struct place last; /* its latest line: one that announces it, or a step that it is made of */
    struct label label;
};

struct mark_finder {
    struct mark_settings settings;
    struct rule *rules;
    size_t rule_count;
    struct stamped_lines lines;
    struct place now, before;
    struct phase phase;
    struct numbering numbering;
    bool refused;
    struct output output;
    struct series_writer series;
};

struct mark_finder *mark_finder_open(const struct mark_settings *settings, int descriptor)
{
    struct mark_finder *finder = memory_new(1, sizeof *finder);

    finder->settings = *settings;
    finder->lines.timeline.settings = settings->time;
    finder->now.time = settings->start;
    for (enum rule_role role = 0; role < RULE_ROLES; role++)
        for (size_t i = 0; i < settings->rule_count; i++)
            if (settings->rules[i].role == role)
                *APPEND(finder->rules, finder->rule_count) = (struct rule){
                    .given = settings->rules[i],
                    .pattern = pattern_compile(options[role], settings->rules[i].pattern)};
    numbering_open(&finder->numbering, settings->numbering);
    output_open(finder->series.output = &finder->output, descriptor);
    series_start(&finder->series, "\tsource\tduration_s\tname");
    return finder;
}

static bool has_name(const struct label *label, const struct mark_name *name)
{
    return padded_equal(mark_name_text(&label->name), mark_name_text(name));
}

static void set_name(struct label *label, const struct mark_name *name)
{
    if (has_name(label, name))
        return;
    free((char *)label->escaped.at);
    *label = (struct label){*name, text_of(column_escape(mark_name_text(name)))};
}

static void write_mark(struct mark_finder *finder, const char *source, int64_t start, int64_t end,
                       const struct label *label)
{
    struct moment time = {0};

    if (start == MARK_NO_TIME)
        return;
    moment_set_exactly(&time, start, finder->lines.timeline.now.digits);
    char *to = series_begin_row(&finder->series, &time, label->escaped.length);

    *to++ = '\t';
    to =
        series_put_rounded(stpcpy(to, source), end > start ? (double)(end - start) / MICROS : 0, 6);
    if (finder->settings.numbering)
        to += sprintf(to, "\t%s %zu", source,
                      numbering_of(&finder->numbering, *source == 's', label->escaped));
    else
        to = series_put_text(to, label->escaped);
    series_end_row(&finder->series, to);
}

static void end_phase(struct mark_finder *finder, int64_t time)
{
    struct phase *phase = &finder->phase;

    if (phase->kind)
        write_mark(finder, "phase", phase->start,
                   phase->kind == PHASE_OF_STEPS ? phase->last.time : time, &phase->label);
    phase->kind = PHASE_NONE;
}

static void begin_phase(struct mark_finder *finder, enum phase_kind kind, int64_t time,
                        const struct mark_name *name)
{
    end_phase(finder, time);
    finder->phase.kind = kind;
    finder->phase.start = time;
    set_name(&finder->phase.label, name);
}

/* Steps do not reach across the current line, unless it is one of theirs. */
static void end_stretches(struct mark_finder *finder)
{
    for (struct rule *rule = finder->rules; rule < finder->rules + finder->rule_count; rule++)
        if (rule->last.line != finder->now.line)
            rule->last.line = 0;
}

static void take_phase(struct mark_finder *finder, const struct rule *rule)
{
    struct phase *phase = &finder->phase;
    struct mark_name name;

    mark_name_phase(&name, rule->pattern);
    if (!phase->kind || !has_name(&phase->label, &name)) {
        begin_phase(finder, PHASE_ANNOUNCED, finder->now.time, &name);
        end_stretches(finder);
    } else if (phase->kind == PHASE_OF_STEPS) {
        phase->kind = PHASE_WITH_STEPS;
    }
    phase->last = finder->now;
}

/* Puts a step into the current phase, or into one of its own. */
static void place_step(struct mark_finder *finder, struct place begin, const struct mark_name *name)
{
    struct phase *phase = &finder->phase;

    if (phase->kind == PHASE_ANNOUNCED && begin.line <= phase->last.line)
        phase->kind = PHASE_WITH_STEPS;
    if (phase->kind == PHASE_WITH_STEPS)
        return;
    bool follows_steps = phase->kind == PHASE_OF_STEPS;

    if (!follows_steps || !has_name(&phase->label, name))
        begin_phase(finder, PHASE_OF_STEPS,
                    follows_steps && phase->last.time > begin.time ? phase->last.time : begin.time,
                    name);
    phase->last = finder->now;
}

static void take_step(struct mark_finder *finder, struct rule *rule)
{
    struct place begin = rule->last.line ? rule->last : finder->before;
    struct mark_name name;

    /* The redraws of a progress bar within one line have but one time. */
    if (rule->last.line == finder->now.line || !finder->lines.timeline.started)
        return;
    rule->last = finder->now;
    if (begin.time == MARK_NO_TIME)
        return;
    mark_name_step(&name, rule->pattern);
    set_name(&rule->label, &name);
    place_step(finder, begin, &name);
    write_mark(finder, "step", begin.time, finder->now.time, &rule->label);
}

static void apply_rules(struct mark_finder *finder, struct text text)
{
    bool announced = false;

    for (struct rule *rule = finder->rules; rule < finder->rules + finder->rule_count; rule++) {
        if (!pattern_match(rule->pattern, text))
            continue;
        rule->matched = true;
        if (rule->given.role == RULE_STEP) {
            take_step(finder, rule);
        } else if (rule->given.role == RULE_UNTIL) {
            end_phase(finder, finder->now.time);
            end_stretches(finder);
        } else if (!announced) {
            take_phase(finder, rule);
            announced = true;
        }
    }
}

/* Processes that share a log are a little out of order; a long step back begins another run. */
static int64_t time_of_line(struct mark_finder *finder)
{
    const struct timeline *timeline = &finder->lines.timeline;
    int64_t last = finder->now.time;

    if (!timeline->started)
        return last;
    int64_t time = moment_micros(&timeline->now);

    if (finder->phase.start == MARK_NO_TIME)
        finder->phase.start = time;
    if (time >= last)
        return time;
    if (last - time <= (int64_t)MINUTE * MICROS)
        return last;
    end_phase(finder, last);
    finder->now = (struct place){finder->now.line + 1, MARK_NO_TIME};
    end_stretches(finder);
    return time;
}

static void take_text(struct mark_finder *finder, struct text text)
{
    if (finder->lines.begins_line) {
        int64_t time = time_of_line(finder);

        finder->before = finder->now;
        finder->now = (struct place){finder->now.line + 1, time};
        finder->lines.begins_line = false;
    }
    apply_rules(finder, text);
}

static long count_stamps(const struct stamped_lines *lines)
{
    return lines->counts[STAMP_EPOCH] + lines->counts[STAMP_DATED] +
           lines->counts[STAMP_TIME_OF_DAY];
}

bool mark_finder_read(struct mark_finder *finder, struct input *input)
{
    long lines = finder->now.line, stamps = count_stamps(&finder->lines);

    input->tied = &finder->output;
    timeline_restart(&finder->lines.timeline, input);
    for (struct text line; stamped_lines_next(&finder->lines, &line);)
        if (text_trim_start(line).length)
            take_text(finder, line);
    if (finder->now.line > lines &&
        (count_stamps(&finder->lines) == stamps || !finder->lines.timeline.started))
        input_fail(input, "no line starts with a time, so there is none to give to marks; "
                          "a recorded run has stamped output, and ts(1) stamps any other");
    finder->refused |= input->failed;
    input_close(input);
    return !input->failed;
}

bool mark_finder_close(struct mark_finder *finder)
{
    if (finder->lines.timeline.started)
        end_phase(finder, finder->settings.end != MARK_NO_TIME
                              ? finder->settings.end
                              : moment_micros(&finder->lines.timeline.now));
    for (struct rule *rule = finder->rules; rule < finder->rules + finder->rule_count; rule++) {
        if (!rule->matched && !finder->refused)
            report("%s '%s' matches no line", options[rule->given.role], rule->given.pattern);
        pattern_free(rule->pattern);
        free((char *)rule->label.escaped.at);
    }
    bool written = output_finish(&finder->output);

    free((char *)finder->phase.label.escaped.at);
    free(finder->rules);
    bool listed = numbering_close(&finder->numbering);
    free(finder);
    return written && listed;
}
