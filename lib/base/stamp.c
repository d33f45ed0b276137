#include "base/stamp.h"

#include "base/memory.h"

/* English, German, French, Spanish and Italian, as date(1) and spreadsheets shorten them. Most
 * other words are told from them by their first letter. */
static const char month_initials[] = "adefgjlmnos";
static const char *const months[] = {
    "jan|january|jän|janv|ene|gen",
    "feb|february|févr",
    "mar|march|mär|mrz|mars",
    "apr|april|avril|avr|abr",
    "may|mai|mag",
    "jun|june|juin|giu",
    "jul|july|juil|lug",
    "aug|august|août|ago",
    "sep|september|sept|set",
    "oct|october|okt|ott",
    "nov|november",
    "dec|december|dez|déc|dic",
};

static const char morning[] = "am|a.m.|午前|上午|오전|πμ";
static const char afternoon[] = "pm|p.m.|午後|下午|오후|μμ";

/* Names that mean one offset only. Others, such as CST and IST, leave the zone to TZ. */
static const struct {
    const char *names;
    int hours;
} zone_names[] = {
    {"Z|UTC|GMT|WET", 0}, {"CET|WEST|BST", 1}, {"CEST|EET", 2}, {"EEST|MSK", 3}, {"HKT|AWST", 8},
    {"JST|KST", 9},       {"AEST", 10},        {"AEDT", 11},    {"EDT", -4},     {"EST", -5},
    {"MDT", -6},          {"MST|PDT", -7},     {"PST", -8},
};

static int64_t take_digits(struct text *rest, size_t count)
{
    int64_t value = 0;

    for (size_t i = 0; i < count; i++)
        value = 10 * value + (rest->at[i] - '0');
    *rest = text_after(*rest, count);
    return value;
}

static bool take_number(struct text *rest, size_t fewest, size_t most, int *value)
{
    size_t count = text_count_digits(*rest);

    if (count < fewest || count > most)
        return false;
    *value = (int)take_digits(rest, count);
    return true;
}

static bool take_one_of(struct text *rest, const char *characters)
{
    if (!rest->length || !*rest->at || !strchr(characters, *rest->at))
        return false;
    *rest = text_after(*rest, 1);
    return true;
}

static void skip_all_of(struct text *rest, const char *characters)
{
    while (take_one_of(rest, characters))
        continue;
}

/* Takes letters of any script. */
static struct text take_letters(struct text *rest)
{
    const char *start = rest->at;

    while (rest->length && (is_letter(*rest->at) || (*rest->at & 0x80)))
        *rest = text_after(*rest, 1);
    return text_between(start, rest->at);
}

/* Takes a sign such as 年 or 시, which stands after its number in East Asian stamps. */
static bool take_ideograph(struct text *rest)
{
    return rest->length && (*rest->at & 0x80) && take_letters(rest).length == 3;
}

static bool take_month_name(struct text *rest, int *month)
{
    struct text after = *rest, name = take_letters(&after);

    if (name.length < 3 || !strchr(month_initials, *name.at | 0x20))
        return false;
    for (int i = 0; i < (int)COUNT(months); i++) {
        if (text_among(name, months[i])) {
            *month = i + 1;
            *rest = after;
            return true;
        }
    }
    return false;
}

static bool take_year(struct text *rest, struct date *date)
{
    if (take_number(rest, 4, 4, &date->year))
        return true;
    if (!take_number(rest, 2, 2, &date->year))
        return false;
    date->year += date->year < 69 ? 2000 : 1900; /* as POSIX has it for %y */
    return date->short_year = true;
}

static bool take_date_separator(struct text *rest)
{
    if (!take_one_of(rest, "-/.") && !take_ideograph(rest))
        return false;
    text_skip(rest, " ");
    return true;
}

