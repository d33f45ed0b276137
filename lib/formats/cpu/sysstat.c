/* Reads the text reports of mpstat and sar: a banner with the date, then tables whose lines start
 * with the time of day. One kind of table is wanted, and the others are passed over. */
#include "base/layouts.h"
#include "formats/cpu/cpus.h"
#include "formats/dialect.h"
#include "formats/memory/sar_memory.h"

enum { MOST_COLUMNS = 40, MOST_VALUES = CPU_VALUES, LINES_TO_FIRST_ROW = 100 };
_Static_assert((int)SAR_VALUES <= (int)MOST_VALUES, "a row must hold the values of either table");

/* A column is an enum cpu_value or enum sar_value, or one of these. */
enum { COLUMN_UNUSED = -1, COLUMN_CPU = -2, COLUMN_TOPOLOGY = -3 };

struct table {
    unsigned family;
    size_t count;
    int columns[MOST_COLUMNS];
};

enum line_kind {
    LINE_ROW,
    LINE_IGNORED,
    LINE_DAMAGED, /* if it stands in a wanted table */
    LINE_BANNER,
    LINE_HEADER,
    LINE_OTHER_HEADER,
    LINE_WORDS, /* another header if a blank line comes before it, else a stray message */
    LINE_BLANK,
};

struct layout {
    enum line_kind kind;
    struct span stamp, label;
    struct cell values[MOST_VALUES];
    bool cut;
};

struct reader {
    struct filter *filter;
    struct layouts layouts;
    struct table table;
    unsigned families_seen;
    long last_blank; /* the number of the last blank line */
    bool in_table;
    bool first_row; /* the next row is the first after a banner */
    struct sar_memory memory;
};

/* "Linux 6.1.0 (node)  01/02/27  _x86_64_  (2 CPU)", perhaps after the half line of a killed
 * run. */
static bool parse_banner(struct text line, struct date *date, int *cpus)
{
    const char *start = text_find(line, "Linux ");
    struct text rest = start ? text_between(start, text_end(line)) : text_of("");

    text_word(&rest);
    text_word(&rest);
    struct text host = text_word(&rest);

    rest = text_trim(rest);
    if (!text_starts(host, "(") || !text_ends(host, ")"))
        return false;
    bool dated = stamp_take_date(&rest, date) && date->year;
    const char *count = text_find(rest, "(");
    struct cell cell;

    *cpus = 0;
    if (count && text_ends(rest, " CPU)")) {
        rest = text_between(count + 1, text_end(rest));
        if (cell_take(line.at, &rest, &cell) && cell.form == CELL_PLAIN && cell.length < 8)
            *cpus = (int)cell_integer(line.at, cell);
    }
    if (!dated)
        date->order = DATE_NONE;
    return dated || *cpus;
}

static int column_named(struct text name, const char *const *names, int count)
{
    if (text_is(name, "CPU"))
        return COLUMN_CPU;
    if (text_among(name, "CORE|SOCK|NODE"))
        return COLUMN_TOPOLOGY;
    text_skip(&name, "%");
    for (int i = 0; i < count; i++)
        if (text_among(name, names[i]))
            return i;
    return COLUMN_UNUSED;
}

/* Reads what follows the time in a header. The family is 0 unless the table is one that we read. */
static struct table parse_header(struct text names)
{
    struct text words[MOST_COLUMNS];
    struct table table = {.count = text_words(names, words, MOST_COLUMNS)};

    if (table.count < 2 || table.count > MOST_COLUMNS)
        return (struct table){0};
    if (text_is(words[0], "CPU") && text_find(names, "%idle"))
        table.family = FAMILY_CPU;
    else if (text_is(words[0], "kbmemfree"))
        table.family = FAMILY_MEMORY;
    for (size_t i = 0; table.family && i < table.count; i++)
        table.columns[i] = table.family == FAMILY_CPU
                               ? column_named(words[i], cpu_value_names, CPU_VALUES)
                               : column_named(words[i], sar_value_names, SAR_VALUES);
    return table;
}

/* Where ts(1) has put a stamp before each line, sysstat's own is the second. */
static struct text take_time(struct text *rest, struct stamp *stamp)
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

