#include "runs/pile/pile_time.h"

#include "base/memory.h"
#include "base/zone.h"

/* Seconds. Zones differ by quarters of an hour, and by 26 hours at most. */
constexpr int ZONE_STEP = 15 * MINUTE;
constexpr int FURTHEST_ZONE = 26 * HOUR;
constexpr int LONGEST_PAUSE = 10 * MINUTE;

/* Logs that have only the time of day get this one, which is not shown. */
constexpr int NO_DAY = 7 * DAY;

static double overlap(struct period a, struct period b)
{
    return period_seconds(period_within(a, b));
}

static struct period moved(struct period period, int64_t seconds)
{
    return (struct period){period.start + seconds * MICROS, period.end + seconds * MICROS};
}

static bool has_date(const struct pile_file *file)
{
    const struct timeline_settings *time = &file->settings.time;

    return file->traits.timing >= TIMING_LOCAL ||
           (time->has_start && (file->traits.timing == TIMING_OF_DAY || !time->start_is_day));
}

/* A log with a date line before its first sample, and no other, could span any time. */
static bool is_dated(const struct pile_file *file)
{
    return pile_file_counts(file) && has_date(file) &&
           !(file->traits.guesses_interval && !file->settings.time.has_start);
}

static bool knows_its_zone(const struct pile_file *file)
{
    return file->traits.timing != TIMING_LOCAL || file->is_placed;
}

/* How far apart two logs of one run may begin, or end. */
static double slack(const struct pile_file *a, const struct pile_file *b)
{
    double shorter = fmin(period_seconds(a->period), period_seconds(b->period));

    return fmin(0.1 * shorter, 2 * MINUTE) +
           2 * fmin((double)(a->step > b->step ? a->step : b->step) / MICROS, MINUTE) + 1;
}

/* Whether a log begins and ends as another does, once it is moved by so many seconds. */
static bool ends_agree(const struct pile_file *file, const struct pile_file *other, int64_t seconds)
{
    struct period period = moved(file->period, seconds);

    return period_seconds(period) >= 2 &&
           fabs((double)(period.start - other->period.start)) <= slack(file, other) * MICROS &&
           fabs((double)(period.end - other->period.end)) <= slack(file, other) * MICROS;
}

/* Whether it plainly belongs where it is: beside another log, or after one of its kind. */
static bool is_settled(const struct pile *pile, const struct pile_file *file,
                       const struct pile_file *anchor)
{
    FOR_EACH (other, pile->files, pile->count)
        if (other != file && is_dated(other) &&
            ((other == anchor && ends_agree(file, other, 0)) ||
             (other->kind == file->kind &&
              fabs(overlap(file->period, other->period)) <= slack(file, other))))
            return true;
    return false;
}

typedef bool file_test(const struct pile_file *file);

/* The others are held against the log that has the most of them within reach of a change of zone;
 * among equals, against one that knows its zone, and then the longest. Logs that are all of one
 * instant make no run, and come last. */
static struct pile_file *find_anchor(struct pile *pile, file_test *qualifies, double reach)
{
    struct pile_file *best = NULL;
    double best_score = -1;

    FOR_EACH (file, pile->files, pile->count) {
        if (!qualifies(file) || file->is_output)
            continue;
        double near = 0, beside = 0;
        struct period all = file->period;

        FOR_EACH (other, pile->files, pile->count) {
            bool is_near = qualifies(other) && overlap(file->period, other->period) > -reach;

            near += is_near;
            all = is_near ? period_around(all, other->period) : all;
            beside += qualifies(other) && overlap(file->period, other->period) >= 0;
        }
        double score = ((near * 2 + (reach > LONGEST_PAUSE && knows_its_zone(file))) *
                            (double)(pile->count + 1) +
                        beside) *
                           1e9 +
                       fmin(period_seconds(file->period), 1e9 - 1);

        score = all.end > all.start ? score : 0;
        if (score > best_score) {
            best = file;
            best_score = score;
        }
    }
    return best;
}

static void start_near(const struct pile *pile, struct pile_file *file, int64_t seconds)
{
    file->settings.time.has_start = true;
    file->settings.time.start = seconds;
    pile_reread(pile, file);
}