/* 2027-01-02, 2027/1/2, 20270102, 2027年01月02日 */
static bool take_year_first(struct text *rest, struct date *date)
{
    if (text_count_digits(*rest) == 8 ||
        (text_count_digits(*rest) == 14 && text_starts(*rest, "20"))) {
        date->year = (int)take_digits(rest, 4);
        date->month = (int)take_digits(rest, 2);
        date->day = (int)take_digits(rest, 2);
        return true;
    }
    if (!take_number(rest, 4, 4, &date->year) || !take_date_separator(rest) ||
        !take_number(rest, 1, 2, &date->month) || !take_date_separator(rest) ||
        !take_number(rest, 1, 2, &date->day))
        return false;
    if (!text_skip(rest, "."))
        take_ideograph(rest);
    return true;
}

/* 02.01.2027, 01/02/27, 02-01-2027 */
static bool take_year_last(struct text *rest, struct date *date)
{
    int first, second;

    if (!take_number(rest, 1, 2, &first))
        return false;
    bool month_may_lead = !text_starts(*rest, ".");

    if (!take_date_separator(rest) || !take_number(rest, 1, 2, &second) ||
        !take_date_separator(rest) || !take_year(rest, date))
        return false;
    date->order = month_may_lead ? DATE_EITHER : DATE_KNOWN;
    date->month = month_may_lead ? first : second;
    date->day = month_may_lead ? second : first;
    return true;
}

/* 2 Jan 2027, 02-Jan-27, Jan 2, 2027. The year stays 0 where it follows the time instead. */
static bool take_month_by_name(struct text *rest, struct date *date)
{
    bool month_first = take_month_name(rest, &date->month);

    skip_all_of(rest, month_first ? " ." : "");
    if (!take_number(rest, 1, 2, &date->day))
        return false;
    skip_all_of(rest, " .,-");
    if (!month_first && !take_month_name(rest, &date->month))
        return false;
    skip_all_of(rest, " .,");
    if (text_skip(rest, "-") || text_count_digits(*rest) == 4)
        return take_year(rest, date);
    return true;
}

static bool take_weekday_first(struct text *rest, struct date *date)
{
    if (take_letters(rest).length < 2)
        return false;
    skip_all_of(rest, " .,");
    return take_month_by_name(rest, date);
}

bool stamp_take_date(struct text *rest, struct date *date)
{
    static bool (*const forms[])(struct text *, struct date *) = {
        take_year_first, take_year_last, take_weekday_first, take_month_by_name};

    for (size_t i = 0; i < COUNT(forms); i++) {
        struct text after = *rest;

        *date = (struct date){.order = DATE_KNOWN};
        if (forms[i](&after, date)) {
            *rest = after;
            return true;
        }
    }
    *date = (struct date){0};
    return false;
}

static void take_fraction(struct text *rest, struct stamp *stamp)
{
    if (!text_starts(*rest, ".") && !(text_starts(*rest, ",") && !stamp->is_epoch))
        return;
    size_t count = text_count_digits(text_after(*rest, 1));

    if (count >= 1 && count <= 9) {
        stamp->fraction = (struct text){rest->at + 1, count};
        *rest = text_after(*rest, count + 1);
    }
}

static bool take_epoch(struct text *rest, struct stamp *stamp)
{
    size_t count = text_count_digits(*rest);

    if (count != 10 && count != 13 && count != 16 && count != 19)
        return false;
    stamp->is_epoch = true;
    stamp->seconds_at = rest->at + 8;
    stamp->epoch = take_digits(rest, 10);
    stamp->fraction = (struct text){rest->at, count - 10};
    *rest = text_after(*rest, count - 10);
    if (count == 10)
        take_fraction(rest, stamp);
    return true;
}

static void take_half_of_day(struct text *rest, struct stamp *stamp)
{
    struct text after = *rest;

    if (!text_skip(&after, "\u202f")) /* the narrow space of recent locales */
        skip_all_of(&after, " ");
    struct text word = after;

    if (take_letters(&after).length == 1 && (text_skip(&after, ".m.") || text_skip(&after, ".M.")))
        word.length = 4;
    else
        word.length -= after.length;
    bool late = word.length && text_among(word, afternoon);

    if (late || (word.length && text_among(word, morning))) {
        stamp->twelve_hour = true;
        stamp->afternoon = late;
        *rest = after;
    }
}

