#include "marks/mark_finder.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/message.h"
#include "marks/mark_numbering.h"
#include "marks/matches.h"
#include "series/columns.h"
#include "series/writer.h"

/* A line of output. Their numbers start at 1, and tell which follow each other. */
struct place {
    long line;
    int64_t time;
    int64_t blur; /* the resolution of the program's own stamp, where that is the time */
};

/* A name, and the same as a series holds it. */
struct label {
    struct mark_name name;
    struct text escaped;
};

struct rule {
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
    int64_t start, blur;
    struct place last; /* its latest line: one that announces it, or a step that it is made of */
    struct label label;
};

enum { OF_STDOUT, OF_STDERR, STREAMS };

/* A time before that of the last line is taken for that, up to this many microseconds. */
enum { MOST_DISORDER = MICROS / 10 };

struct mark_finder {
    struct mark_settings settings; /* with the rules in the order of their roles */
    struct rule *rules;
    struct pattern **patterns;
    struct matches streams[STREAMS];
    long last_lines[STREAMS]; /* that have matched */
    int last_stream;
    struct place now, before;
    int64_t latest;           /* the time of the last line that had one */
    bool announced;           /* the current line has begun a phase */
    long late, delayed, gaps; /* how many lines, and gaps in the output, have cost marks */
    struct phase phase;
    bool refused;
    struct output output;
    struct series_writer series;
};

struct mark_finder *mark_finder_open(const struct mark_settings *settings, int descriptor,
                                     struct input *errors)
{
    struct mark_finder *finder = memory_new(1, sizeof *finder);
    size_t count = 0;

    finder->settings = *settings;
    finder->settings.rules = memory_new(settings->rule_count + 1, sizeof *settings->rules);
    finder->rules = memory_new(settings->rule_count + 1, sizeof *finder->rules);
    finder->patterns = memory_new(settings->rule_count + 1, sizeof(struct pattern *));
    finder->now.time = finder->latest = settings->start;
    for (enum rule_role role = 0; role < RULE_ROLES; role++) {
        for (size_t i = 0; i < settings->rule_count; i++) {
            if (settings->rules[i].role != role)
                continue;
            finder->settings.rules[count] = settings->rules[i];
            finder->patterns[count++] =
                pattern_compile(mark_rule_options[role], settings->rules[i].pattern);
        }
    }
    matches_open(&finder->streams[OF_STDOUT], &finder->settings, finder->patterns,
                 settings->flushed);
    matches_open(&finder->streams[OF_STDERR], &finder->settings, finder->patterns, true);
    if (errors)
        matches_attach(&finder->streams[OF_STDERR], errors);
    output_open(finder->series.output = &finder->output, descriptor);
    series_start(&finder->series, "\tsource\tduration_s\tname");
    return finder;
}

/* The timeline of the stream that has come further. */
static const struct timeline *leading_timeline(const struct mark_finder *finder)
{
    const struct timeline *out = &finder->streams[OF_STDOUT].lines.timeline,
                          *err = &finder->streams[OF_STDERR].lines.timeline;

    return err->started && (!out->started || moment_micros(&err->now) > moment_micros(&out->now))
               ? err
               : out;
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

    if (start == MARK_NO_TIME || end == MARK_NO_TIME)
        return;
    moment_set_exactly(&time, start, leading_timeline(finder)->now.digits);
    char *to = series_begin_row(&finder->series, &time, label->escaped.length);

    *to++ = '\t';
    to =
        series_put_rounded(stpcpy(to, source), end > start ? (double)(end - start) / MICROS : 0, 6);
    if (finder->settings.numbering)
        to += sprintf(to, "\t%s %zu", source,
                      numbering_of(finder->settings.numbering, *source == 's', label->escaped));
    else
        to = series_put_text(to, label->escaped);
    series_end_row(&finder->series, to);
}

static void end_phase(struct mark_finder *finder, int64_t time)
{
    struct phase *phase = &finder->phase;
    int64_t blur = phase->blur > finder->now.blur ? phase->blur : finder->now.blur;
    /* Stamps in whole seconds tell nothing of a phase of one. */
    bool is_blurred = blur > MOST_DISORDER && phase->kind && phase->kind != PHASE_OF_STEPS &&
                      phase->start != MARK_NO_TIME && time != MARK_NO_TIME &&
                      time - phase->start < 3 * blur / 2;

    finder->late += is_blurred;
    if (phase->kind && !is_blurred)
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
    finder->phase.blur = finder->now.blur;
    set_name(&finder->phase.label, name);
}

/* Steps do not reach across the current line, unless it is one of theirs. */
static void end_stretches(struct mark_finder *finder)
{
    for (struct rule *rule = finder->rules; rule < finder->rules + finder->settings.rule_count;
         rule++)
        if (rule->last.line != finder->now.line)
            rule->last.line = 0;
}