/* Of the two ways to read a date such as 02/01/27, a log that has no such doubt tells which. */
static void settle_dates(struct pile *pile)
{
    FOR_EACH (file, pile->files, pile->count) {
        const struct pile_file *nearest = NULL;

        FOR_EACH (other, pile->files, pile->count)
            if (is_dated(other) && !other->traits.date_is_guess && file->traits.date_is_guess &&
                (!nearest ||
                 overlap(file->period, other->period) > overlap(file->period, nearest->period)))
                nearest = other;
        if (!nearest || !is_dated(file))
            continue;
        start_near(pile, file, nearest->period.start / MICROS);
        if (overlap(file->period, nearest->period) < -FURTHEST_ZONE) {
            file->settings.time.has_start = false;
            pile_reread(pile, file);
        }
    }
}

static void move_to_zone(const struct pile *pile, struct pile_file *file, int offset,
                         const char *proof, const struct pile_file *other)
{
    free(file->zone);
    file->zone = zone_fixed(offset);
    file->is_placed = true;
    file->remark =
        memory_format("its clock is taken as UTC%c%d:%02d, %s %s", offset < 0 ? '-' : '+',
                      abs(offset) / HOUR, abs(offset) % HOUR / MINUTE, proof, other->name);
    pile_reread(pile, file);
}

/* The clock of one machine has one zone, which some of its logs name. */
static void borrow_zone(const struct pile *pile, struct pile_file *file)
{
    FOR_EACH (other, pile->files, pile->count) {
        int offset = other->traits.offset, shift = file->traits.offset - offset;
        double before = overlap(file->period, other->period),
               after = overlap(moved(file->period, shift), other->period);

        if (shift && is_dated(other) && (other->traits.timing == TIMING_ZONED || other->remark) &&
            after >= 0 && (after > before || (offset && after >= before)) &&
            !ends_agree(file, other, 0)) {
            move_to_zone(pile, file, offset, "like that of", other);
            return;
        }
    }
}

static bool is_offset_of_a_zone(int64_t offset)
{
    static const int odd_minutes[] = {-570, -210, -150, 210, 270, 330, 345,
                                      390,  525,  570,  630, 765, 825};

    FOR_EACH (minutes, odd_minutes, COUNT(odd_minutes))
        if (offset == (int64_t)*minutes * MINUTE)
            return true;
    return offset % HOUR == 0 && offset >= -12 * HOUR && offset <= 14 * HOUR;
}

/* Two logs that begin and end together, but for whole quarters of an hour, are of one run. Two of
 * one tool may as well be of a job that runs every hour. */
static void compare_ends(const struct pile *pile, struct pile_file *file,
                         const struct pile_file *anchor)
{
    double distance = (double)(anchor->period.start - file->period.start) / MICROS;
    int64_t shift = llround(distance / ZONE_STEP) * ZONE_STEP, offset = file->traits.offset - shift;

    if (!shift || llabs(shift) > FURTHEST_ZONE || !ends_agree(file, anchor, shift) ||
        is_settled(pile, file, anchor))
        return;
    if (file->kind == anchor->kind || (knows_its_zone(anchor) && !is_offset_of_a_zone(offset)))
        return;
    if (knows_its_zone(anchor))
        move_to_zone(pile, file, (int)offset, "as it then begins and ends with", anchor);
    else
        file->apart = memory_format(
            "it begins and ends %g h %s %s, as if in another zone, and neither names its own; "
            "--tz %s=ZONE settles that",
            (double)llabs(shift) / HOUR, shift > 0 ? "before" : "after", anchor->name,
            basename(file->name));
}

static void settle_zones(struct pile *pile)
{
    const struct pile_file *anchor = find_anchor(pile, is_dated, FURTHEST_ZONE);

    /* A log whose zone is settled tells that of others. */
    for (int round = 0; round < 3 && anchor; round++) {
        FOR_EACH (file, pile->files, pile->count) {
            if (!is_dated(file) || knows_its_zone(file))
                continue;
            if (round != 1)
                borrow_zone(pile, file);
            else if (file != anchor)
                compare_ends(pile, file, anchor);
        }
    }
}

static bool has_time_of_day(const struct pile_file *file)
{
    return pile_file_counts(file) && file->traits.timing == TIMING_OF_DAY &&
           !file->settings.time.has_start;
}

static struct pile_file *find_longest(struct pile *pile, file_test *qualifies)
{
    struct pile_file *longest = NULL;

    FOR_EACH (file, pile->files, pile->count)
        if (qualifies(file) && !file->is_output &&
            (!longest || period_seconds(file->period) > period_seconds(longest->period)))
            longest = file;
    return longest;
}