static bool take_offset(struct text *rest, struct stamp *stamp)
{
    int sign = text_starts(*rest, "-") ? -1 : 1, minutes = 0;

    if (!take_one_of(rest, "+-") ||
        (text_count_digits(*rest) != 2 && text_count_digits(*rest) != 4))
        return false;
    int hours = (int)take_digits(rest, 2);

    if (text_count_digits(*rest) || text_skip(rest, ":"))
        take_number(rest, 2, 2, &minutes);
    stamp->offset = sign * (hours * HOUR + minutes * MINUTE);
    return stamp->has_offset = true;
}

/* A name is up to five letters, the last a capital. One that zone_names lacks must end in T, or be
 * WIB; it gives no offset. */
static bool take_zone_name(struct text *rest, struct stamp *stamp)
{
    struct text name = stamp->zone_name = take_letters(rest);

    if (!name.length || name.length > 5 || (name.at[name.length - 1] & 0x20))
        return false;
    for (size_t i = 0; i < COUNT(zone_names); i++) {
        if (text_among(name, zone_names[i].names)) {
            stamp->offset = zone_names[i].hours * HOUR;
            return stamp->has_offset = true;
        }
    }
    return name.length >= 3 && (text_ends(name, "T") || text_is(name, "WIB"));
}

void stamp_take_zone(struct text *rest, struct stamp *stamp)
{
    struct text after = *rest;
    bool comma_then_name = text_starts(after, ", ") && after.length >= 5 && is_letter(after.at[2]);

    text_skip(&after, comma_then_name ? ", " : " ");
    if (after.length && (is_letter(*after.at) ? take_zone_name : take_offset)(&after, stamp)) {
        stamp->names_zone = true;
        *rest = after;
        /* Go ends a stamp in "-0500 EST". */
        if (stamp->has_offset && text_skip(&after, " ") &&
            take_zone_name(&after, &(struct stamp){}) && !after.length)
            *rest = after;
    }
}

static bool take_time_separator(struct text *rest, const struct stamp *stamp)
{
    if (take_one_of(rest, stamp->date.order ? ":.-" : ":."))
        return true;
    if (!take_ideograph(rest))
        return false;
    text_skip(rest, " ");
    return true;
}

static bool take_time(struct text *rest, struct stamp *stamp)
{
    take_half_of_day(rest, stamp);
    text_skip(rest, " ");
    if (stamp->date.order && text_count_digits(*rest) == 6) {
        stamp->hour = (int)take_digits(rest, 2);
        stamp->minute = (int)take_digits(rest, 2);
        stamp->seconds_at = rest->at;
        stamp->second = (int)take_digits(rest, 2);
        stamp_take_zone(rest, stamp);
        return true;
    }
    if (!take_number(rest, 1, 2, &stamp->hour))
        return false;
    bool has_colon = text_starts(*rest, ":");

    if (!take_time_separator(rest, stamp) || !take_number(rest, 2, 2, &stamp->minute))
        return false;
    /* 29:31.2 is what a spreadsheet leaves of a stamp: minutes, seconds and tenths. */
    if (has_colon && text_starts(*rest, "."))
        return false;
    if (take_time_separator(rest, stamp)) {
        stamp->seconds_at = rest->at;
        if (!take_number(rest, 2, 2, &stamp->second))
            return false;
        take_fraction(rest, stamp);
        take_ideograph(rest);
    } else if (!stamp->date.order || !has_colon) {
        return false;
    }
    take_half_of_day(rest, stamp);
    stamp_take_zone(rest, stamp);
    return true;
}

