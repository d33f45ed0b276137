#include "marks/lateness.h"

#include "base/memory.h"

/* stdio's buffer has 4,096 bytes or more, less a line that began in the block before. */
constexpr int LEAST_BLOCK = 3900;

/* Microseconds. */
constexpr int TOLERANCE = MICROS / 10;  /* a line that cannot be later than this is on time */
constexpr int ONE_WRITE = MICROS / 200; /* a large block is read in parts, this far apart at most */
constexpr int LONGEST_EXIT = 2 * MICROS; /* from the last flush of a program to its end */
/* A longer lag of an own stamp may be a time zone's offset. */
constexpr int LONGEST_LAG = 600 * MICROS;

void lateness_open(struct lateness *lateness, const struct mark_settings *settings, bool flushed)
{
    *lateness =
        (struct lateness){.settings = settings,
                          .flushed = flushed,
                          .rules = memory_new(settings->rule_count + 1, sizeof *lateness->rules),
                          .last_burst = settings->start,
                          .last_block = settings->start};
    for (size_t i = 0; i < settings->rule_count; i++)
        lateness->rules[i].last = settings->start;
}

/* With no earlier time known, the wait may have been of any length. */
static int64_t wait_since(int64_t earlier, int64_t time)
{
    return earlier == MARK_NO_TIME ? INT64_MAX : time - earlier;
}

static bool comes_at_exit(const struct lateness *lateness, int64_t time, int64_t wait)
{
    int64_t end = lateness->settings->end;

    return end != MARK_NO_TIME && end - time < LONGEST_EXIT && end - time < wait / 4;
}

enum verdict { ON_TIME, SUSPECT, LATE };

/* A flushed stdio block starts and ends at arbitrary lines, so a phase's line at its edge more
 * likely starts or follows one long print. Only the very first block must start with line 1. */
static enum verdict classify_block(const struct lateness *lateness, struct burst burst,
                                   const struct match *match, bool is_step)
{
    bool is_at_edge = match->line == burst.last_line ||
                      (match->line == burst.first_line && (lateness->flushed || match->line > 1));

    if (lateness->block_wait <= TOLERANCE)
        return ON_TIME;
    return !is_step && is_at_edge && lateness->rules[match->rule].lines == 1 ? SUSPECT : LATE;
}

static enum verdict classify(const struct lateness *lateness, struct burst burst,
                             const struct match *match, bool is_block)
{
    const struct rule_history *rule = &lateness->rules[match->rule];
    bool is_step = role_repeats(lateness->settings->rules[match->rule].role);
    bool is_trusted = lateness->flushed && rule->is_prompt;
    int64_t wait = wait_since(rule->last, burst.time);
    bool at_exit = comes_at_exit(lateness, burst.time, wait);
    /* The line that ends the last phase is often the program's last. */
    bool ends_flushed_phase = lateness->flushed && lateness->has_prompt_phase &&
                              lateness->settings->rules[match->rule].role == RULE_UNTIL;
    /* Even a program that flushes each line prints two together if a phase is empty. */
    bool may_pair = !at_exit && (lateness->flushed || (rule->is_prompt && !is_step));

    if (burst.is_delayed)
        return LATE;
    if (is_block && !is_trusted && (!at_exit || rule->is_prompt))
        return classify_block(lateness, burst, match, is_step);
    /* tqdm flushes each drawing, and often draws several times in a row. */
    if (wait <= TOLERANCE || (is_step && is_trusted) ||
        (match->drawing.is_drawing && lateness->has_prompt_bar))
        return ON_TIME;
    if (rule->lines > (may_pair ? 2 : 1) || (at_exit && !rule->is_prompt && !ends_flushed_phase))
        return LATE;
    /* The flush may have come after a later line. That shifts steps, but does not change them. */
    bool is_followed = !is_step && match->line != burst.last_line &&
                       wait_since(lateness->last_burst, burst.time) > TOLERANCE;

    return is_followed && !lateness->flushed && !rule->is_prompt ? SUSPECT : ON_TIME;
}