/* Takes in the dated logs that lie at or near the pile's period, which grows with them. */
static void take_neighbours(struct pile *pile, bool *is_in)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < pile->count; i++) {
            const struct pile_file *file = &pile->files[i];

            if (is_in[i] || !is_dated(file) ||
                overlap(file->period, pile->period) < (file->is_output ? 0 : -LONGEST_PAUSE))
                continue;
            has_grown = is_in[i] = true;
            if (!file->is_output)
                pile->period = period_around(pile->period, file->period);
        }
    }
}

/* A time of day is proof of the day only if the pile has that time just once. */
static bool take_by_time_of_day(struct pile *pile, struct pile_file *file,
                                const struct pile_file *anchor)
{
    struct pile_file before = *file;

    if (period_seconds(pile->period) + period_seconds(file->period) >= DAY &&
        period_seconds(pile->period) > 12 * HOUR)
        return false;
    if (!file->is_placed && anchor->traits.timing != TIMING_UNIX &&
        anchor->traits.offset != zone_offset(anchor->period.start / MICROS) &&
        anchor->traits.offset) {
        free(file->zone);
        file->zone = zone_fixed(anchor->traits.offset);
    }
    start_near(pile, file,
               (pile->period.start / 2 +
                (pile->period.end - (before.period.end - before.period.start)) / 2) /
                   MICROS);
    if (overlap(file->period, pile->period) < 0) {
        file->settings.time = before.settings.time;
        pile_reread(pile, file);
        return false;
    }
    if (pile->timing >= TIMING_LOCAL)
        file->remark =
            memory_format("it has no date, and is taken to be of the day of %s", anchor->name);
    if (!file->is_output)
        pile->period = period_around(pile->period, file->period);
    return true;
}

static char *why_apart(const struct pile *pile, const struct pile_file *file,
                       const struct pile_file *anchor)
{
    const char *name = basename(file->name);
    double hours = -overlap(file->period, pile->period) / HOUR;

    if (file->traits.guesses_interval && has_date(file))
        return memory_format(
            "only its start has a time; --interval %s=SECONDS gives the others theirs", name);
    if (file->traits.timing == TIMING_COUNTED)
        return memory_format(
            "it has no times; --date '%s=YYYY-MM-DD HH:MM:SS' and --interval %s=SECONDS give them",
            name, name);
    if (!has_date(file))
        return memory_format(
            file->traits.timing == TIMING_ELAPSED
                ? "its times count from its start; --date '%s=YYYY-MM-DD HH:MM:SS' says when that was"
                : "it has no date, and its times of day do not prove one; --date %s=YYYY-MM-DD gives it, and --tz its zone",
            name);
    if (hours > FURTHEST_ZONE / (double)HOUR)
        return memory_format(
            "it does not overlap in time with %s, but lies %.0f days from it%s%s%s", anchor->name,
            hours / 24, file->traits.date_is_guess ? "; its date is ambiguous, and --date " : "",
            file->traits.date_is_guess ? name : "",
            file->traits.date_is_guess ? "=YYYY-MM-DD settles that" : "");
    return memory_format(
        "it does not overlap in time with %s, but lies %.2g h from it; if their zones differ, --tz FILE=ZONE settles that",
        anchor->name, hours);
}

void pile_line_up(struct pile *pile)
{
    AUTO_FREE bool *is_in = memory_new(pile->count + 1, sizeof *is_in);

    settle_dates(pile);
    settle_zones(pile);
    struct pile_file *anchor = find_anchor(pile, is_dated, LONGEST_PAUSE);

    pile->timing = TIMING_LOCAL;
    if (!anchor && (anchor = find_longest(pile, has_time_of_day))) {
        pile->timing = TIMING_OF_DAY;
        anchor->settings.time.start_is_day = anchor->settings.time.dates_unused = true;
        start_near(pile, anchor, zone_resolve(NO_DAY, 0));
    } else if (!anchor && (anchor = find_longest(pile, pile_file_counts))) {
        pile->timing = anchor->traits.timing;
    }
    if (!anchor)
        return;
    pile->period = anchor->period;
    is_in[anchor - pile->files] = true;
    if (pile->timing >= TIMING_LOCAL)
        take_neighbours(pile, is_in);
    for (size_t i = 0; i < pile->count; i++) {
        struct pile_file *file = &pile->files[i];

        if (!is_in[i] && has_time_of_day(file) && pile->timing >= TIMING_OF_DAY)
            is_in[i] = take_by_time_of_day(pile, file, anchor);
        if (!is_in[i] && pile_file_counts(file))
            file->apart = why_apart(pile, file, anchor);
    }
}