static unsigned recognise(struct text line)
{
    struct stamp stamp;
    int cpus;

    if (parse_banner(line, &stamp.date, &cpus))
        return FAMILY_CPU | FAMILY_MEMORY;
    return take_time(&line, &stamp).length ? parse_header(line).family : 0;
}

static bool learn_row(const struct reader *reader, struct text line, struct text rest,
                      struct layout *row)
{
    bool cut = reader->filter->input.cut, is_all = false;
    struct cell unused;

    for (size_t i = 0; i < reader->table.count; i++) {
        int column = reader->table.columns[i];

        if (column == COLUMN_TOPOLOGY && is_all)
            continue;
        struct text word = text_word(&rest);
        struct cell *cell = column >= 0 ? &row->values[column] : &unused;
        bool may_be_cut = cut && !rest.length;

        word.length -= word.length > 1 && text_ends(word, "%"); /* of sar --human */

        if (column == COLUMN_CPU) {
            if (may_be_cut || !cpus_is_label(word))
                return false;
            row->label = text_span(line.at, word);
            is_all = *word.at == 'a';
        } else if (!word.length || !cell_parse(line.at, word, cell) ||
                   (may_be_cut && cell->decimals != 2)) {
            /* sysstat writes no more than two decimals, so a number that has them is whole. */
            *cell = (struct cell){0};
            return row->cut = may_be_cut && i > (row->label.length > 0);
        }
    }
    return reader->table.count && !text_trim(rest).length;
}

/* Every header has a word such as %usr, tps or kbmemfree where rows have numbers. */
static bool is_header(struct text rest)
{
    struct text first = text_word(&rest), second = text_word(&rest);

    return first.length && !is_digit(*first.at) && !text_is(first, "all") &&
           (!second.length || !is_digit(*second.at) || text_ends(second, "/s"));
}

static bool names_a_rate(struct text names)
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
           (names_a_rate(rest) || is_digit(rest.at[rest.length - 1]) || text_ends(rest, "%"));
}

static bool is_remark(struct text rest)
{
    return is_summary(rest) || text_starts(rest, "#") || text_starts(rest, "^C") ||
           text_starts(rest, "COM ") || text_find(rest, "LINUX RESTART");
}

static void learn_header(struct reader *reader, struct text names, struct layout *layout)
{
    struct table table = parse_header(names);

    reader->families_seen |= table.family;
    layout->kind = names_a_rate(names) ? LINE_OTHER_HEADER : LINE_WORDS;
    if (table.family != reader->filter->settings.family)
        return;
    layout->kind = LINE_HEADER;
    if (table.count != reader->table.count ||
        memcmp(table.columns, reader->table.columns, sizeof table.columns) != 0)
        layouts_forget(&reader->layouts);
    reader->table = table;
}

static void learn(void *state, struct text line, void *learnt)
{
    struct reader *reader = state;
    struct layout *layout = learnt;
    struct text rest = line;
    struct stamp stamp;
    int cpus;

    layout->stamp = text_span(line.at, take_time(&rest, &stamp));
    if (layout->stamp.length && learn_row(reader, line, rest, layout))
        layout->kind = LINE_ROW;
    else if (parse_banner(line, &stamp.date, &cpus))
        layout->kind = LINE_BANNER;
    else if (!text_trim(rest).length && !reader->filter->input.cut)
        layout->kind = LINE_BLANK;
    else if (is_remark(text_trim(rest)))
        layout->kind = LINE_IGNORED;
    else if (layout->stamp.length && is_header(rest) && !reader->filter->input.cut)
        learn_header(reader, rest, layout);
    else
        layout->kind = LINE_DAMAGED;
}

