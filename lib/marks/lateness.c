#include "marks/lateness.h"

#include <stdlib.h>

#include "base/memory.h"
#include "marks/matches.h"

/* stdio's buffer has 4,096 bytes or more, and the line that straddles its start is stamped earlier.
 */
enum { LEAST_BLOCK = 3900 };

/* Microseconds. */
enum {
    TOLERANCE = MICROS / 10,    /* a line that cannot be later than this is on time */
    ONE_WRITE = MICROS / 200,   /* a large block is read in parts, this far apart at most */
    LONGEST_EXIT = 2 * MICROS,  /* from the last flush of a program to its end */
    LONGEST_LAG = 600 * MICROS, /* of an own stamp that alone shows a delay; more may be a zone's */
};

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

static bool shows_lateness(const struct lateness *lateness, struct burst burst,
                           const struct match *match, bool is_block)
{
    const struct rule_history *rule = &lateness->rules[match->rule];
    bool is_step = lateness->settings->rules[match->rule].role == RULE_STEP;
    bool is_trusted = lateness->flushed && rule->is_prompt;
    int64_t wait = wait_since(rule->last, burst.time);
    bool at_exit = comes_at_exit(lateness, burst.time, wait);

    if (burst.is_delayed)
        return true;
    if (is_block && !is_trusted)
        return lateness->block_wait > TOLERANCE;
    if (wait <= TOLERANCE || (is_step && is_trusted))
        return false;
    /* A program that does write at once may still have an empty phase. */
    if (rule->lines >= (lateness->flushed && !at_exit ? 3 : 2))
        return true;
    if (rule->is_prompt)
        return false;
    /* The flush may have come after a later line. That shifts steps, but does not change them. */
    return at_exit || (!lateness->flushed && !is_step && match->line != burst.last_line &&
                       wait_since(lateness->last_burst, burst.time) > TOLERANCE);
}

/* Workers that all print a line at one time are no sign of a buffer. */
static void count_lines(struct lateness *lateness, const struct match *matches, size_t count)
{
    for (size_t i = 0; i < count; i++)
        lateness->rules[matches[i].rule].lines = 0;
    for (size_t i = 0; i < count; i++) {
        struct rule_history *rule = &lateness->rules[matches[i].rule];

        rule->lines += !rule->lines || rule->checksum != matches[i].checksum;
        rule->checksum = matches[i].checksum;
    }
}

/* Returns whether the arrival was the time of the printing. */
static bool settle_time(struct match *match, bool shows_late)
{
    int64_t lag = match->time - match->own.time - match->own.resolution;
    bool own_shows_late = match->own.has_date && lag > TOLERANCE && lag < LONGEST_LAG;

    if (!shows_late && !own_shows_late)
        return true;
    match->is_late = !match->own.time;
    if (match->own.time) {
        match->time = match->own.time;
        match->before = match->own_before.time         ? match->own_before.time
                        : match->before <= match->time ? match->before
                                                       : MARK_NO_TIME;
    }
    return false;
}

void lateness_judge(struct lateness *lateness, struct burst burst, struct match *matches,
                    size_t count)
{
    int64_t since_block = wait_since(lateness->last_block, burst.time);
    bool continues = lateness->block_wait && since_block < ONE_WRITE;
    bool is_block = burst.size >= LEAST_BLOCK || continues;

    /* The parts of one block add up to a short time, and blocks that flow without a pause do not.
     */
    if (is_block && (!continues || burst.time - lateness->block_start > TOLERANCE)) {
        lateness->block_wait = since_block > 0 ? since_block : 1;
        lateness->block_start = burst.time;
    }
    count_lines(lateness, matches, count);
    for (size_t i = 0; i < count; i++)
        matches[i].is_late = shows_lateness(lateness, burst, &matches[i], is_block);
    for (size_t i = 0; i < count; i++) {
        struct rule_history *rule = &lateness->rules[matches[i].rule];

        rule->is_prompt |= settle_time(&matches[i], matches[i].is_late) && !is_block;
        rule->last = burst.time;
        matches[i].is_delayed = burst.is_delayed;
    }
    lateness->last_burst = burst.time;
    if (burst.size >= LEAST_BLOCK)
        lateness->last_block = burst.time;
}

void lateness_close(struct lateness *lateness)
{
    free(lateness->rules);
}
