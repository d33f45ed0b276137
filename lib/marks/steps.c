#include "marks/steps.h"

#include <math.h>
#include <stdlib.h>

/* Microseconds. */
constexpr int ONE_MOMENT = MICROS / 20;    /* in which workers that wait for each other print */
constexpr int LEAST_DOUBTFUL = MICROS / 2; /* a program takes as long as this to exit */

constexpr int STEPS_FOR_START_UP = 3;
constexpr int STEPS_BEHIND = 3;
constexpr int LEAP = 10;        /* a count that rises by more strides than this may have leapt */
constexpr int MOST_SPARED = 16; /* more late lines in a row than this are a buffer's */

void steps_open(struct steps *steps, bool lines_begin, int64_t start, step_writer *write,
                void *context)
{
    *steps = (struct steps){write,
                            context,
                            .lines_begin = lines_begin,
                            .floor = start,
                            .last = MARK_NO_TIME,
                            .stride = 1,
                            .progress.lines_begin = lines_begin,
                            .first_aside = MARK_NO_TIME};
}

static unsigned slot_of(uint32_t wording)
{
    return wording / (UINT32_MAX / STEP_WORDINGS + 1);
}

static uint64_t usual_wordings(const struct steps *steps)
{
    return steps->usual[0] | steps->usual[1];
}

