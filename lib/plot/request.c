#include "plot/request.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/stamp.h"
#include "base/zone.h"
#include "series/columns.h"

static bool parse_line(struct text text, struct line_request *line)
{
    text_split(&text, '=', &line->name);
    if (!text.at) {
        line->terms[line->term_count++] = line->name;
        return line->name.length > 0;
    }
    for (bool subtracted = false; line->term_count < MOST_TERMS;) {
        size_t length = strcspn(text.at, "+-,");

        line->subtracted[line->term_count] = subtracted;
        line->terms[line->term_count++] = text_trim((struct text){text.at, length});
        if (!length || length == text.length)
            return length && line->name.length;
        subtracted = text.at[length] == '-';
        text = text_after(text, length + 1);
    }
    return false;
}

static bool adds_like_things(const struct line_request *line)
{
    const struct unit *first = column_unit(line->terms[0]);

    for (size_t i = 1; first && i < line->term_count; i++) {
        const struct unit *unit = column_unit(line->terms[i]);

        if (unit && strcmp(unit->quantity, first->quantity) != 0)
            return false;
    }
    return true;
}

bool request_add_panel(struct request *request, const char *list)
{
    struct panel_request *panel = APPEND(request->panels, request->panel_count);

    for (struct text rest = text_of(list), item; text_split(&rest, ',', &item);)
        if (!parse_line(text_trim_start(item), APPEND(panel->lines, panel->line_count)) ||
            !adds_like_things(&panel->lines[panel->line_count - 1]))
            return false;
    return true;
}

struct panel_request *request_current_panel(struct request *request)
{
    return request->panel_count ? &request->panels[request->panel_count - 1] : &request->common;
}

bool request_add_filter(struct request *request, const char *text)
{
    struct panel_request *panel = request_current_panel(request);
    struct key_filter *filter = APPEND(panel->filters, panel->filter_count);

    filter->values = text_of(text);
    text_split(&filter->values, '=', &filter->key);
    filter->negated = text_ends(filter->key, "!");
    filter->key.length -= filter->negated;
    return filter->key.length && filter->values.length;
}

static bool is_in_range(struct text range, struct text value)
{
    struct text least;

    text_split(&range, '-', &least);
    if (!text_is_digits(value) || !text_is_digits(least) || !text_is_digits(range))
        return false;
    long number = strtol(value.at, NULL, 10);

    return number >= strtol(least.at, NULL, 10) && number <= strtol(range.at, NULL, 10);
}

bool key_filter_passes(const struct key_filter *filter, struct text value)
{
    for (struct text rest = filter->values, item; text_split(&rest, ',', &item);)
        if (text_equal(item, value) || is_in_range(item, value))
            return !filter->negated;
    return filter->negated;
}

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
    char *full = memory_format("%s%s", text, lacking);
    struct text rest = text_of(full);
    struct stamp stamp;
    int clock = 0;
    bool is_stamp = stamp_take(&rest, &stamp).length && !rest.length;
    int micros = is_stamp ? stamp_micros(stamp.fraction) : 0;

    free(full);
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
