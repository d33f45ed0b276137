#include "formats/tools/sysstat_banner.h"

#include "formats/cpu/cpus.h"

constexpr int LINES_TO_FIRST_ROW = 100;

bool sysstat_banner_parse(struct text line, struct sysstat_banner *banner)
{
    const char *start = text_find(line, "Linux ");

    if (!start)
        return false;
    struct text rest = text_between(start, text_end(line));

    text_word(&rest);
    text_word(&rest);
    struct text host = text_word(&rest);

    rest = text_trim(rest);
    if (!text_skip(&host, "(") || !text_ends(host, ")"))
        return false;
    *banner = (struct sysstat_banner){{host.at, host.length - 1}, .day = rest};
    bool dated = stamp_take_date(&rest, &banner->date) && banner->date.year;
    const char *count = text_find(rest, "(");
    struct cell cell;

    banner->day.length -= rest.length;
    if (count && text_ends(rest, " CPU)")) {
        rest = text_between(count + 1, text_end(rest));
        if (cell_take(line.at, &rest, &cell) && cell.form == CELL_PLAIN && cell.length < 8)
            banner->cpus = (int)cell_integer(line.at, cell);
    }
    if (!dated)
        banner->date.order = DATE_NONE;
    return dated || banner->cpus;
}

struct text sysstat_take_time(struct text *rest, struct stamp *stamp)
{
    struct text first = stamp_take(rest, stamp), after = *rest;
    struct stamp own;
    struct text second = stamp_take(&after, &own);

    if (!second.length || own.is_epoch || own.date.order)
        return first;
    *rest = after;
    *stamp = own;
    return second;
}

bool sysstat_is_header(struct text rest)
{
    struct text first = text_word(&rest), second = text_word(&rest);

    return first.length && !is_digit(*first.at) && !text_is(first, "all") &&
           (!second.length || !is_digit(*second.at) || text_ends(second, "/s"));
}

bool sysstat_names_a_rate(struct text names)
{
    for (struct text word; (word = text_word(&names)).length;)
        if (text_starts(word, "%") || text_starts(word, "kb") || text_ends(word, "/s"))
            return true;
    return false;
}

/* Whether a line is one of "Average:". That label is translated, but always ends in a colon. */
static bool is_summary(struct text line)
{
    const char *colon = text_find(line, ":");

    if (!colon)
        colon = text_find(line, "：");
    for (const char *at = line.at; colon && at < colon; at++)
        if (is_digit(*at))
            return false;
    if (!colon || colon - line.at > 40)
        return false;
    struct text rest = text_trim(text_between(colon, text_end(line)));

    return text_words(rest, NULL, 0) >= 3 &&
           (sysstat_names_a_rate(rest) || is_digit(rest.at[rest.length - 1]) ||
            text_ends(rest, "%"));
}

bool sysstat_is_remark(struct text rest)
{
    return is_summary(rest) || text_starts(rest, "#") || text_starts(rest, "^C") ||
           text_starts(rest, "COM ") || text_find(rest, "LINUX RESTART");
}

/* The banner's date is in the locale's order, and the first row hints at the locale. */
static void weigh_date_order(struct filter *filter, struct date date)
{
    struct text line;
    struct stamp stamp;
    size_t offset = 0;

    for (int i = 0;
         i < LINES_TO_FIRST_ROW && input_peek(&filter->input, &offset, &line, INPUT_FOREVER); i++) {
        if (!sysstat_take_time(&line, &stamp).length || sysstat_is_header(line))
            continue;
        /* A decimal comma means the day first; AM or PM without a zone, the United States. */
        if (text_find(line, ","))
            timeline_suggest_order(&filter->timeline, true, true);
        else if (stamp.twelve_hour && !stamp.names_zone && !date.short_year)
            timeline_suggest_order(&filter->timeline, false, true);
        else
            timeline_suggest_order(&filter->timeline, stamp.names_zone || !date.short_year, false);
        return;
    }
}

void sysstat_banner_weigh_date(struct filter *filter, struct text line)
{
    struct sysstat_banner banner;

    if (sysstat_banner_parse(line, &banner) && banner.date.order == DATE_EITHER)
        weigh_date_order(filter, banner.date);
}

bool sysstat_banner_take(struct filter *filter, struct text line)
{
    struct sysstat_banner banner;

    if (!sysstat_banner_parse(line, &banner) || filter->input.cut)
        return false;
    timeline_restart(&filter->timeline, &filter->input);
    if (banner.date.order && !timeline_set_date(&filter->timeline, banner.date))
        input_damage(&filter->input, "the banner's date does not exist");
    cpus_expect(filter, banner.cpus);
    filter_note_host(filter, banner.host);
    return true;
}
