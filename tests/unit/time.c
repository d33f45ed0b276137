/* Time, against the C library: samples stay evenly spaced through midnight, new year and both
 * changes of daylight-saving time. */
#include <time.h>

#include "base/zone.h"
#include "unit.h"

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static const struct {
    const char *zone;
    time_t instant;
    bool goes_back;
} events[] = {
    {"Europe/Vienna", 1806195600, false},       {"Europe/Vienna", 1824944400, true},
    {"America/Los_Angeles", 1805018400, false}, {"America/Los_Angeles", 1825578000, true},
    {"Australia/Sydney", 1822492800, false},    {"Australia/Sydney", 1806768000, true},
    {"America/Santiago", 1806807600, true},     {"Asia/Kathmandu", 1798740900, false},
};

static void print_time(FILE *log, const char *format, time_t time)
{
    char text[128];
    struct tm local;

    strftime(text, sizeof text, format, localtime_r(&time, &local));
    fputs(text, log);
}

static char *make_log(enum family family, const char *format, time_t first, long step, long count)
{
    char *text;
    size_t size;
    FILE *log = open_memstream(&text, &size);

    if (family == FAMILY_CPU) {
        print_time(log, "Linux 6.1.0 (node) %F _x86_64_ (1 CPU)\n", first - step);
        print_time(log, format, first - step);
        fputs(" CPU %usr %idle\n", log);
    } else {
        fputs("timestamp, index, utilization.gpu\n", log);
    }
    for (long i = 0; i < count; i++) {
        print_time(log, format, first + i * step);
        fputs(family == FAMILY_CPU ? " all 1.00 99.00\n" : ", 0, 1\n", log);
    }
    fclose(log);
    return text;
}

/* `first` is -1 where the reader cannot know it. */
static void check_spacing(enum family family, const char *log, long first, long step, long count)
{
    char *series = filtered(&(struct filter_settings){.family = family}, file_of(text_of(log)));
    long rows = 0;

    for (char *at = strchr(series, '\n'); at && at[1]; at = strchr(at + 1, '\n'), rows++) {
        long time = strtol(at + 1, NULL, 10);

        first = first < 0 ? time : first;
        CHECK(time == first + rows * step,
              "row %ld is off by %ld s, with TZ=%s and steps of %ld s in\n%.200s", rows,
              time - first - rows * step, getenv("TZ"), step, log);
    }
    CHECK(rows == count, "%ld rows of\n%.200s", rows, log);
    free(series);
}

static void check_event(size_t event, enum family family, const char *format)
{
    long step = 1 + random_below(random_below(2) ? 20 : 600), count = 4L * HOUR / step;
    time_t first = events[event].instant - 2L * HOUR + random_below(HOUR / 2);

    CHECK(zone_set(events[event].zone), "%s", events[event].zone);
    char *log = make_log(family, format, first, step, count), *rule = zone_rule();

    check_spacing(family, log, first, step, count);
    zone_set(rule);
    check_spacing(family, log, first, step, count);
    /* An hour that comes twice shows in the log itself. */
    zone_set("UTC");
    if (events[event].goes_back)
        check_spacing(family, log, -1, step, count);
    free(log);
    /* A log that was kept in UTC has no change, whatever the reader's zone has. */
    log = make_log(family, format, first, step, count + 2L * DAY / 600);
    zone_set(events[event].zone);
    check_spacing(family, log, -1, step, count + 2L * DAY / 600);
    free(log);
    free(rule);
}

static void check_calendar(void)
{
    for (int64_t day = 0, found; day < (int64_t)129 * 365; day++) {
        struct tm parts;

        gmtime_r(&(time_t){day * DAY}, &parts);
        struct date date = {DATE_KNOWN, parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday,
                            false};

        CHECK(stamp_day(date, false, &found) && found == day, "day %ld", (long)day);
    }
    CHECK(!stamp_day((struct date){DATE_KNOWN, 2027, 2, 29, false}, false, &(int64_t){0}),
          "no leap day");
}

int main(void)
{
    static const char *const clocks[] = {"%T", "%I:%M:%S %p", "%H.%M.%S", "%H時%M分%S秒"};
    static const char *const stamps[] = {
        "%Y/%m/%d %T.250",         "%FT%T",   "%d.%m.%Y %T", "%a %b %e %T %Y",
        "%a %d %b %Y %I:%M:%S %p", "%FT%T%z", "%s"};

    check_calendar();
    for (size_t event = 0; event < COUNT(events); event++) {
        for (size_t i = 0; i < COUNT(clocks); i++)
            check_event(event, FAMILY_CPU, clocks[i]);
        for (size_t i = 0; i < COUNT(stamps); i++)
            check_event(event, FAMILY_GPU, stamps[i]);
    }
    return EXIT_SUCCESS;
}
