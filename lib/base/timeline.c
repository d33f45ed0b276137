#include "base/timeline.h"

#include <stdlib.h>

#include "base/period.h"
#include "base/zone.h"

/* A change of daylight-saving time is noticed only between samples at most this far apart. */
constexpr int QUARTER_HOUR = 15 * MINUTE;

static bool first_date_note(const struct timeline *timeline, bool *said)
{
    return !timeline->settings.dates_unused && first_time(said);
}

static int64_t floor_divide(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

void moment_set(struct moment *moment, int64_t micros, unsigned digits)
{
    moment->seconds = floor_divide(micros, MICROS);
    moment->digits = digits;
    micros -= moment->seconds * MICROS;
    for (int i = 5; i >= 0; i--, micros /= 10)
        moment->fraction[i] = (char)('0' + micros % 10);
}

void moment_set_exactly(struct moment *moment, int64_t micros, unsigned digits)
{
    moment_set(moment, micros, digits < 6 ? digits : 6);
    if (moment->digits < 6 && moment_micros(moment) != micros)
        moment->digits = 6;
}

bool timeline_parse_start(const char *text, struct timeline_settings *settings)
{
    struct text rest = text_of(text);
    struct stamp stamp;
    int64_t wall;

    settings->has_start = true;
    text_skip(&rest, "@");
    settings->start_is_day = !stamp_take(&rest, &stamp).length;
    if (settings->start_is_day) {
        stamp = (struct stamp){0};
        stamp_take_date(&rest, &stamp.date);
    }
    settings->start = stamp.epoch;
    settings->start_micros = stamp_micros(stamp.fraction);
    if (rest.length || stamp.is_epoch)
        return rest.length == 0;
    if (!stamp_wall(&stamp, &wall))
        return false;
    settings->start = stamp.has_offset ? wall - stamp.offset : zone_resolve(wall, 0);
    return true;
}

static int64_t wall_of_start(const struct timeline *timeline)
{
    return timeline->settings.start + zone_offset(timeline->settings.start);
}

void timeline_restart(struct timeline *timeline, struct input *input)
{
    timeline->input = input;
    timeline->continuing = timeline->own_offset = timeline->marked = false;
    timeline->minute.length = SIZE_MAX;
    timeline->checked_day = INT64_MIN;
    *timeline->zone = 0;
}

bool timeline_set_zone(struct timeline *timeline, struct text name)
{
    struct text rest = name;
    struct stamp stamp = {0};

    stamp_take_zone(&rest, &stamp);
    if (!stamp.names_zone || rest.length || name.length >= sizeof timeline->zone)
        return false;
    if (!text_is(name, timeline->zone))
        timeline->minute.length = SIZE_MAX;
    *(char *)mempcpy(timeline->zone, name.at, name.length) = 0;
    return true;
}

void timeline_suggest_order(struct timeline *timeline, bool day_first, bool certain)
{
    if (certain || (!timeline->order_known && !timeline->date.order)) {
        timeline->day_first = day_first;
        timeline->order_known = certain;
    }
}

/* Decides how to read the first date of the form 02/01/27. Of its two readings, `days`, the one
 * nearer to --date wins, or the one on the day of the stamp before. */
static void choose_order(struct timeline *timeline, const int64_t days[2])
{
    if (timeline->settings.has_start) {
        int64_t start = floor_divide(wall_of_start(timeline), DAY);

        timeline_suggest_order(timeline, llabs(days[1] - start) < llabs(days[0] - start), true);
    }
    for (int reading = 0; reading < 2 && timeline->started; reading++)
        if (llabs(days[reading] - floor_divide(timeline->now.seconds, DAY)) <= 1)
            timeline_suggest_order(timeline, reading, true);
    timeline->guessed = !timeline->order_known;
}

static void mention_guess(struct timeline *timeline)
{
    struct date date = timeline->date;

    if (timeline->guessed && first_date_note(timeline, &timeline->said.order))
        input_note(timeline->input,
                   "the date is ambiguous and taken as %d-%02d-%02d; a filter's --date sets it",
                   date.year, timeline->day_first ? date.day : date.month,
                   timeline->day_first ? date.month : date.day);
}

/* Reading 0 has the month first, 1 the day, and 2 the year. */
static bool day_by_reading(struct date date, int reading, int64_t *day)
{
    if (reading == 2)
        date = (struct date){.year = 2000 + date.month, .month = date.day, .day = date.year % 100};
    return stamp_day(date, reading == 1, day);
}

/* Gives the day of an ambiguous date by the reading that puts it soonest after the previous date.
 * So the time between samples is right even if the order of day and month was guessed wrong. */
static bool follow_guess(struct timeline *timeline, struct date date, int64_t *day)
{
    static const char *const leaders[] = {"month", "day", "year"};
    int64_t shortest = INT64_MAX, before, after;
    int best = 0;

    for (int reading = 0; reading < (date.short_year ? 3 : 2); reading++) {
        if ((reading == timeline->day_first || reading == 2 || !timeline->order_known) &&
            day_by_reading(timeline->date, reading, &before) &&
            day_by_reading(date, reading, &after) && after >= before && after - before < shortest) {
            shortest = after - before;
            best = reading;
        }
    }
    if (shortest == INT64_MAX)
        return false;
    if (shortest && best != timeline->day_first &&
        first_date_note(timeline, &timeline->said.wrong_order))
        input_note(timeline->input,
                   "this date suggests that the %s comes first, so the first date was misread",
                   leaders[best]);
    *day = timeline->day_of_date + shortest;
    return true;
}

static bool find_day(struct timeline *timeline, struct date date, int64_t *day)
{
    int64_t days[2];

    if (date.order == DATE_KNOWN)
        return stamp_day(date, false, day);
    bool valid[2] = {stamp_day(date, false, &days[0]), stamp_day(date, true, &days[1])};

    if (!valid[0] && !valid[1])
        return false;
    bool follows = timeline->date.order == DATE_EITHER;

    if (follows && (!timeline->order_known || timeline->continuing) &&
        follow_guess(timeline, date, day))
        return true;
    if (valid[0] != valid[1])
        timeline_suggest_order(timeline, valid[1], true);
    else if (!follows && days[0] != days[1])
        choose_order(timeline, days);
    *day = days[timeline->day_first];
    return true;
}

bool timeline_set_date(struct timeline *timeline, struct date date)
{
    if (!find_day(timeline, date, &timeline->day))
        return false;
    if (!timeline->has_day && timeline->settings.has_start && timeline->settings.start_is_day &&
        llabs(timeline->day - floor_divide(wall_of_start(timeline), DAY)) > 1 &&
        first_date_note(timeline, &timeline->said.own_date))
        input_note(timeline->input, "the log has a date of its own, and --date is not used");
    if (!timeline->has_day)
        timeline->own_offset = false;
    timeline->date = date;
    timeline->day_of_date = timeline->day;
    timeline->has_day = true;
    return true;
}

/* Gives a day to a log that has times of day only. */
static void assume_day(struct timeline *timeline, int time_of_day)
{
    if (timeline->settings.has_start) {
        int64_t lead = timeline->settings.start_is_day ? 0 : DAY / 2 - time_of_day;

        timeline->day = floor_divide(wall_of_start(timeline) + lead, DAY);
        timeline->has_day = true;
        return;
    }
    if (!timeline->started)
        timeline->now.offset = time_of_day;
    timeline->own_offset = true;
    if (first_date_note(timeline, &timeline->said.no_date))
        input_note(timeline->input,
                   "no date in the log, so time counts from zero; a filter's --date sets it");
}

static int zone_offset_at(struct timeline *timeline, int64_t wall)
{
    int64_t day = floor_divide(wall, DAY);

    if (day == timeline->checked_day)
        return timeline->now.offset;
    int64_t previous = timeline->started ? timeline->now.seconds : timeline->settings.start;

    if (zone_offset((day - 1) * DAY) == zone_offset((day + 2) * DAY))
        timeline->checked_day = day;
    return (int)(wall - zone_resolve(wall, previous));
}

/* The offset from UTC of a stamp that does not give one. TZ decides, unless the step from the
 * previous stamp shows that the log was written in another zone. */
static int offset_at(struct timeline *timeline, int64_t wall)
{
    int last = timeline->now.offset;
    int offset = timeline->own_offset ? last : zone_offset_at(timeline, wall);
    int64_t step = wall - (timeline->now.seconds + last), into_hour = wall % HOUR;

    if (!timeline->continuing)
        return offset;
    if (offset != last && step >= 0 && step <= QUARTER_HOUR) {
        input_note(timeline->input, "the clocks of the time zone change here but the log's does "
                                    "not; give the log's own zone with --tz");
        timeline->own_offset = true;
        return last;
    }
    if (offset != last || into_hour >= QUARTER_HOUR)
        return offset;
    if (step + HOUR > into_hour && step + HOUR <= QUARTER_HOUR) {
        input_note(timeline->input, "the clock goes back an hour, taken as the end of "
                                    "daylight-saving time; give the log's zone with --tz");
        timeline->own_offset = true;
        return last - HOUR;
    }
    if (step - HOUR > into_hour && step - HOUR <= QUARTER_HOUR)
        input_note(timeline->input, "the clock skips an hour: a gap, or the start of "
                                    "daylight-saving time if the zone is not the log's (--tz)");
    return offset;
}

/* A tool that prints only the time of day may have had the date put before its lines. */
static void borrow_day(struct timeline *timeline)
{
    struct text prefix = {timeline->input->stamp, timeline->input->stamp_length};
    struct stamp stamp;
    int64_t wall;

    if (!stamp_take(&prefix, &stamp).length)
        return;
    if (stamp.date.order) {
        timeline_set_date(timeline, stamp.date);
    } else if (stamp.is_epoch) {
        wall = stamp.epoch + zone_offset(stamp.epoch);
        timeline->day = floor_divide(wall, DAY);
        timeline->has_day = true;
    }
}

static bool place_wall_clock(struct timeline *timeline, const struct stamp *stamp,
                             struct moment *moment)
{
    int time_of_day;

    if (!stamp_time_of_day(stamp, &time_of_day) ||
        (stamp->date.order && !timeline_set_date(timeline, stamp->date)))
        return false;
    if (!timeline->has_day)
        borrow_day(timeline);
    if (!timeline->has_day)
        assume_day(timeline, time_of_day);
    timeline->timing = !timeline->has_day  ? TIMING_OF_DAY
                       : stamp->has_offset ? TIMING_ZONED
                                           : TIMING_LOCAL;
    mention_guess(timeline);
    if (stamp->names_zone && !stamp->has_offset && !zone_has_name(stamp->zone_name) &&
        first_date_note(timeline, &timeline->said.zone_name))
        input_note(timeline->input, "%.*s does not tell the zone, so TZ is used; --tz sets it",
                   TEXT_SHOWN(stamp->zone_name));
    int64_t wall = timeline->day * DAY + time_of_day;
    bool runs_on = timeline->continuing || (timeline->started && !timeline->date.order);

    if (runs_on && !stamp->twelve_hour && stamp->hour == 1 && stamp->minute < 15 &&
        (timeline->now.seconds + timeline->now.offset - timeline->day * DAY) / QUARTER_HOUR ==
            13 * 4 - 1)
        input_fail(timeline->input,
                   "the clock goes from 12 to 1, and has no AM or PM; log with 24 hours");
    /* A step back of up to an hour is the clock being set. A longer one is midnight. */
    if (!stamp->date.order && runs_on && wall < timeline->now.seconds + timeline->now.offset - HOUR)
        wall = ++timeline->day * DAY + time_of_day;
    moment->offset =
        stamp->has_offset && timeline->has_day ? stamp->offset : offset_at(timeline, wall);
    if (stamp->has_offset)
        timeline->checked_day = INT64_MIN;
    moment->seconds = wall - moment->offset;
    return true;
}

static void remember_minute(struct timeline *timeline, struct text text, const struct stamp *stamp)
{
    char *zeroed = (char *)timeline->minute.text, *stray = (char *)timeline->minute.stray;

    timeline->minute.length = SIZE_MAX;
    if (!stamp->seconds_at || text.length > sizeof timeline->minute.text)
        return;
    size_t seconds_at = (size_t)(stamp->seconds_at - text.at);
    size_t fraction_at = stamp->fraction.length ? (size_t)(stamp->fraction.at - text.at) : 0;

    memcpy(zeroed, text.at, sizeof timeline->minute.text);
    memset(stray, 0xff, sizeof timeline->minute.stray);
    memset(stray, 0, text.length);
    memset(zeroed + seconds_at, '0', 2);
    memset(zeroed + fraction_at, '0', stamp->fraction.length);
    memset(stray + fraction_at, 9, stamp->fraction.length);
    stray[seconds_at] = stamp->is_epoch ? 9 : 5; /* the "minute" of Unix time has 100 seconds */
    stray[seconds_at + 1] = 9;
    timeline->minute.length = text.length;
    timeline->minute.seconds_at = seconds_at;
    timeline->minute.fraction_at = fraction_at;
    timeline->minute.start =
        timeline->now.seconds - (stamp->is_epoch ? stamp->epoch % 100 : stamp->second);
}

bool timeline_read_general(struct timeline *timeline, struct text text)
{
    struct text rest = text;
    struct stamp stamp;
    struct moment moment = {0};

    if (!stamp_take(&rest, &stamp).length || rest.length)
        return false;
    /* A header's zone is that of its moment, and TZ knows better when that changes. */
    if (*timeline->zone && !stamp.names_zone &&
        (text_among(text_of(timeline->zone), "UTC|GMT") || !zone_has_name(text_of(timeline->zone))))
        stamp_take_zone(&(struct text){timeline->zone, strlen(timeline->zone)}, &stamp);
    if (stamp.is_epoch) {
        timeline->timing = TIMING_UNIX;
        moment.seconds = stamp.epoch;
        moment.offset = zone_offset(stamp.epoch);
        timeline->checked_day = INT64_MIN;
    } else if (!place_wall_clock(timeline, &stamp, &moment)) {
        return false;
    }
    if (timeline->started && moment.seconds < timeline->now.seconds - MINUTE &&
        first_date_note(timeline, &timeline->said.backwards))
        input_note(timeline->input, "time goes back by %lld s; rows keep the order of the input",
                   (long long)(timeline->now.seconds - moment.seconds));
    if (!stamp.seconds_at && first_time(&timeline->said.no_seconds))
        input_note(timeline->input, "the stamps have no seconds, as when a spreadsheet has saved "
                                    "the log; the samples of a minute share one time");
    moment.digits = (unsigned)stamp.fraction.length;
    if (moment.digits)
        memcpy(moment.fraction, stamp.fraction.at, moment.digits);
    timeline->now = moment;
    timeline->started = timeline->continuing = true;
    remember_minute(timeline, text, &stamp);
    return true;
}

void timeline_elapse(struct timeline *timeline, int64_t micros, unsigned digits)
{
    const struct timeline_settings *settings = &timeline->settings;

    timeline->timing = micros < EARLIEST_DATE ? TIMING_ELAPSED : TIMING_UNIX;
    moment_set_exactly(&timeline->now,
                       micros + (micros < EARLIEST_DATE ? timeline_start_micros(settings) : 0),
                       digits);
    timeline->started = true;
    timeline->minute.length = SIZE_MAX;
}

void timeline_mark(struct timeline *timeline, struct text stamp)
{
    timeline->marked = !timeline->input->cut && timeline_read(timeline, stamp);
    timeline->awaits_mark = !timeline->marked;
    if (!timeline->marked)
        input_skip(timeline->input, "no such time", stamp);
}

static unsigned decimals_of(int64_t micros)
{
    unsigned digits = 6;

    for (; digits && micros % 10 == 0; micros /= 10)
        digits--;
    return digits;
}

bool timeline_advance(struct timeline *timeline)
{
    const struct timeline_settings *settings = &timeline->settings;
    struct moment *now = &timeline->now;

    struct text prefix = {timeline->input->stamp, timeline->input->stamp_length};

    timeline->input->stamp_length = 0;
    if (timeline->marked || (prefix.length && timeline_read(timeline, prefix))) {
        timeline->marked = false;
        timeline->counted = 0;
        return true;
    }
    if (timeline->awaits_mark) {
        input_damage(timeline->input, "a sample with no date line before it; skipped");
        return false;
    }
    bool from_zero = !timeline->started && !settings->has_start;
    int64_t interval = settings->interval ? settings->interval : MICROS;
    unsigned digits = decimals_of(interval);

    if (from_zero && first_date_note(timeline, &timeline->said.no_time))
        input_note(timeline->input,
                   "no time in the log, so samples count from zero, %g s apart; "
                   "a filter's --date and --interval set that",
                   (double)interval / MICROS);
    else if (timeline->started && !settings->interval &&
             first_date_note(timeline, &timeline->said.no_time))
        input_note(timeline->input, "samples with no time of their own are taken as 1 s apart; "
                                    "--interval sets that");
    timeline->counted++;
    timeline->most_counted += timeline->counted > timeline->most_counted;
    if (timeline->started) {
        moment_set(now, moment_micros(now) + interval,
                   now->digits > digits && now->digits <= 6 ? now->digits : digits);
    } else {
        moment_set_exactly(now, timeline_start_micros(settings), digits);
        now->offset = from_zero ? 0 : zone_offset(settings->start);
    }
    timeline->started = true;
    timeline->minute.length = SIZE_MAX;
    return true;
}
