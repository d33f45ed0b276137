#include "plot/layout/ticks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "base/stamp.h"
#include "base/zone.h"

/* Earlier times count from zero, or are times of day without a date. */
constexpr int EARLIEST_DATE = 365 * DAY;

/* The least of 1, 2, 5, 10, 20 ... that is at least `rough`. */
static double round_step(double rough)
{
    double power = pow(10, floor(log10(rough))), digit = rough / power;

    return power * (digit <= 1.001 ? 1 : digit <= 2.001 ? 2 : digit <= 5.001 ? 5 : 10);
}

static struct tick *add_tick(struct ticks *ticks, double place)
{
    struct tick *tick = &ticks->ticks[ticks->count++];

    tick->place = place;
    return tick;
}

static void add_numbers(struct ticks *ticks, double low, double high, double step)
{
    int decimals = (int)fmax(0, -floor(log10(step) + 1e-9));
    bool plain = decimals <= 6 && fmax(fabs(low), fabs(high)) < 1e9;
    double first = ceil(low / step - 1e-6);

    ticks->count = 0;
    for (int i = 0; i < MOST_TICKS && (first + i) * step <= high + step * 1e-6; i++) {
        double value = (first + i) * step + 0.0; /* adding 0.0 turns -0 into 0 */
        struct tick *tick = add_tick(ticks, (value - low) / (high - low));

        snprintf(tick->label, sizeof tick->label, plain ? "%s%.*f" : "%s%.*g", value < 0 ? "−" : "",
                 plain ? decimals : 12, fabs(value));
    }
}

void ticks_for_values(struct ticks *ticks, double *low, double *high, int wanted)
{
    double step = round_step(fmax((*high - *low) / wanted, 1e-200));

    *low = floor(*low / step + 1e-6) * step;
    *high = fmax(ceil(*high / step - 1e-6) * step, *low + step);
    add_numbers(ticks, *low, *high, step);
}

/* Where few powers of ten lie on an axis, 2 and 5 times each get ticks too. */
static bool has_few_powers(double low, double high, int wanted)
{
    return 3 * log10(high / low) <= wanted + 2;
}

static void add_powers(struct ticks *ticks, double low, double high, int wanted)
{
    static const int digits[] = {1, 2, 5};
    int stride = (int)ceil(log10(high / low) / (wanted + 2));

    ticks->count = 0;
    for (int power = (int)ceil(log10(high)); power >= floor(log10(low)); power--) {
        for (size_t i = 0; i < (has_few_powers(low, high, wanted) ? COUNT(digits) : 1); i++) {
            double value = digits[i] * pow(10, power), place = log(value / low) / log(high / low);

            if (power % stride || place < -1e-6 || place > 1 + 1e-6 || ticks->count == MOST_TICKS)
                continue;
            struct tick *tick = add_tick(ticks, place);

            if (low >= 1e-4 && high <= 1e6)
                snprintf(tick->label, sizeof tick->label, "%.7g", value);
            else
                snprintf(tick->label, sizeof tick->label, "%de%s%d", digits[i],
                         power < 0 ? "−" : "", abs(power));
        }
    }
}

void ticks_for_logarithms(struct ticks *ticks, double *low, double *high, int wanted)
{
    double below = pow(10, floor(log10(fmax(*low, 1e-200)) + 1e-9)), digit = *low / below;
    bool is_fine = has_few_powers(*low, *high, wanted);

    *low = below * (!is_fine || digit < 2 ? 1 : digit < 5 ? 2 : 5);
    *high = fmax(is_fine ? round_step(*high) : pow(10, ceil(log10(*high) - 1e-9)),
                 round_step(1.1 * *low));
    add_powers(ticks, *low, *high, wanted);
}

void ticks_within(struct ticks *ticks, double low, double high, bool is_logarithmic, int wanted)
{
    if (is_logarithmic)
        add_powers(ticks, low, high, wanted);
    if (is_logarithmic && ticks->count >= 2)
        return;
    add_numbers(ticks, low, high, round_step(fmax((high - low) / (wanted + 2), 1e-200)));
    for (struct tick *tick = ticks->ticks; is_logarithmic && tick < ticks->ticks + ticks->count;
         tick++)
        tick->place = log(1 + tick->place * (high / low - 1)) / log(high / low);
}

static void format_time(char *to, size_t size, const char *format, int64_t seconds)
{
    time_t time = (time_t)seconds;
    struct tm local;

    *to = 0;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (localtime_r(&time, &local))
        strftime(to, size, format, &local);
#pragma GCC diagnostic pop
}

bool ticks_is_dated(int64_t time)
{
    return time / MICROS > EARLIEST_DATE;
}

/* The unit in which to label a span of time. Both are in seconds. */
static int unit_for(double span)
{
    return span <= 10 * MINUTE ? 1 : span <= 5 * HOUR ? MINUTE : HOUR;
}