/* The banner's date is in the locale's order, and the first row hints at the locale. */
static void weigh_date_order(struct filter *filter, struct date date)
{
    struct text line;
    struct stamp stamp;
    size_t offset = 0;

    for (int i = 0;
         i < LINES_TO_FIRST_ROW && input_peek(&filter->input, &offset, &line, INPUT_FOREVER); i++) {
        if (!take_time(&line, &stamp).length || is_header(line))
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

static void begin_run(struct reader *reader, struct text banner)
{
    struct filter *filter = reader->filter;
    struct date date;
    int cpus;

    if (!parse_banner(banner, &date, &cpus) || filter->input.cut)
        return;
    timeline_restart(&filter->timeline, &filter->input);
    if (date.order && !timeline_set_date(&filter->timeline, date))
        input_damage(&filter->input, "the banner's date does not exist");
    cpus_expect(filter, cpus);
    reader->first_row = true;
    reader->in_table = false;
}

static void add_row(struct reader *reader, struct text line, const struct layout *row)
{
    struct filter *filter = reader->filter;
    int64_t before = reader->first_row ? moment_micros(&filter->timeline.now) : 0;

    if (!timeline_read(&filter->timeline, text_at(line.at, row->stamp))) {
        input_skip(&filter->input, "no such time", line);
        return;
    }
    if (reader->first_row && moment_micros(&filter->timeline.now) == before &&
        filter->timeline.has_day && first_time(&filter->said.since_boot))
        input_note(&filter->input, "no interval was given, so this sample is the mean since boot");
    reader->first_row = false;
    if (row->cut)
        input_damage(&filter->input, "the last line is cut short; what it lacks is nan");
    if (reader->table.family == FAMILY_CPU)
        cpus_add(filter, text_at(line.at, row->label), line.at, row->values);
    else
        sar_memory_add(filter, &reader->memory, line.at, row->values, row->cut);
}

static void take_other_line(struct reader *reader, struct text line, const struct layout *layout)
{
    struct filter *filter = reader->filter;
    enum line_kind kind = layout->kind;

    if (kind == LINE_WORDS)
        kind = reader->last_blank == filter->input.line - 1 ? LINE_OTHER_HEADER : LINE_DAMAGED;
    if (kind == LINE_BLANK) {
        reader->last_blank = filter->input.line;
    } else if (kind == LINE_HEADER || kind == LINE_OTHER_HEADER) {
        reader->in_table = kind == LINE_HEADER;
        /* The banner's date is the first header's; midnight may pass before the first row. */
        if (reader->in_table && reader->first_row && filter->timeline.has_day)
            timeline_read(&filter->timeline, text_at(line.at, layout->stamp));
    } else if (kind == LINE_BANNER) {
        begin_run(reader, line);
    } else if (kind == LINE_DAMAGED && reader->in_table) {
        bool human = reader->table.family == FAMILY_MEMORY && text_find(line, "% ");

        input_skip(&filter->input,
                   human ? "sizes are rounded, by sar -h" : "not a row of the table", line);
    }
}

static void report_missing_table(const struct reader *reader)
{
    struct filter *filter = reader->filter;
    const char *wanted = filter->settings.family == FAMILY_CPU
                             ? "CPU utilization, as mpstat -u and sar -u write it"
                             : "memory, as sar -r writes it";

    if (reader->families_seen)
        input_fail(&filter->input, "has no table of %s; it is for %s", wanted,
                   filter->settings.family == FAMILY_CPU ? "meminfo2used" : "mpstat2parsed");
    else if (!filter->settings.may_be_empty)
        input_fail(&filter->input, "has no table of %s", wanted);
}

static void read_log(struct filter *filter, struct text sign)
{
    struct reader reader = {.filter = filter};
    struct text line;
    struct stamp stamp;
    int cpus;

    cpus_open(filter);
    if (parse_banner(sign, &stamp.date, &cpus) && stamp.date.order == DATE_EITHER)
        weigh_date_order(filter, stamp.date);
    layouts_open(&reader.layouts, &filter->input, sizeof(struct layout), learn, &reader);
    /* If a log starts in mid-table, its first header also applies to the rows before it. */
    if (take_time(&sign, &stamp).length)
        reader.table = parse_header(sign);
    reader.in_table = reader.table.family != 0;
    for (const struct layout *layout; (layout = layouts_next(&reader.layouts, &line));) {
        if (layout->kind != LINE_ROW)
            take_other_line(&reader, line, layout);
        else if (reader.in_table)
            add_row(&reader, line, layout);
    }
    layouts_close(&reader.layouts);
    if (!reader.table.family)
        report_missing_table(&reader);
}

const struct dialect sysstat_dialect = {"mpstat or sar report", recognise, read_log};