/* The median over the last steps, or 0. */
static int64_t median_of(const struct steps *steps, const int64_t values[STEPS_REMEMBERED])
{
    size_t count = steps->count < STEPS_REMEMBERED ? steps->count : STEPS_REMEMBERED;
    int64_t sorted[STEPS_REMEMBERED];

    for (size_t i = 0; i < count; i++) {
        size_t place = i;

        for (; place && sorted[place - 1] > values[i]; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = values[i];
    }
    return count ? sorted[(count - 1) / 2] : 0;
}

static int64_t usual_length(const struct steps *steps)
{
    return median_of(steps, steps->lengths);
}

/* The last rise of the count in usual strides, if that shows a line that the pattern has missed.
 * Otherwise 0. */
static double strides_over_missed(const struct steps *steps)
{
    double strides =
        steps->count ? (double)steps->stride / (double)median_of(steps, steps->strides) : 0;

    return strides >= 1.5 ? strides : 0;
}

static int64_t last_aside(const struct other_lines *others, uint64_t usual)
{
    int64_t last = MARK_NO_TIME;

    for (uint64_t rest = others->wordings & ~usual; rest; rest &= rest - 1) {
        int64_t time = others->times[__builtin_ctzll(rest)];

        last = time > last ? time : last;
    }
    return last;
}

static void forget_others(struct steps *steps)
{
    steps->others.wordings = 0;
    steps->first_aside = MARK_NO_TIME;
}

/* Whether the time between two lines has more than a step in it, which is the part beside an aside.
 * A step that only prints a warning keeps its length. */
static bool is_better_cut(int64_t whole, int64_t part, int64_t usual)
{
    return usual > 0 && 2 * part >= usual && 2 * (whole - part) >= usual &&
           (double)part * (double)whole > (double)usual * (double)usual;
}

static bool tells_length(const struct step_line *line, int64_t length)
{
    for (size_t i = 0; i < STEP_FRACTIONS; i++)
        if (fabs(line->fractions[i] * MICROS / (double)length - 1) < 0.05)
            return true;
    return false;
}

static bool is_too_long(const struct steps *steps)
{
    struct period period = steps->first.period;

    return steps->count &&
           period.end - period.start > (steps->first.has_aside ? 8 : 5) * usual_length(steps) / 4;
}

/* The first step of a stretch began at the last line that steps do not have. */
static void judge_first(struct steps *steps, bool is_very_first)
{
    struct period *period = &steps->first.period;
    int64_t usual = usual_length(steps),
            aside = last_aside(&steps->first.others, usual_wordings(steps));

    period->start = aside > period->start ? aside : period->start;
    int64_t length = period->start == MARK_NO_TIME ? 0 : period->end - period->start;

    steps->first.state = FIRST_JUDGED;
    steps->first.has_aside = aside != MARK_NO_TIME;
    steps->first.is_unlike = usual && llabs(length - usual) > usual / 4;
    steps->first.is_immediate = length <= usual / 10;
    steps->first.count = steps->stride;
    steps->first.is_held = !steps->first.is_immediate &&
                           !(steps->stride > 1 && steps->first.line.number < steps->stride) &&
                           !(steps->first.line.is_counted && steps->first.line.is_bar);
    /* A missed line in the next step makes `stride` too large for this one. */
    if (steps->stride > 1 && steps->others.wordings && 3 * length < 2 * usual)
        steps->first.is_held = false;
    if (steps->first.line.is_counted && steps->first.line.number == 1) {
        steps->first.count = 1;
        steps->first.is_held |= !is_very_first && length > 0;
    }
    steps->first.may_have_start_up = steps->first.is_held && is_very_first && is_too_long(steps) &&
                                     !tells_length(&steps->first.line, length);
    steps->first.may_be_no_step =
        steps->first.is_unlike && steps->first.line.of > 0 && !steps->first.line.tells_a_result;
}

/* If the very first took much longer than the next ones, the rest was the program's start-up. One
 * next step is too little to overrule a line before it. */
static void release_first(struct steps *steps, bool must)
{
    if (steps->first.may_have_start_up && (must || steps->count >= STEPS_FOR_START_UP)) {
        struct period *period = &steps->first.period;

        if (is_too_long(steps) && (steps->count > 1 || !steps->first.has_aside)) {
            steps->start_up = period->end - usual_length(steps) - period->start;
            period->start += steps->start_up;
        }
        steps->first.may_have_start_up = false;
    }
    if (!steps->first.is_held || steps->first.may_have_start_up ||
        (steps->first.may_be_no_step && !must))
        return;
    steps->first.is_held = false;
    steps->write(steps->context, steps->first.period, steps->first.count, &steps->first.name);
}

/* A count leaps when a job resumes from a checkpoint, or is given a new number of steps. */
static bool is_leap(struct counted_step step, struct counted_step other)
{
    return !other.count || (step.count > LEAP * other.count &&
                            20 * period_seconds(step.period) / (double)step.count <
                                period_seconds(other.period) / (double)other.count);
}

/* Keeps steps that are not written out of the estimate of the time left. */
static void leave_out(struct steps *steps, struct counted_step step)
{
    steps->progress.first_number += step.count;
    steps->progress.first_time += step.period.end - step.period.start;
}

static void write_counted(struct steps *steps, struct counted_step next)
{
    struct counted_step step = steps->unwritten;

    steps->unwritten = next;
    if (!step.count)
        return;
    if ((next.count || steps->written.count) && is_leap(step, next) &&
        is_leap(step, steps->written)) {
        leave_out(steps, step);
        return;
    }
    steps->written = step;
    steps->write(steps->context, step.period, step.count, &steps->last_name);
}

/* `period` is the part of `whole` beside its asides, or all of it. A missed line looks like an
 * aside but has steps on both sides. So if one was missed, all of `whole` counts, or else nothing
 * does. */
static void add_step(struct steps *steps, struct period whole, struct period period,
                     const struct mark_name *name)
{
    int64_t length = whole.end - whole.start;
    bool is_cut = period.end - period.start < length;
    double strides = is_cut ? strides_over_missed(steps) : 0;
    double expected = strides * (double)usual_length(steps);

    if (strides > 0 && strides <= LEAP && (double)length < 1.5 * expected &&
        expected < 1.5 * (double)length) {
        period = whole;
        is_cut = false;
    }
    bool is_left_out = strides > 0 && is_cut;
    int64_t kept = is_left_out ? 0 : period.end - period.start;

    steps->strides[steps->count % STEPS_REMEMBERED] = steps->stride;
    steps->lengths[steps->count++ % STEPS_REMEMBERED] = period.end - period.start;
    steps->time += kept;
    steps->cut_time += length - kept;
    if (!is_cut) {
        steps->wordings_vary = steps->count > 1 && steps->usual[0] & ~steps->others.wordings &&
                               steps->others.wordings & ~usual_wordings(steps);
        steps->usual[1] = steps->usual[0];
        steps->usual[0] = steps->others.wordings;
    }
    if (steps->first.state == FIRST_UNJUDGED)
        judge_first(steps, steps->count == 1);
    release_first(steps, false);
    if (is_left_out)
        leave_out(steps, (struct counted_step){whole, steps->stride});
    else if (steps->last_line.is_counted)
        write_counted(steps, (struct counted_step){period, steps->stride});
    else
        steps->write(steps->context, period, 1, name);
}

/* Ends the step that the last line has begun. */
static void add_begun_step(struct steps *steps, int64_t end)
{
    bool is_cut =
        steps->first_aside != MARK_NO_TIME && !steps->wordings_vary &&
        is_better_cut(end - steps->last, steps->first_aside - steps->last, usual_length(steps));

    int64_t last_other = last_aside(&steps->others, 0);

    steps->ends_with_others =
        last_other != MARK_NO_TIME && 50 * (end - last_other) < end - steps->last;
    steps->ends_with_repeat = 50 * (end - steps->last_repeat) < end - steps->last;
    add_step(steps, (struct period){steps->last, end},
             (struct period){steps->last, is_cut ? steps->first_aside : end}, &steps->last_name);
}

static void add_ended_step(struct steps *steps, int64_t end, const struct mark_name *name)
{
    int64_t aside = last_aside(&steps->others, usual_wordings(steps));
    bool is_cut = aside != MARK_NO_TIME && !steps->wordings_vary &&
                  is_better_cut(end - steps->last, end - aside, usual_length(steps));

    add_step(steps, (struct period){steps->last, end},
             (struct period){is_cut ? aside : steps->last, end}, name);
}

/* Workers may drift apart if their lines say who they are, once they have been seen side by side.
 */
static bool is_printed_by_another(struct steps *steps, const struct step_line *line, int64_t time)
{
    struct printed_step *printed = &steps->printed[line->identity / 2 % STEP_IDENTITIES];
    uint64_t worker = UINT64_C(1) << line->worker % 64;

    if (printed->identity == line->identity && printed->worker != line->worker &&
        (steps->workers & worker || !steps->count ||
         time - printed->time <= STEPS_BEHIND * usual_length(steps))) {
        steps->workers |= worker | UINT64_C(1) << printed->worker % 64;
        return true;
    }
    *printed = (struct printed_step){line->identity, line->worker, time};
    return false;
}

/* Otherwise only the short time between two like lines tells them from two steps, and it must be
 * very short if successive steps have like lines too. */
static bool is_of_another_worker(struct steps *steps, const struct step_line *line, int64_t time)
{
    if (line->identity && line->worker >= 0 && is_printed_by_another(steps, line, time))
        return true;
    if (steps->last == MARK_NO_TIME || line->identity != steps->last_line.identity)
        return false;
    int64_t usual = usual_length(steps), apart = time - steps->last;

    if (line->identity && !steps->has_like_lines && apart < (steps->count ? usual / 4 : ONE_MOMENT))
        return true;
    steps->has_like_lines |= apart > usual / 2;
    return apart <= usual / 20 && apart < ONE_MOMENT / 2;
}

/* A progress bar is drawn by the clock: also when its count stands, and not for each count. */
static bool is_redraw(struct steps *steps, const struct step_line *line, int64_t time)
{
    const struct step_line *last = &steps->last_line;

    if (steps->last == MARK_NO_TIME || !line->is_bar || line->of != last->of)
        return false;
    steps->has_skipped_counts |= line->number > last->number + 1;
    return line->number == last->number &&
           (line->number < line->of || steps->progress.first_number < line->of ||
            time - steps->last < ONE_MOMENT);
}

/* A progress bar starts with the state before the first step, and so does a table of results,
 * right under its header. */
static bool starts_anew(const struct steps *steps, const struct match *match, int64_t time)
{
    const struct step_line *line = &match->step;

    if ((line->is_bar || (line->is_counted && match->drawing.is_drawing)) && !steps->lines_begin)
        return line->number == 0 &&
               (steps->last_line.number != 0 || line->of != steps->last_line.of ||
                !drawing_dates_from(match->drawing, steps->last, time));
    if (!(steps->others.wordings & ~usual_wordings(steps)) || steps->lines_begin)
        return false;
    int64_t aside = last_aside(&steps->others, usual_wordings(steps)),
            moment = usual_length(steps) / 10;

    return aside != MARK_NO_TIME && time - aside < moment && line->number >= 0 &&
           line->number <= steps->last_line.number;
}

static void take_first(struct steps *steps, const struct match *match, int64_t time)
{
    steps->first.state = FIRST_UNJUDGED;
    steps->first.period = (struct period){match->has_own_time ? match->before : steps->floor, time};
    steps->first.others = steps->others;
    steps->first.name = match->name;
    steps->first.line = match->step;
    /* The other lines have only the times of their arrival. */
    if (match->has_own_time)
        steps->first.others.wordings = 0;
}

bool steps_can_spare(struct steps *steps, const struct match *match)
{
    const struct step_line *line = &match->step;

    steps->late_lines = match->is_late ? steps->late_lines + 1 : 0;
    return match->is_late && line->is_counted && steps->last != MARK_NO_TIME &&
           line->number >= steps->last_line.number && steps->late_lines <= MOST_SPARED;
}

/* A count that goes back begins a stretch, somewhere after the last line. */
static void count_anew(struct steps *steps)
{
    struct other_lines others = steps->others;

    steps->has_hidden_end |=
        steps->last_line.is_bar && steps->last_line.number < steps->last_line.of;
    steps_break(steps, steps->last);
    steps->others = others;
}

/* Whether a line tells of the same step as the last. */
static bool repeats_last(struct steps *steps, const struct step_line *line, int64_t time)
{
    if (!line->is_counted)
        return is_redraw(steps, line, time) || is_of_another_worker(steps, line, time);
    return steps->last != MARK_NO_TIME && line->number <= steps->last_line.number;
}

void steps_take_match(struct steps *steps, const struct match *match, int64_t time)
{
    const struct step_line *line = &match->step;

    if (time == MARK_NO_TIME) {
        steps_break(steps, MARK_NO_TIME);
        steps->has_lost_line = true;
        return;
    }
    if (line->is_counted && steps->last != MARK_NO_TIME && !steps->lines_begin &&
        line->number < steps->last_line.number && line->worker == steps->last_line.worker)
        count_anew(steps);
    bool has_last = steps->last != MARK_NO_TIME;
    bool is_anew = has_last && starts_anew(steps, match, time);
    bool goes_back = has_last && line->is_counted && steps->lines_begin &&
                     line->number < steps->last_line.number;

    if (!is_anew && !goes_back && repeats_last(steps, line, time)) {
        steps->last_repeat = time;
        return;
    }
    progress_add(&steps->progress, line, time);
    if (has_last && line->is_counted && line->number > steps->last_line.number)
        steps->stride = line->number - steps->last_line.number;
    if (has_last && steps->lines_begin)
        add_begun_step(steps, time);
    else if (has_last && !is_anew)
        add_ended_step(steps, time, &match->name);
    else if (!has_last && !steps->lines_begin && !steps->has_lost_line &&
             !match->drawing.is_opening &&
             !((line->is_bar || (line->is_counted && line->of > 0)) && line->number == 0))
        take_first(steps, match, time);
    steps->has_lost_line = false;
    steps->last = steps->last_repeat = time;
    steps->last_line = match->step;
    steps->last_name.length = match->name.length;
    memcpy(steps->last_name.text, match->name.text, match->name.length);
    forget_others(steps);
}

void steps_take_other(struct steps *steps, uint32_t wording, int64_t time)
{
    unsigned slot = slot_of(wording);

    steps->others.wordings |= UINT64_C(1) << slot;
    steps->others.times[slot] = time;
    if (steps->first_aside == MARK_NO_TIME && !(usual_wordings(steps) >> slot & 1))
        steps->first_aside = time;
}

/* A step that a line has begun may have phases in it, as an epoch has. */
void steps_take_phase(struct steps *steps, uint32_t wording, int64_t time)
{
    bool is_within = steps->lines_begin && steps->last != MARK_NO_TIME &&
                     (!steps->count || usual_wordings(steps) >> slot_of(wording) & 1 ||
                      (time != MARK_NO_TIME && time - steps->last <= usual_length(steps) / 10));

    if (!is_within)
        steps_break(steps, time);
}

/* Lines begin their steps, whatever the option, if they count up to "3/3" and tell no result, and
 * the time of a step follows the last but did not precede the first. */
static void judge_last(struct steps *steps, int64_t end)
{
    const struct step_line *line = &steps->last_line;
    int64_t usual = usual_length(steps);
    int64_t rest = (steps->first_aside != MARK_NO_TIME ? steps->first_aside : end) - steps->last;

    bool is_long = usual >= LEAST_DOUBTFUL / 2, stands_out = is_long && rest > 2 * usual;
    bool may_begin = line->tells_a_result ? stands_out && line->of > 0
                                          : line->number >= 0 || stands_out ||
                                                (is_long && steps->first.is_immediate);

    if (!steps->first.is_unlike || 2 * rest < usual || rest < LEAST_DOUBTFUL || !may_begin)
        return;
    if (line->of > 0 && line->number + 1 >= line->of && is_long && !line->tells_a_result) {
        steps->first.is_held = false;
        steps->has_taken_for_beginnings = true;
        add_begun_step(steps, end);
    } else {
        steps->doubtful_seconds += (double)rest / MICROS;
    }
}

/* If steps end right after a line of their own, the program's exit is no part of the last. */
static int64_t end_of_begun(const struct steps *steps, int64_t time)
{
    int64_t end = MARK_NO_TIME;

    /* Other lines may be from a buffer that is flushed at the exit. */
    if (steps->ends_with_repeat)
        end = steps->last_repeat;
    else if (steps->ends_with_others && !steps->wordings_vary)
        end = last_aside(&steps->others, ~(steps->usual[0] & steps->others.wordings));
    return end > steps->last && 2 * (end - steps->last) > usual_length(steps) ? end : time;
}

void steps_break(struct steps *steps, int64_t time)
{
    bool has_end = steps->last != MARK_NO_TIME && time > steps->last;

    /* No count tells how many steps the last line has begun. */
    if (strides_over_missed(steps) > 0)
        steps->stride = median_of(steps, steps->strides);
    if (steps->first.state == FIRST_UNJUDGED)
        judge_first(steps, false);
    else if (has_end && steps->first.state == FIRST_JUDGED)
        judge_last(steps, time);
    if (has_end && steps->lines_begin)
        add_begun_step(steps, end_of_begun(steps, time));
    release_first(steps, true);
    write_counted(steps, (struct counted_step){0});
    steps->first.state = FIRST_NONE;
    steps->has_lost_line = false;
    steps->floor = time;
    steps->last = MARK_NO_TIME;
    forget_others(steps);
}