static void take_phase(struct mark_finder *finder, const struct mark_name *name)
{
    struct phase *phase = &finder->phase;

    if (!phase->kind || !has_name(&phase->label, name)) {
        begin_phase(finder, PHASE_ANNOUNCED, finder->now.time, name);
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

static void take_step(struct mark_finder *finder, struct rule *rule, const struct match *match)
{
    struct place begin = rule->last.line ? rule->last : finder->before;

    /* The redraws of a progress bar within one line have but one time. */
    if (rule->last.line == finder->now.line || !match->has_stamp)
        return;
    rule->last = finder->now;
    /* When steps with no time began is not known, so they end no phase. */
    if (finder->phase.kind == PHASE_ANNOUNCED && finder->now.time == MARK_NO_TIME)
        finder->phase.kind = PHASE_WITH_STEPS;
    if (begin.time == MARK_NO_TIME || finder->now.time == MARK_NO_TIME)
        return;
    set_name(&rule->label, &match->name);
    place_step(finder, begin, &match->name);
    write_mark(finder, "step", begin.time, finder->now.time, &rule->label);
}

/* Moves to the line of a match. One that came late has no time. */
static void go_to_line(struct mark_finder *finder, int stream, const struct match *match)
{
    bool follows = match->line == finder->last_lines[stream] + 1 ||
                   (stream != finder->last_stream && match->before <= finder->now.time);
    int64_t time = match->time > finder->latest ? match->time : finder->latest;
    bool is_late = match->is_late || time > match->time + MOST_DISORDER + match->own.resolution;

    finder->before = follows ? finder->now : (struct place){finder->now.line + 1, match->before, 0};
    finder->now = (struct place){finder->before.line + 1, is_late ? MARK_NO_TIME : time,
                                 match->has_own_time ? match->own.resolution : 0};
    finder->latest = is_late ? finder->latest : time;
    *(match->is_delayed ? &finder->delayed : &finder->late) += is_late;
    finder->last_lines[stream] = match->line;
    finder->last_stream = stream;
    finder->announced = false;
}

static void take_line(struct mark_finder *finder, int stream, const struct match *match)
{
    enum rule_role role = finder->settings.rules[match->rule].role;

    if (stream != finder->last_stream || match->line != finder->last_lines[stream])
        go_to_line(finder, stream, match);
    finder->rules[match->rule].matched = true;
    if (role == RULE_STEP) {
        take_step(finder, &finder->rules[match->rule], match);
    } else if (role == RULE_UNTIL) {
        end_phase(finder, finder->now.time);
        end_stretches(finder);
    } else if (!finder->announced) {
        take_phase(finder, &match->name);
        finder->announced = true;
    }
}

/* A phase may have ended anywhere in a gap, and nothing reaches across one, or into another run. */
static void take_break(struct mark_finder *finder, int stream, const struct match *match)
{
    end_phase(finder, match->kind == MATCH_GAP ? MARK_NO_TIME : match->time);
    finder->gaps += match->kind == MATCH_GAP;
    finder->now = (struct place){finder->now.line + 1, MARK_NO_TIME, 0};
    finder->latest = MARK_NO_TIME;
    finder->last_lines[stream] = match->line + (match->kind == MATCH_NEW_RUN);
    end_stretches(finder);
}

/* Takes the matches of both streams in the order of their times, until `stream` has no more. */
static void read_to_end_of(struct mark_finder *finder, int stream)
{
    while (matches_peek(&finder->streams[stream])) {
        const struct match *out = matches_peek(&finder->streams[OF_STDOUT]);
        const struct match *err = matches_peek(&finder->streams[OF_STDERR]);
        int next = err && (!out || err->time < out->time) ? OF_STDERR : OF_STDOUT;
        const struct match *match = next == OF_STDERR ? err : out;

        (match->kind == MATCH_LINE ? take_line : take_break)(finder, next, match);
        matches_take(&finder->streams[next]);
    }
}

bool mark_finder_read(struct mark_finder *finder, struct input *input)
{
    input->tied = &finder->output;
    matches_attach(&finder->streams[OF_STDOUT], input);
    read_to_end_of(finder, OF_STDOUT);
    finder->refused |= input->failed;
    return input_close(input);
}

static char *explain_losses(const struct mark_finder *finder)
{
    const struct mark_settings *settings = &finder->settings;
    char *reason = NULL;

    if (finder->late)
        memory_append(&reason, "", "%ld of their lines came late, from a buffer; %s", finder->late,
                      settings->flushed
                          ? "--flush does not reach that one, so the program must flush them itself"
                          : "record with --flush");
    if (finder->delayed)
        memory_append(&reason, "; also, ",
                      "%ld of their lines waited for a slow reader of the output", finder->delayed);
    if (finder->gaps)
        memory_append(&reason, "; also, ", "the copy of the output has %s",
                      finder->gaps > 1 ? "gaps" : "a gap");
    return reason;
}

bool mark_finder_close(struct mark_finder *finder, char **left_out)
{
    const struct mark_settings *settings = &finder->settings;

    read_to_end_of(finder, OF_STDERR);
    const struct timeline *timeline = leading_timeline(finder);

    if (timeline->started)
        end_phase(finder,
                  settings->end != MARK_NO_TIME ? settings->end : moment_micros(&timeline->now));
    for (size_t i = 0; i < settings->rule_count; i++) {
        if (!finder->rules[i].matched && !finder->refused)
            report("%s '%s' matches no line", mark_rule_options[settings->rules[i].role],
                   settings->rules[i].pattern);
        pattern_free(finder->patterns[i]);
        free((char *)finder->rules[i].label.escaped.at);
    }
    bool ok = output_finish(&finder->output);

    *left_out = explain_losses(finder);
    for (int i = 0; i < STREAMS; i++)
        matches_close(&finder->streams[i]);
    free((char *)finder->phase.label.escaped.at);
    free(finder->patterns);
    free(finder->rules);
    free(settings->rules);
    free(finder);
    return ok;
}
