#include "marks/matches.h"

#include <stddef.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/output_gap.h"
#include "base/wording.h"
#include "marks/metric_values.h"

/* A burst or a suspect is judged after this many lines. They are not counted in matches, as those
 * of steps would then change the verdict on a phase. */
constexpr int MOST_WAITING = 16384;

/* Lines that tell why a step is slow, and not of other work. */
static const char complaints[] =
    "(?i:warn|retr[yi]|fail|time.?out|timed out|exception)|ERROR|Error:";

/* `flushed` says that the stream is one that programs do not buffer. */
static void open_stream(struct matches *matches, const struct mark_settings *settings,
                        struct pattern *const *patterns, bool flushed)
{
    *matches = (struct matches){.settings = settings,
                                .patterns = patterns,
                                .lines.timeline.settings = settings->time,
                                .time = settings->start,
                                .unnamed_since = MARK_NO_TIME};
    for (size_t i = 0; i < settings->rule_count; i++)
        matches->has_steps |= role_is_step(settings->rules[i].role);
    if (matches->has_steps)
        matches->complaint = pattern_compile("complaints", complaints);
    lateness_open(&matches->lateness, settings, flushed);
}

void matches_open_streams(struct matches streams[STREAMS], const struct mark_settings *settings,
                          struct pattern *const *patterns, struct input *errors)
{
    open_stream(&streams[OF_STDOUT], settings, patterns, settings->flushed);
    open_stream(&streams[OF_STDERR], settings, patterns, true);
    if (errors)
        matches_attach(&streams[OF_STDERR], errors);
}

static long count_stamps(const struct stamped_lines *lines)
{
    return lines->counts[STAMP_EPOCH] + lines->counts[STAMP_DATED] +
           lines->counts[STAMP_TIME_OF_DAY];
}

void matches_attach(struct matches *matches, struct input *input)
{
    matches->input = input;
    matches->escapes_seen = 0;
    matches->line_at_start = matches->line;
    matches->stamps_at_start = count_stamps(&matches->lines);
    timeline_restart(&matches->lines.timeline, input);
}

static void end_burst(struct matches *matches, bool must_decide)
{
    if (matches->burst.size)
        lateness_judge(&matches->lateness, matches->burst,
                       matches->count > matches->judged ? matches->queue + matches->judged : NULL,
                       matches->count - matches->judged);
    matches->burst = (struct burst){.time = matches->burst.time};
    for (size_t i = matches->count; i-- > matches->judged;) {
        struct match *match = &matches->queue[i];

        match->order =
            i + 1 < matches->count && match[1].order < match->time ? match[1].order : match->time;
    }
    matches->judged = matches->count;
    for (; matches->ready < matches->judged; matches->ready++) {
        struct match *match = &matches->queue[matches->ready];

        if (!lateness_decide(&matches->lateness, match,
                             must_decide || matches->line - match->line >= MOST_WAITING))
            break;
        match->order = match->time < match->order ? match->time : match->order;
    }
}

static struct match *add_match(struct matches *matches, enum match_kind kind)
{
    if (matches->count == matches->room)
        matches->queue = memory_resize(matches->queue, matches->room = 2 * matches->room + 8,
                                       sizeof *matches->queue);
    struct match *match = &matches->queue[matches->count++];

    /* Most lines are others, so what only a rule's lines have is left to add_line. */
    memset(match, 0, offsetof(struct match, own));
    match->kind = kind;
    match->line = matches->line;
    match->time = matches->time;
    match->before = matches->before;
    match->has_stamp = matches->lines.timeline.started;
    return match;
}

static void add_break(struct matches *matches, enum match_kind kind)
{
    end_burst(matches, true);
    add_match(matches, kind)->ends_phase = matches->has_matched_phase;
    end_burst(matches, true);
}

/* The recorder's stamps are Unix time with six decimals. */
static bool has_arrival_stamp(const struct matches *matches)
{
    return matches->lines.counts[STAMP_EPOCH] > matches->stamps_seen &&
           matches->lines.timeline.now.digits == 6;
}