static const char *unit_symbol(int unit)
{
    return unit == 1 ? "s" : unit == MINUTE ? "min" : "h";
}

static void ticks_for_elapsed(struct ticks *ticks, int64_t from, int64_t to, int64_t origin,
                              int wanted)
{
    double span = (double)(to - from) / MICROS;
    int unit = unit_for(span);
    double low = (double)(from - origin) / MICROS / unit, step = round_step(span / unit / wanted);
    char since[40] = "start";

    if (unit == HOUR && step > 2)
        step = step <= 5 ? 6 : step <= 10 ? 12 : 24 * round_step(fmax(1, span / DAY / wanted));
    add_numbers(ticks, low, low + span / unit, step);
    if (ticks_is_dated(origin))
        format_time(since, sizeof since, "%Y-%m-%d %H:%M:%S", origin / MICROS);
    snprintf(ticks->title, sizeof ticks->title, "Time since %s (%s)", since, unit_symbol(unit));
}

static int64_t clock_step(double rough)
{
    static const int steps[] = {1,   2,   5,    10,   15,   30,    60,    120,  300,
                                600, 900, 1800, 3600, 7200, 10800, 21600, 43200};

    for (size_t i = 0; i < COUNT(steps); i++)
        if (steps[i] >= rough)
            return steps[i];
    return DAY * llround(round_step(fmax(1, rough / DAY)));
}

static void title_clock(struct ticks *ticks, int64_t first, int64_t last)
{
    char day[20], last_day[20], zone[20];

    format_time(day, sizeof day, "%Y-%m-%d", first);
    format_time(last_day, sizeof last_day, "%Y-%m-%d", last);
    format_time(zone, sizeof zone, "UTC%z", first);
    if (first <= EARLIEST_DATE)
        snprintf(ticks->title, sizeof ticks->title, "Time of day");
    else if (strcmp(day, last_day) == 0)
        snprintf(ticks->title, sizeof ticks->title, "Time on %s (%s)", day, zone);
    else
        snprintf(ticks->title, sizeof ticks->title, "Time from %s to %s (%s%s)", day, last_day,
                 zone, zone_offset(first) == zone_offset(last) ? "" : " at first");
}

static void ticks_for_clock(struct ticks *ticks, int64_t from, int64_t to, int wanted)
{
    int64_t step = clock_step((double)(to - from) / MICROS / wanted);
    /* Walking in Unix time, an hour that comes twice gets two ticks and one that is skipped
     * none. */
    int64_t stride = step > DAY ? step : step < (int64_t)15 * MINUTE ? step : (int64_t)15 * MINUTE;

    ticks->count = 0;
    for (int64_t walk = from / MICROS / stride * stride;
         walk <= to / MICROS + DAY && ticks->count < MOST_TICKS; walk += stride) {
        int64_t time = step > DAY ? zone_resolve(walk, 0) : walk, wall = time + zone_offset(time);

        if (time * MICROS > to)
            break;
        if (time * MICROS < from || wall % step != 0)
            continue;
        struct tick *tick = add_tick(ticks, (double)(time * MICROS - from) / (double)(to - from));
        bool is_day = wall % DAY == 0 && time > EARLIEST_DATE;

        format_time(tick->label, sizeof tick->label,
                    step > (int64_t)20 * DAY ? "%Y-%m-%d"
                    : is_day                 ? "%b %-d"
                    : step < MINUTE          ? "%H:%M:%S"
                                             : "%H:%M",
                    time);
    }
    title_clock(ticks, from / MICROS, to / MICROS);
}

void ticks_for_times(struct ticks *ticks, const struct time_axis *axis, int wanted)
{
    if (axis->clock)
        ticks_for_clock(ticks, axis->from, axis->to, wanted);
    /* Clock ticks are at least a second apart, so a shorter axis shows elapsed time. */
    if (!axis->clock || ticks->count < 2)
        ticks_for_elapsed(ticks, axis->from, axis->to, axis->origin, wanted);
}

char *ticks_name_time(const struct time_axis *axis, int64_t time, bool clock)
{
    double span = (double)(axis->to - axis->from) / MICROS;
    int unit = unit_for(span), decimals = (int)fmin(6, fmax(0, ceil(2.7 - log10(span / unit))));
    double elapsed = (double)(time - axis->origin) / MICROS / unit;
    char text[40];

    if (!clock)
        return memory_format("%s%.*f %s", elapsed <= -0.5 * pow(10, -decimals) ? "−" : "", decimals,
                             fabs(elapsed), unit_symbol(unit));
    format_time(text, sizeof text,
                span > DAY / 2.0 && ticks_is_dated(time) ? "%b %-d %H:%M:%S" : "%H:%M:%S",
                time / MICROS);
    return memory_format("%s", text);
}
