#include "base/zone.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "base/stamp.h"

/* Stamps of one sample can be slightly out of order. */
constexpr int OUT_OF_ORDER = 2 * MINUTE;

static FILE *open_zone_file(const char *zone)
{
    const char *folder = getenv("TZDIR");

    zone += *zone == ':';
    if (*zone == '/')
        return fopen(zone, "re");
    AUTO_FREE char *path = memory_format("%s/%s", folder ? folder : "/usr/share/zoneinfo", zone);

    return fopen(path, "re");
}

/* A zone file's last line is the POSIX rule for times after its last entry (RFC 8536). */
static char *rule_in_file(const char *zone)
{
    char tail[256] = "";
    FILE *file = open_zone_file(zone);

    if (!file)
        return NULL;
    fseek(file, -(long)sizeof tail, SEEK_END);
    size_t size = fread(tail, 1, sizeof tail, file);
    const char *start = size > 1 && tail[size - 1] == '\n' ? memrchr(tail, '\n', size - 1) : NULL;

    fclose(file);
    return start ? text_copy(text_between(start + 1, tail + size - 1)) : NULL;
}

static bool is_rule(const char *zone)
{
    size_t name = *zone == '<' ? strcspn(zone, ">") + 1 : strcspn(zone, "+-0123456789/");

    return name >= 3 && name < strlen(zone) && !text_starts(text_of(zone + name), "/");
}

/* tzset takes a zone that it does not know for UTC, and says nothing. */
bool zone_exists(const char *zone)
{
    AUTO_FREE char *rule = rule_in_file(zone);

    return rule || is_rule(zone) || strcmp(zone, "UTC") == 0;
}

bool zone_set(const char *zone)
{
    bool exists = zone_exists(zone);

    if (exists) {
        setenv("TZ", zone, 1);
        tzset();
    }
    return exists;
}

bool zone_has_name(struct text name)
{
    return text_is(name, tzname[0]) || text_is(name, tzname[1]);
}

int zone_offset(int64_t seconds)
{
    time_t time = (time_t)seconds;
    struct tm local;

    return localtime_r(&time, &local) ? (int)local.tm_gmtoff : 0;
}

int64_t zone_resolve(int64_t wall, int64_t previous)
{
    int before = zone_offset(wall - DAY), after = zone_offset(wall + DAY);

    if (before == after || zone_offset(wall - after) != after)
        return wall - before;
    if (zone_offset(wall - before) == before && wall - before >= previous - OUT_OF_ORDER)
        return wall - before;
    return wall - after;
}

char *zone_fixed(int offset)
{
    int hours = abs(offset) / HOUR, minutes = abs(offset) % HOUR / MINUTE;

    /* In TZ, an offset is positive west of Greenwich. */
    return memory_format("<%c%02d%02d>%c%d:%02d", offset < 0 ? '-' : '+', hours, minutes,
                         offset < 0 ? '+' : '-', hours, minutes);
}

char *zone_rule(void)
{
    const char *zone = getenv("TZ");
    char *rule = rule_in_file(zone ? zone : "/etc/localtime");

    if (rule && is_rule(rule))
        return rule;
    free(rule);
    return zone && is_rule(zone) ? text_copy(text_of(zone)) : zone_fixed(zone_offset(time(NULL)));
}
