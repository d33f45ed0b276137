/* Reads what sadf makes of sar's data: with -d a header and rows, and with -p a line for each
 * value. Its times are in UTC and say so, unless it was given -t or -T. */
#include "formats/dialect.h"
#include "formats/tables/glossary.h"
#include "formats/tools/sysstat_tables.h"

/* "host  10  2027-01-02 04:49:10 UTC  sda  %util  12.00" */
enum { HOST, INTERVAL, TIME, KEY, NAME, VALUE, FIELDS };

/* A restart or a comment has -1 for its interval. */
static bool is_remark(struct text line)
{
    return text_find(line, ";-1;") || text_find(line, "\t-1\t");
}

static void see_row(struct rows *rows, struct text *fields, size_t count)
{
    struct filter *filter = rows->filter;

    if (!rows->after_banner || count <= TIME)
        return;
    int64_t last = moment_micros(&filter->timeline.now);

    sample_end(rows->sample, false);
    if (timeline_read(&filter->timeline, fields[TIME]))
        filter_note_interval(filter, fields[INTERVAL], last);
}

static bool take_aside(struct rows *rows, struct text line)
{
    const char *interval = text_find(line, ";");

    rows->is_whole |= text_starts(line, "# hostname");
    rows->after_banner |= text_starts(line, "# hostname") || is_remark(line);
    if (text_starts(line, "# hostname") && text_find(line, "[...];"))
        input_fail(&rows->filter->input, "has several tables side by side; run sadf without -h");
    return interval && text_starts(text_between(interval, text_end(line)), ";-1;");
}

static const struct tool tool = {"hostname",         sar_vocabularies,         .time = "timestamp",
                                 .host = "hostname", .take_aside = take_aside, .see_row = see_row};

static unsigned recognise_rows(struct text line)
{
    struct text rest = line;
    /* A spreadsheet may have changed the separator. */
    if (!text_skip(&rest, "# hostname") || !rest.length ||
        !text_starts(text_after(rest, 1), "interval"))
        return 0;
    unsigned families = text_find(line, "[...];") ? FAMILY_CPU : rows_recognise(&tool, line);

    return families ? families : FAMILY_UNTOLD;
}

static void read_rows(struct filter *filter, struct text sign)
{
    (void)sign;
    rows_read(filter, &tool, NULL);
}

const struct dialect sadf_dialect = {"sadf -d report", recognise_rows, read_rows,
                                     .may_follow = SAR_FAMILIES | FAMILY_SENSORS};

static unsigned recognise_pairs(struct text line)
{
    struct text fields[FIELDS];

    if (!memchr(line.at, '\t', line.length) || fields_split(line, '\t', fields, FIELDS) != FIELDS ||
        !text_is_digits(fields[INTERVAL]) ||
        !cell_parse(line.at, fields[VALUE], &(struct cell){0}) ||
        cell_parse(line.at, fields[NAME], &(struct cell){0}) ||
        !stamp_take(&fields[TIME], &(struct stamp){0}).length || fields[TIME].length)
        return 0;
    return glossary_families(sar_vocabularies, fields[NAME]);
}

/* sar -b and sar -d both have "tps", and only the latter a key. */
static void take_pair(struct tool_sample *sample, const struct entry *entry, struct text line,
                      const struct text *fields)
{
    struct filter *filter = sample->filter;
    bool has_key = !text_is(fields[KEY], "-");

    if (has_key != (entry->vocabulary->key != NULL))
        return;
    if (filter->input.cut || !timeline_read(&filter->timeline, fields[TIME])) {
        sample->has_damage = true;
        input_skip(&filter->input, "no such time", line);
        return;
    }
    if (!sample->is_open || filter->timeline.now.seconds != sample->time.seconds) {
        int64_t last = moment_micros(&sample->time);

        filter_check_host(filter, fields[HOST]);
        sample_begin(sample, true);
        filter_note_interval(filter, fields[INTERVAL], last);
    }
    struct row *row = sample_row(sample, has_key ? fields[KEY] : (struct text){0});

    if (row)
        row_take(sample, row, entry->bindings, fields[VALUE]);
}

static void read_pairs(struct filter *filter, struct text sign)
{
    struct tool_sample *sample = sample_open(filter, (struct quirks){0});
    struct glossary glossary = {sar_vocabularies, .family = filter->settings.family};
    struct text fields[FIELDS];
    bool is_whole = false;

    (void)sign;
    for (struct text line; input_line(&filter->input, &line);) {
        if (fields_split(line, '\t', fields, FIELDS) == FIELDS) {
            const struct entry *entry = glossary_find(&glossary, fields[NAME]);

            filter->traits.families |= entry->families;
            is_whole = !entry->count && entry->families & ~filter->settings.family;
            if (entry->count)
                take_pair(sample, entry, line, fields);
        } else if (text_trim(line).length && !is_remark(line)) {
            sample->has_damage = true;
            input_skip(&filter->input, "not the six fields of sadf -p", line);
        }
    }
    sample_close(sample, is_whole);
    glossary_free(&glossary);
}

const struct dialect sadf_pairs_dialect = {"sadf -p report", recognise_pairs, read_pairs,
                                           .may_follow = SAR_FAMILIES | FAMILY_SENSORS};
