#include "marks/mark_finder.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/message.h"
#include "marks/mark_numbering.h"
#include "marks/matches.h"
#include "marks/steps.h"
#include "series/columns.h"
#include "series/writer.h"

/* A name, and the same as a series holds it. */
struct mark_label {
    struct mark_name name;
    struct text escaped;
};

struct rule {
    bool matched;
    long line;           /* that it has matched last */
    struct steps *steps; /* or NULL */
};

struct phase {
    bool is_open;
    int64_t start;
    int64_t blur; /* the resolution of the program's own stamp, where that is the start */
    struct mark_label label;
};

/* A time before that of the last line is taken for that, up to this many microseconds. */
constexpr int MOST_DISORDER = MICROS / 10;

struct mark_finder {
    struct mark_settings settings; /* with the rules in the order of their roles */
    struct rule *rules;
    struct pattern **patterns;
    struct matches streams[STREAMS];

    /* The current line. `line` counts those of both streams, and `own_line` those of its own. */
    long line, own_line;
    enum stream stream;
    uint32_t wording;
    int64_t time;
    bool has_announced, is_counted, is_passed_on;

    /* The times of the last lines of each. Steps have no say in the times of phases. */
    int64_t latest_phase, latest_step;
    long late, delayed, gaps; /* how many lines, and gaps in the output, have cost marks */
    struct phase phase;
    struct mark_label step;
    bool refused;
    bool counts; /* a rule counts steps, so marks have a column for that */
    struct output output;
    struct series_writer series;
};

static step_writer write_step;

struct mark_finder *mark_finder_open(const struct mark_settings *settings, int descriptor,
                                     struct input *errors)
{
    struct mark_finder *finder = memory_new(1, sizeof *finder);
    size_t count = 0;