/* Counts each rule's lines in a burst. Identical ones count once, as parallel workers print those
 * together. That excludes steps in an unflushed stream, where successive ones may be identical. */
static void count_lines(struct lateness *lateness, const struct match *matches, size_t count)
{
    for (size_t i = 0; i < count; i++)
        lateness->rules[matches[i].rule].lines = 0;
    for (size_t i = 0; i < count; i++) {
        struct rule_history *rule = &lateness->rules[matches[i].rule];
        bool may_repeat =
            lateness->flushed || !role_repeats(lateness->settings->rules[matches[i].rule].role);

        if (matches[i].kind == MATCH_OTHER || matches[i].continues_line)
            continue;
        rule->lines += !rule->lines || !may_repeat || rule->checksum != matches[i].checksum;
        rule->checksum = matches[i].checksum;
    }
}

/* A line may also quote an older time, such as the start of the run. */
static bool own_stamp_shows_lateness(const struct lateness *lateness, const struct match *match)
{
    struct own_stamp own = match->own;
    int64_t latest = own.time + own.resolution, lag = match->time - latest;

    return own.has_date && lag > TOLERANCE && lag < LONGEST_LAG && latest > lateness->last_burst &&
           own.time != lateness->rules[match->rule].last_own;
}

static void take_own_stamp(struct match *match)
{
    match->is_late = false;
    match->has_own_time = true;
    match->time = match->own.time;
    if (match->own_before.time)
        match->before = match->own_before.time;
    else if (match->before > match->time)
        match->before = MARK_NO_TIME;
}

void lateness_judge(struct lateness *lateness, struct burst burst, struct match *matches,
                    size_t count)
{
    int64_t since_block = wait_since(lateness->last_block, burst.time);
    bool continues = lateness->block_wait && since_block < ONE_WRITE;
    bool is_block = burst.size >= LEAST_BLOCK || continues;

    /* The parts of one block share its wait, unless they flow on without a pause. */
    if (is_block && (!continues || burst.time - lateness->block_start > TOLERANCE)) {
        lateness->block_wait = since_block > 0 ? since_block : 1;
        lateness->block_start = burst.time;
    }
    lateness->has_prompt_bar |=
        burst.opens_bar && !is_block &&
        !comes_at_exit(lateness, burst.time, wait_since(lateness->last_burst, burst.time));
    count_lines(lateness, matches, count);
    for (size_t i = 0; i < count; i++) {
        if (matches[i].kind == MATCH_OTHER)
            continue;
        enum verdict verdict = classify(lateness, burst, &matches[i], is_block);

        matches[i].is_late = verdict == LATE || own_stamp_shows_lateness(lateness, &matches[i]);
        matches[i].is_suspect = verdict == SUSPECT && !matches[i].is_late;
        matches[i].is_delayed = burst.is_delayed;
    }
    for (size_t i = 0; i < count; i++) {
        struct match *match = &matches[i];
        struct rule_history *rule = &lateness->rules[match->rule];

        if (match->kind == MATCH_OTHER)
            continue;
        rule->is_prompt |= !match->is_late && !match->is_suspect && !is_block;
        lateness->has_prompt_phase |=
            rule->is_prompt && lateness->settings->rules[match->rule].role == RULE_PHASE;
        rule->is_buffered |= match->is_late && !burst.is_delayed;
        rule->last = burst.time;
        rule->last_own = match->own.time;
        if (match->is_late && match->own.time)
            take_own_stamp(match);
    }
    lateness->last_burst = burst.time;
    if (burst.size >= LEAST_BLOCK)
        lateness->last_block = burst.time;
}

bool lateness_decide(const struct lateness *lateness, struct match *match, bool must)
{
    const struct rule_history *rule = &lateness->rules[match->rule];

    if (!match->is_suspect)
        return true;
    match->is_late = rule->is_buffered && !rule->is_prompt;
    if (match->is_late && match->own.time)
        take_own_stamp(match);
    return rule->is_buffered || rule->is_prompt || must;
}

void lateness_close(struct lateness *lateness)
{
    free(lateness->rules);
}
