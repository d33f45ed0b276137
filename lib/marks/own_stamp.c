#include "marks/own_stamp.h"

#include "base/stamp.h"
#include "base/zone.h"

/* As in "INFO trainer 2027-01-02 10:20:28". */
constexpr int WORDS_BEFORE = 2;

/* Returns the Unix microseconds of a stamp on a clock that is `offset` ahead of UTC, or 0. One with
 * no date is of the last day on which it is not after `latest`. */
static int64_t time_of(const struct stamp *stamp, int offset, int64_t latest)
{
    int64_t seconds = stamp->epoch;
    int time_of_day;

    if (stamp->is_epoch)
        return seconds * MICROS + stamp_micros(stamp->fraction);
    if (!stamp_time_of_day(stamp, &time_of_day))
        return 0;
    if (!stamp_wall(stamp, &seconds))
        seconds = (latest / MICROS + offset - time_of_day) / DAY * DAY + time_of_day;
    return (seconds - offset) * MICROS + stamp_micros(stamp->fraction);
}

static struct own_stamp choose_zone(const struct stamp *stamp, int64_t earliest, int64_t arrival)
{
    const int offsets[] = {stamp->has_offset ? stamp->offset : zone_offset(arrival / MICROS),
                           stamp->has_offset ? stamp->offset : 0};
    struct own_stamp own = {.resolution = MICROS,
                            .has_date = stamp->is_epoch || stamp->date.order == DATE_KNOWN};

    for (size_t digits = 0; digits < stamp->fraction.length && own.resolution > 1; digits++)
        own.resolution /= 10;
    for (int i = 0; i < 2; i++) {
        int64_t time = time_of(stamp, offsets[i], arrival + own.resolution);

        if (time + own.resolution > earliest && time <= arrival + own.resolution && time > own.time)
            own.time = time;
    }
    return own.time ? own : (struct own_stamp){0};
}

/* A quick look for "1:2", or the ten digits of Unix time. */
static bool may_have_stamp(struct text line)
{
    size_t digits = 0;

    for (size_t i = 0; i + 1 < line.length && i < TEXT_PADDING; i++) {
        if (digits == 10 || (digits && line.at[i] == ':' && is_digit(line.at[i + 1])))
            return true;
        digits = is_digit(line.at[i]) ? digits + 1 : 0;
    }
    return false;
}

struct own_stamp own_stamp_find(struct text line, int64_t earliest, int64_t arrival)
{
    struct stamp stamp;

    if (!may_have_stamp(line))
        return (struct own_stamp){0};
    for (int word = 0; word <= WORDS_BEFORE && line.length; word++, text_word(&line)) {
        struct text rest = line;

        if (stamp_take(&rest, &stamp).length && stamp.seconds_at)
            return choose_zone(&stamp, earliest, arrival);
    }
    return (struct own_stamp){0};
}
