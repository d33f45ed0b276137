#include "base/instant.h"

#include <math.h>
#include <stdlib.h>

#include "base/command.h"
#include "base/memory.h"
#include "base/stamp.h"
#include "base/zone.h"

static bool parse_duration(const char *text, struct instant *instant)
{
    static const struct {
        const char *names;
        int seconds;
    } units[] = {{"|s", 1}, {"m|min", MINUTE}, {"h", HOUR}, {"d", DAY}};
    bool absolute = *text == '@';
    char *unit;
    double value = strtod(text + absolute, &unit);

    for (size_t i = 0; i < COUNT(units) && unit > text + absolute; i++) {
        if (text_among(text_of(unit), units[i].names) && fabs(value * units[i].seconds) < 1e11) {
            *instant = (struct instant){absolute ? INSTANT_ABSOLUTE : INSTANT_ELAPSED,
                                        llround(value * units[i].seconds * MICROS)};
            return true;
        }
    }
    return false;
}

bool instant_parse(const char *text, struct instant *instant)
{
    const char *lacking = strlen(text) <= strlen("HH:MM")                          ? ":00"
                          : strlen(text) == strlen("YYYY-MM-DD") && text[4] == '-' ? " 00:00"
                                                                                   : "";
    AUTO_FREE char *full = memory_format("%s%s", text, lacking);
    struct text rest = text_of(full);
    struct stamp stamp;
    int clock = 0;
    bool is_stamp = stamp_take(&rest, &stamp).length && !rest.length;
    int micros = is_stamp ? stamp_micros(stamp.fraction) : 0;

    if (!is_stamp || (!stamp.is_epoch && !stamp.date.order && !strchr(text, ':')))
        return parse_duration(text, instant);
    if (!stamp_time_of_day(&stamp, &clock))
        return false;
    int64_t seconds = stamp.is_epoch ? stamp.epoch : clock;

    if (stamp.date.order && !stamp_wall(&stamp, &seconds))
        return false;
    if (stamp.date.order)
        seconds = stamp.has_offset ? seconds - stamp.offset : zone_resolve(seconds, 0);
    instant->kind = stamp.is_epoch || stamp.date.order ? INSTANT_ABSOLUTE : INSTANT_TIME_OF_DAY;
    instant->micros = seconds * MICROS + micros;
    return true;
}

struct instant instant_of_text(const char *text)
{
    struct instant instant = {INSTANT_NONE, 0};

    if (text && !instant_parse(text, &instant))
        command_misuse("'%s' is no time; give one such as 90s, 5min, 14:30, "
                       "'2027-01-02 14:30:00' or @SECONDS",
                       text);
    return instant;
}

double option_seconds(const char *name, double otherwise)
{
    const char *text = option_value(name);
    struct instant instant;

    if (!text)
        return otherwise;
    if (!parse_duration(text, &instant) || instant.kind != INSTANT_ELAPSED || instant.micros <= 0)
        command_misuse("%s takes a duration such as 90s, 5min or 1h, not '%s'", name, text);
    return (double)instant.micros / MICROS;
}

int64_t instant_resolve(struct instant instant, int64_t origin)
{
    if (instant.kind != INSTANT_TIME_OF_DAY)
        return instant.micros + (instant.kind == INSTANT_ELAPSED ? origin : 0);
    int64_t now = origin / MICROS + zone_offset(origin / MICROS);
    int64_t wall = now - now % DAY + instant.micros / MICROS;

    /* A time shortly before the start is taken as that; an earlier one is on the next day. */
    if (wall < now - HOUR)
        wall += DAY;
    return zone_resolve(wall, 0) * MICROS + instant.micros % MICROS;
}

struct instant instant_of_seconds(double seconds)
{
    return isnan(seconds) ? (struct instant){0}
                          : (struct instant){INSTANT_ABSOLUTE, llround(seconds * MICROS)};
}