/* Processes that share a log are a little out of order; a long step back begins another run. */
static void begin_line(struct matches *matches)
{
    const struct timeline *timeline = &matches->lines.timeline;
    int64_t time = timeline->started ? moment_micros(&timeline->now) : matches->time;

    for (size_t i = 0; matches->time == MARK_NO_TIME && i < matches->count; i++)
        matches->queue[i].time = matches->queue[i].order = time;
    matches->before = matches->follows_gap ? MARK_NO_TIME : matches->time;
    matches->follows_gap = false;
    if (time < matches->time && matches->time - time > (int64_t)MINUTE * MICROS) {
        add_break(matches, MATCH_NEW_RUN);
        matches->before = matches->time = MARK_NO_TIME;
        matches->line++;
    }
    matches->is_arrival = has_arrival_stamp(matches);
    if (time != MARK_NO_TIME && (time != matches->burst.time || !matches->is_arrival ||
                                 matches->line - matches->burst.first_line >= MOST_WAITING))
        end_burst(matches, false);
    matches->time = time > matches->time ? time : matches->time;
    matches->burst.time = time;
    matches->burst.last_line = ++matches->line;
    if (!matches->burst.first_line)
        matches->burst.first_line = matches->line;
    matches->stamps_seen = matches->lines.counts[STAMP_EPOCH];
    matches->lines.begins_line = false;
}

static void add_line(struct matches *matches, size_t rule, struct text text)
{
    const struct mark_settings *settings = matches->settings;
    struct match *match = add_match(matches, MATCH_LINE);
    bool is_step = role_is_step(settings->rules[rule].role);

    match->rule = rule;
    match->own = match->own_before = (struct own_stamp){0};
    match->step = (struct step_line){0};
    match->drawing = matches->drawing;
    match->checksum = 0;
    if (settings->rules[rule].role != RULE_METRIC)
        mark_name_set(&match->name, matches->patterns[rule], is_step);
    match->wording = matches->has_steps && settings->rule_count > 1 ? wording_of(text) : 0;
    if (is_step) {
        const struct pattern *pattern = matches->patterns[rule];
        unsigned counting = mark_counting_group(pattern);

        match->step = step_line_parse(text, pattern_capture(pattern, 0).at);
        if (counting)
            step_line_count(&match->step, text, pattern_capture(pattern, counting));
    }
    matches->has_matched = true;
    matches->has_matched_phase |= !is_step;
    if (!matches->is_arrival)
        return;
    int64_t earliest =
        settings->start != MARK_NO_TIME ? settings->start : matches->time - (int64_t)HOUR * MICROS;

    match->checksum = match->step.worker >= 0 && match->step.identity
                          ? match->step.identity
                          : (uint32_t)crc32(0, (const Bytef *)text.at, (uInt)text.length);
    match->own = own_stamp_find(text, earliest, matches->time);
    if (match->own.time && is_step)
        match->own_before = own_stamp_find((struct text){matches->head, matches->head_length},
                                           earliest, match->own.time);
}

/* Each value gets a match of its own. */
static void add_values(struct matches *matches, size_t rule, struct text text)
{
    struct mark_name name;
    size_t first = matches->count;
    double value;

    for (unsigned group = 0;
         metric_value_next(matches->patterns[rule], text, &group, &name, &value);) {
        if (matches->count == first) {
            add_line(matches, rule, text);
        } else {
            struct match *further = add_match(matches, MATCH_LINE);

            *further = matches->queue[first];
            further->continues_line = true;
        }
        matches->queue[matches->count - 1].name = name;
        matches->queue[matches->count - 1].value = value;
    }
}

/* A progress bar that leaves nothing behind is wiped with blanks, which --until may match. */
static void take_blanks(struct matches *matches, struct text text)
{
    const struct mark_settings *settings = matches->settings;

    for (size_t rule = 0; rule < settings->rule_count && text.length; rule++) {
        if (settings->rules[rule].role != RULE_UNTIL ||
            !pattern_match(matches->patterns[rule], text))
            continue;
        if (matches->lines.begins_line)
            begin_line(matches);
        matches->drawing = (struct drawing){.is_drawing = true};
        add_line(matches, rule, text);
        matches->burst.size++;
    }
    matches->burst.size += matches->burst.size ? text.length + 1 : 0;
}

/* A wording that has passed is not searched again. */
static void add_other(struct matches *matches, struct text text)
{
    uint32_t wording = wording_of(text), *passed = &matches->passed[wording >> 24];

    if (*passed == wording || !pattern_match(matches->complaint, text))
        add_match(matches, MATCH_OTHER)->wording = *passed = wording;
}

/* A bar that gets its description during its first step has begun before patterns can see it. So
 * the matches of the current line, from `first` on, get the time at which it was opened. */