    finder->settings = *settings;
    finder->settings.rules = memory_new(settings->rule_count + 1, sizeof *settings->rules);
    finder->rules = memory_new(settings->rule_count + 1, sizeof *finder->rules);
    finder->patterns = memory_new(settings->rule_count + 1, sizeof(struct pattern *));
    finder->latest_phase = finder->latest_step = settings->start;
    finder->is_passed_on = true;
    for (enum rule_role role = 0; role < RULE_ROLES; role++) {
        for (size_t i = 0; i < settings->rule_count; i++) {
            if (settings->rules[i].role != role)
                continue;
            finder->settings.rules[count] = settings->rules[i];
            if (role_is_step(role))
                steps_open(finder->rules[count].steps = memory_new(1, sizeof(struct steps)),
                           role == RULE_STEP_BEGIN, settings->start, write_step, finder);
            finder->patterns[count++] =
                pattern_compile(mark_rule_options[role], settings->rules[i].pattern);
            finder->counts |=
                role_is_step(role) && mark_counting_group(finder->patterns[count - 1]);
        }
    }
    matches_open_streams(finder->streams, &finder->settings, finder->patterns, errors);
    output_open(finder->series.output = &finder->output, descriptor);
    series_start(&finder->series, finder->counts ? "\tsource\tduration_s\tcalls_count\tname"
                                                 : "\tsource\tduration_s\tname");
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

static bool has_name(const struct mark_label *label, const struct mark_name *name)
{
    return padded_equal(mark_name_text(&label->name), mark_name_text(name));
}

static void set_name(struct mark_label *label, const struct mark_name *name)
{
    if (has_name(label, name))
        return;
    free((char *)label->escaped.at);
    *label = (struct mark_label){*name, text_of(column_escape(mark_name_text(name)))};
}

static void write_mark(struct mark_finder *finder, const char *source, int64_t start, int64_t end,
                       int64_t count, const struct mark_label *label)
{
    struct moment time = {0};

    if (start == MARK_NO_TIME || end == MARK_NO_TIME)
        return;
    moment_set_exactly(&time, start, leading_timeline(finder)->now.digits);
    char *to = series_begin_row(&finder->series, &time, label->escaped.length);

    *to++ = '\t';
    to =
        series_put_rounded(stpcpy(to, source), end > start ? (double)(end - start) / MICROS : 0, 6);
    if (finder->counts)
        to = series_put_rounded(to, (double)count, 0);
    if (finder->settings.numbering)
        to += sprintf(to, "\t%s %zu", source,
                      numbering_of(finder->settings.numbering, *source == 's', label->escaped));
    else
        to = series_put_text(to, label->escaped);
    series_end_row(&finder->series, to);
}

static void write_step(void *context, struct period period, int64_t count,
                       const struct mark_name *name)
{
    struct mark_finder *finder = context;

    set_name(&finder->step, name);
    write_mark(finder, "step", period.start, period.end, count, &finder->step);
}

static void end_phase(struct mark_finder *finder, int64_t time, int64_t blur)
{
    struct phase *phase = &finder->phase;

    blur = phase->blur > blur ? phase->blur : blur;
    /* Stamps in whole seconds tell nothing of a phase of one. */
    bool is_blurred = blur > MOST_DISORDER && phase->is_open && phase->start != MARK_NO_TIME &&
                      time != MARK_NO_TIME && time - phase->start < 3 * blur / 2;

    finder->late += is_blurred;
    if (phase->is_open && !is_blurred)
        write_mark(finder, "phase", phase->start, time, 1, &phase->label);
    phase->is_open = false;
}

/* The steps of a rule, unless it has none or has matched the current line. */
static struct steps *other_steps(const struct mark_finder *finder, size_t rule)
{
    return finder->rules[rule].line == finder->line ? NULL : finder->rules[rule].steps;
}

static void break_steps(struct mark_finder *finder, int64_t time)
{
    for (size_t i = 0; i < finder->settings.rule_count; i++)
        if (other_steps(finder, i))
            steps_break(finder->rules[i].steps, time);
}

/* A line goes to the steps of the other rules once it is known which have matched it. */
static void end_line(struct mark_finder *finder)
{
    for (size_t i = 0; i < finder->settings.rule_count && !finder->is_passed_on; i++)
        if (other_steps(finder, i))
            steps_take_other(finder->rules[i].steps, finder->wording, finder->time);
    finder->is_passed_on = true;
}

static void begin_line(struct mark_finder *finder, enum stream stream, const struct match *match)
{
    end_line(finder);
    finder->line++;
    finder->own_line = match->line;
    finder->stream = stream;
    finder->wording = match->wording;
    finder->time = match->is_late || match->order < match->time ? MARK_NO_TIME : match->time;
    finder->has_announced = finder->is_counted = finder->is_passed_on = false;
}

/* The time of a match, which is not before the latest. One that came late has none. */
static int64_t time_of(struct mark_finder *finder, const struct match *match, int64_t *latest)
{
    int64_t time = match->time > *latest ? match->time : *latest;

    if (!match->is_late && time <= match->time + MOST_DISORDER + match->own.resolution)
        return *latest = time;
    *(match->is_delayed ? &finder->delayed : &finder->late) += !finder->is_counted;
    finder->is_counted = true;
    return MARK_NO_TIME;
}

static void take_phase_line(struct mark_finder *finder, const struct match *match, bool begins)
{
    struct phase *phase = &finder->phase;
    int64_t time = time_of(finder, match, &finder->latest_phase);
    int64_t blur = match->has_own_time ? match->own.resolution : 0;

    if (!begins) {
        end_phase(finder, time, blur);
        break_steps(finder, time);
    } else if (!phase->is_open || !has_name(&phase->label, &match->name)) {
        end_phase(finder, time, blur);
        *phase = (struct phase){true, time, blur, phase->label};
        set_name(&phase->label, &match->name);
        for (size_t i = 0; i < finder->settings.rule_count; i++)
            if (other_steps(finder, i))
                steps_take_phase(finder->rules[i].steps, match->wording, time);
    }
    finder->has_announced |= begins;
}

static void take_line(struct mark_finder *finder, enum stream stream, const struct match *match)
{
    struct rule *rule = &finder->rules[match->rule];

    if (stream != finder->stream || match->line != finder->own_line)
        begin_line(finder, stream, match);
    if (match->kind == MATCH_OTHER)
        return;
    enum rule_role role = finder->settings.rules[match->rule].role;

    /* The redraws of a progress bar within one line have but one time. */
    if (rule->steps && rule->line != finder->line && match->has_stamp &&
        !steps_can_spare(rule->steps, match))
        steps_take_match(rule->steps, match, time_of(finder, match, &finder->latest_step));
    else if (!rule->steps && !(role == RULE_PHASE && finder->has_announced))
        take_phase_line(finder, match, role == RULE_PHASE);
    rule->matched = true;
    rule->line = finder->line;
}

/* A phase may have ended anywhere in a gap, and nothing reaches across one, or into another run. */
static void take_break(struct mark_finder *finder, const struct match *match)
{
    bool is_gap = match->kind == MATCH_GAP;

    end_line(finder);
    finder->line++;
    finder->own_line = 0;
    finder->gaps += is_gap;
    if (!is_gap || match->ends_phase) {
        end_phase(finder, is_gap ? MARK_NO_TIME : match->time, 0);
        finder->latest_phase = MARK_NO_TIME;
    }
    finder->latest_step = MARK_NO_TIME;
    break_steps(finder, MARK_NO_TIME);
}

/* Takes the matches of both streams in the order of their times, until `stream` has no more. */
static void read_to_end_of(struct mark_finder *finder, enum stream stream)
{
    while (matches_peek(&finder->streams[stream])) {
        enum stream next = matches_next_stream(finder->streams);
        const struct match *match = matches_peek(&finder->streams[next]);

        if (match->kind <= MATCH_OTHER)
            take_line(finder, next, match);
        else
            take_break(finder, match);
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

static bool is_worth_telling(int64_t left_out, const struct steps *steps)
{
    return left_out > MICROS / 2 && left_out > steps->time / 10;
}

/* It does not quote the patterns, as a report may be redacted. */
static char *explain_steps(const struct mark_finder *finder)
{
    double seconds = 0, cut = 0, start_up = 0;
    bool skips = false, hides = false;
    char *note = NULL;

    for (size_t i = 0; i < finder->settings.rule_count; i++) {
        const struct steps *steps = finder->rules[i].steps;

        if (!steps)
            continue;
        seconds += steps->doubtful_seconds;
        skips |= steps->has_skipped_counts;
        hides |= steps->has_hidden_end;
        if (is_worth_telling(steps->cut_time, steps))
            cut += (double)steps->cut_time / MICROS;
        if (is_worth_telling(steps->start_up, steps))
            start_up += (double)steps->start_up / MICROS;
        if (steps->has_taken_for_beginnings && !note)
            note = memory_format(
                "lines of --step plainly begin their steps, and are taken as for --step-begin");
    }
    if (skips)
        memory_append(
            &note, "; ",
            "a progress bar has skipped counts, so a step is the time between two of its drawings");
    if (hides)
        memory_append(
            &note, "; ",
            "a progress bar was wiped before it showed its last steps, which are not counted");
    if (start_up > 0)
        memory_append(
            &note, "; ",
            "the first step has the length of the next ones, and %.1f s before it are taken for start-up",
            start_up);
    if (cut > 0)
        memory_append(&note, "; ",
                      "%.1f s between steps are in none, as other lines were printed then", cut);
    if (seconds > 0 && !finder->settings.is_quiet)
        memory_append(
            &note, "; ",
            "%.1f s after the last line of --step are in no step; if its lines begin steps, give --step-begin",
            seconds);
    return note;
}

/* Of nested counters, the outer one has more time left. In its first step, that is not known. */
static double time_to_go(const struct progress *progress, int64_t now)
{
    return progress->number == progress->first_number && progress->lines_begin
               ? INFINITY
               : fmax(progress_seconds_left(progress, now), 0);
}

static void note_progress(const struct mark_finder *finder, struct mark_notes *notes, int64_t now)
{
    const struct steps *best = NULL;

    for (size_t i = 0; i < finder->settings.rule_count; i++) {
        const struct steps *steps = finder->rules[i].steps;

        if (steps && !isnan(progress_steps_left(&steps->progress)) &&
            (!best || time_to_go(&steps->progress, now) > time_to_go(&best->progress, now)))
            best = steps;
    }
    if (best) {
        notes->counter = text_copy(finder->settings.numbering ? text_of("step")
                                                              : mark_name_text(&best->last_name));
        notes->progress = best->progress;
    }
}

bool mark_finder_close(struct mark_finder *finder, struct mark_notes *notes)
{
    const struct mark_settings *settings = &finder->settings;

    read_to_end_of(finder, OF_STDERR);
    const struct timeline *timeline = leading_timeline(finder);
    int64_t end = settings->end != MARK_NO_TIME ? settings->end : moment_micros(&timeline->now);

    end_line(finder);
    finder->line++;
    if (timeline->started) {
        break_steps(finder, settings->is_cut_short ? MARK_NO_TIME : end);
        end_phase(finder, end, 0);
    }
    *notes = (struct mark_notes){explain_losses(finder), .on_steps = explain_steps(finder)};
    note_progress(finder, notes, end);
    for (size_t i = 0; i < settings->rule_count; i++) {
        if (!finder->rules[i].matched && !finder->refused && !settings->is_quiet)
            report("%s '%s' matches no line", mark_rule_options[settings->rules[i].role],
                   settings->rules[i].pattern);
        pattern_free(finder->patterns[i]);
        free(finder->rules[i].steps);
    }
    bool ok = output_finish(&finder->output);

    for (int i = 0; i < STREAMS; i++)
        matches_close(&finder->streams[i]);
    free((char *)finder->phase.label.escaped.at);
    free((char *)finder->step.escaped.at);
    free(finder->patterns);
    free(finder->rules);
    free(settings->rules);
    free(finder);
    return ok;
}