static bool take_date_and_time(struct text *rest, struct stamp *stamp)
{
    if (!stamp_take_date(rest, &stamp->date))
        return false;
    skip_all_of(rest, " \t,T_-");
    /* East Asian dates have the weekday last. */
    if (text_starts(*rest, "星期") ||
        (rest->length > 3 &&
         (text_starts(text_after(*rest, 3), "曜") || text_starts(text_after(*rest, 3), "요일")))) {
        take_letters(rest);
        text_skip(rest, " ");
    }
    if (!take_time(rest, stamp))
        return false;
    if (stamp->date.year)
        return true;
    /* As date(1) writes it, the year comes last. A log such as ts(1) writes has none at all. */
    struct text after = *rest;

    if (text_skip(&after, " ") && take_number(&after, 4, 4, &stamp->date.year))
        *rest = after;
    else
        stamp->date.order = DATE_NONE;
    return true;
}

struct text stamp_take(struct text *rest, struct stamp *stamp)
{
    static bool (*const forms[])(struct text *, struct stamp *) = {take_epoch, take_date_and_time,
                                                                   take_time};
    struct text start = text_trim_start(*rest);
    bool bracketed = text_skip(&start, "[");

    for (size_t i = 0; i < COUNT(forms); i++) {
        struct text after = start;

        *stamp = (struct stamp){0};
        if (!forms[i](&after, stamp))
            continue;
        struct text taken = text_between(start.at, after.at);

        if (bracketed && !text_skip(&after, "]"))
            break;
        *rest = after;
        return taken;
    }
    return (struct text){rest->at, 0};
}

bool stamp_is_whole(struct text field)
{
    struct stamp stamp;

    return stamp_take(&field, &stamp).length && !field.length && stamp.seconds_at &&
           !stamp.is_epoch;
}

struct text stamp_alone(struct text line)
{
    static const char frame[] = " \t\r-=#*\",;";
    struct text rest = line, taken;
    struct stamp stamp;

    skip_all_of(&rest, frame);
    bool framed = text_starts(line, "--") || text_starts(line, "==");

    /* A label may come first: any few words within a frame, else one such as "Date:". */
    for (int words = 0; !(taken = stamp_take(&rest, &stamp)).length && words < 3; words++) {
        struct text label = take_letters(&rest);

        if (!label.length || !(framed || text_among(label, "date|time|timestamp")))
            break;
        skip_all_of(&rest, ":= ");
    }
    skip_all_of(&rest, frame);
    return rest.length ? (struct text){line.at, 0} : taken;
}

bool stamp_day(struct date date, bool swapped, int64_t *day)
{
    static const int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    int month = swapped ? date.day : date.month, day_of_month = swapped ? date.month : date.day;
    bool leap = date.year % 4 == 0; /* true from 1969 to 2099 */

    if (date.year < 1969 || date.year > 2099 || month < 1 || month > 12 || day_of_month < 1 ||
        day_of_month > before[month] - before[month - 1] + (leap && month == 2))
        return false;
    *day = 365 * (date.year - 1970) + (date.year - 1969) / 4 + before[month - 1] +
           (leap && month > 2) + day_of_month - 1;
    return true;
}

bool stamp_time_of_day(const struct stamp *stamp, int *seconds)
{
    int hour = stamp->hour;

    if (hour > 23 || stamp->minute > 59 || stamp->second > 60)
        return false;
    if (stamp->twelve_hour && hour <= 12)
        hour = hour % 12 + (stamp->afternoon ? 12 : 0);
    *seconds = hour * HOUR + stamp->minute * MINUTE + stamp->second;
    return true;
}

bool stamp_wall(const struct stamp *stamp, int64_t *wall)
{
    int64_t day;
    int time_of_day;

    if (stamp->date.order != DATE_KNOWN || !stamp_day(stamp->date, false, &day) ||
        !stamp_time_of_day(stamp, &time_of_day))
        return false;
    *wall = day * DAY + time_of_day;
    return true;
}

int stamp_micros(struct text fraction)
{
    int micros = 0;

    for (size_t i = 0; i < 6; i++)
        micros = 10 * micros + (i < fraction.length ? fraction.at[i] - '0' : 0);
    return micros;
}