static void date_opening(struct matches *matches, struct text text, size_t first)
{
    if (!matches->drawing.is_opening) {
        if (matches->drawing.is_drawing || matches->count > first)
            matches->unnamed_since = MARK_NO_TIME;
        return;
    }
    int64_t since = matches->unnamed_since, total = step_line_parse(text, text.at).of;
    bool is_same = since != MARK_NO_TIME && total == matches->unnamed_total &&
                   drawing_dates_from(matches->drawing, since, matches->time);

    for (size_t i = first; i < matches->count && is_same; i++)
        if (matches->settings->rules[matches->queue[i].rule].role != RULE_METRIC)
            matches->queue[i].time = since;
    if (!text_starts(text_trim_start(text), "0"))
        matches->unnamed_since = MARK_NO_TIME;
    else if (!is_same)
        matches->unnamed_since = matches->time;
    matches->unnamed_total = total;
}

static void take_text(struct matches *matches, struct text text)
{
    if (matches->lines.begins_line)
        begin_line(matches);
    if (text_starts(text, OUTPUT_GAP)) {
        if (matches->has_matched)
            add_break(matches, MATCH_GAP);
        matches->follows_gap = true;
        return;
    }
    if (matches->is_arrival)
        matches->burst.size += text.length + 1 + (matches->input->escapes - matches->escapes_seen);
    matches->escapes_seen = matches->input->escapes;
    if (text_is(text, OUTPUT_DELAY)) {
        matches->burst.is_delayed = true;
        return;
    }
    size_t count = matches->count;

    matches->drawing = drawing_of(text);
    matches->burst.opens_bar = matches->drawing.is_opening;
    for (size_t rule = 0; rule < matches->settings->rule_count; rule++)
        if (pattern_match(matches->patterns[rule], text) && !text_is(text, OUTPUT_BINARY))
            (matches->settings->rules[rule].role == RULE_METRIC ? add_values
                                                                : add_line)(matches, rule, text);
    date_opening(matches, text, count);
    if (matches->count == count && matches->has_steps)
        add_other(matches, text);
    memcpy(matches->head, text.at, TEXT_PADDING);
    matches->head_length = text.length < TEXT_PADDING ? text.length : TEXT_PADDING;
}

/* Matches from a live log are not held back while no more input is ready. */
static bool must_judge_now(const struct matches *matches)
{
    const struct input *input = matches->input;

    if (matches->time == MARK_NO_TIME)
        return matches->count - matches->ready >= MOST_WAITING;
    return input->next >= input->whole && !source_ready(&input->chunks.source, 0);
}

static void end_input(struct matches *matches)
{
    end_burst(matches, true);
    if (matches->line > matches->line_at_start &&
        (count_stamps(&matches->lines) == matches->stamps_at_start ||
         !matches->lines.timeline.started))
        input_fail(matches->input, "no line starts with a time, so there is none to give to marks; "
                                   "a recorded run has stamped output, and ts(1) stamps any other");
    matches->input = NULL;
}

const struct match *matches_peek(struct matches *matches)
{
    struct text line;

    if (matches->taken && matches->taken == matches->ready) {
        matches->count -= matches->taken;
        matches->judged -= matches->taken;
        memmove(matches->queue, matches->queue + matches->taken,
                matches->count * sizeof *matches->queue);
        matches->taken = matches->ready = 0;
    }
    while (matches->taken == matches->ready && matches->input) {
        if (!stamped_lines_next(&matches->lines, &line)) {
            end_input(matches);
            break;
        }
        if (text_trim_start(line).length)
            take_text(matches, line);
        else
            take_blanks(matches, line);
        if (matches->count > matches->ready && must_judge_now(matches))
            end_burst(matches, true);
    }
    return matches->taken < matches->ready ? &matches->queue[matches->taken] : NULL;
}

enum stream matches_next_stream(struct matches streams[STREAMS])
{
    const struct match *out = matches_peek(&streams[OF_STDOUT]),
                       *err = matches_peek(&streams[OF_STDERR]);

    return err && (!out || err->order < out->order) ? OF_STDERR : OF_STDOUT;
}

void matches_take(struct matches *matches)
{
    matches->taken++;
}

void matches_close(struct matches *matches)
{
    lateness_close(&matches->lateness);
    if (matches->complaint)
        pattern_free(matches->complaint);
    free(matches->queue);
}
