#include "formats/counters/polls.h"

#include "base/message.h"

/* Samples with the same stamp, as a fast loop around date(1) writes them, count as one. */
static void end_interval(struct polls *polls)
{
    int64_t now = moment_micros(&polls->time);
    bool follows = polls->has_start && polls->placed && now >= polls->start;

    if (follows && now == polls->start)
        return;
    polls->settle(polls->filter, follows ? (double)(now - polls->start) / MICROS : 0);
    polls->written += follows;
    polls->interval++;
    polls->start = now;
    polls->has_start = polls->placed;
}

/* Whether damage took rows from the sample, whose devices would then seem to be gone. */
static bool is_short(const struct polls *polls)
{
    return polls->lost && polls->rows < polls->whole_rows;
}

void polls_end_sample(struct polls *polls, bool is_whole)
{
    bool left_out = is_whole && is_short(polls);

    if (!polls->open)
        return;
    polls->open = false;
    if (is_whole) {
        polls->whole_rows = polls->rows;
        polls->whole_end = polls->last;
    }
    if (left_out) {
        polls->whole_end = NULL;
        return;
    }
    if (is_whole)
        polls->whole = polls->sample;
    end_interval(polls);
}

void polls_begin_sample(struct polls *polls)
{
    polls_end_sample(polls, true);
    polls->sample++;
    polls->open = true;
    polls->lost = polls->just_lost;
    polls->placed = timeline_advance(&polls->filter->timeline);
    polls->time = polls->filter->timeline.now;
    polls->tables = 0;
    polls->rows = 0;
}

void polls_take_aside(struct polls *polls, struct text line, const char *cause)
{
    struct filter *filter = polls->filter;
    struct text date;

    line = text_trim(line);
    if (text_is(line, "...")) {
        if (polls->parted)
            polls_begin_sample(polls);
        polls->parted = false;
        polls_end_sample(polls, false);
    } else if ((date = stamp_alone(line)).length) {
        timeline_mark(&filter->timeline, date);
        polls->parted = true;
    } else if (line.length && *line.at != '#' && !text_starts(line, "--") &&
               !text_starts(line, "==")) {
        input_skip(&filter->input, cause, line);
        polls->lost = polls->just_lost = true;
    }
}

void polls_close(struct polls *polls)
{
    struct filter *filter = polls->filter;

    polls->lost |= polls->last != polls->whole_end;
    if (polls->open && is_short(polls))
        report("the last sample lacks rows, and is left out");
    polls_end_sample(polls, true);
    if (!polls->written && !filter->failed && !filter->settings.may_be_empty) {
        report("a rate needs two samples at different times; procpoll takes them");
        filter->failed = true;
    }
}
