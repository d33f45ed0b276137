/* Reads the text reports of mpstat and sar: a banner with the date, then tables whose lines start
 * with the time of day. One kind of table is wanted, and the others are passed over. Those of CPUs
 * and memory, which are the largest, are read here. */
#include "base/layouts.h"
#include "formats/cpu/cpus.h"
#include "formats/dialect.h"
#include "formats/memory/sar_memory.h"
#include "formats/tools/sysstat_banner.h"
#include "formats/tools/sysstat_tables.h"

constexpr int MOST_COLUMNS = 40;
constexpr int MOST_VALUES = CPU_VALUES;
static_assert(SAR_VALUES <= MOST_VALUES, "a row must hold the values of either table");

/* A column is an enum cpu_value or enum sar_value, or one of these. */
constexpr int COLUMN_UNUSED = -1;
constexpr int COLUMN_CPU = -2;
constexpr int COLUMN_TOPOLOGY = -3;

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
    LINE_RESTART,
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

    long last_blank; /* the number of the last blank line */
    bool in_table;
    bool first_row; /* the next row is the first after a banner */
    bool restarted; /* no row has come since a banner or a reboot */
    struct sar_memory memory;
};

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

static unsigned recognise(struct text line)
{
    struct text rest = line;

    if (sysstat_banner_parse(line, &(struct sysstat_banner){0}))
        return FAMILY_UNTOLD;
    return sysstat_take_time(&rest, &(struct stamp){0}).length ? rows_recognise(&sar_tool, line)
                                                               : 0;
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

static void learn_header(struct reader *reader, struct text line, struct text names,
                         struct layout *layout)
{
    struct table table = parse_header(names);

    reader->filter->traits.families |= recognise(line);
    layout->kind = sysstat_names_a_rate(names) ? LINE_OTHER_HEADER : LINE_WORDS;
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

    layout->stamp = text_span(line.at, sysstat_take_time(&rest, &stamp));
    if (layout->stamp.length && learn_row(reader, line, rest, layout))
        layout->kind = LINE_ROW;
    else if (sysstat_banner_parse(line, &(struct sysstat_banner){0}))
        layout->kind = LINE_BANNER;
    else if (!text_trim(rest).length && !reader->filter->input.cut)
        layout->kind = LINE_BLANK;
    else if (sysstat_is_remark(text_trim(rest)))
        layout->kind = text_find(rest, "LINUX RESTART") ? LINE_RESTART : LINE_IGNORED;
    else if (layout->stamp.length && sysstat_is_header(rest) && !reader->filter->input.cut)
        learn_header(reader, line, rest, layout);
    else
        layout->kind = LINE_DAMAGED;
}

static void add_memory(struct reader *reader, const char *line, const struct layout *row)
{
    double values[SAR_VALUES];

    for (int i = 0; i < SAR_VALUES; i++)
        values[i] = cell_value(line, row->values[i]);
    sar_memory_add(reader->filter, &reader->memory, values, row->values[SAR_USED_PERCENT],
                   row->cut);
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
    reader->first_row = reader->restarted = false;
    if (row->cut)
        input_damage(&filter->input, "the last line is cut short; what it lacks is nan");
    if (reader->table.family == FAMILY_CPU)
        cpus_add(filter, text_at(line.at, row->label), line.at, row->values);
    else
        add_memory(reader, line.at, row);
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
        int64_t last = moment_micros(&filter->timeline.now);

        /* The banner's date is the first header's; midnight may pass before the first row. */
        if (reader->in_table && reader->restarted && filter->timeline.has_day &&
            timeline_read(&filter->timeline, text_at(line.at, layout->stamp)))
            filter_note_start(filter, &filter->timeline.now, last);
    } else if (kind == LINE_RESTART) {
        reader->restarted = true;
    } else if (kind == LINE_BANNER && sysstat_banner_take(filter, line)) {
        reader->first_row = reader->restarted = true;
        reader->in_table = false;
    } else if (kind == LINE_DAMAGED && reader->in_table) {
        bool human = reader->table.family == FAMILY_MEMORY && text_find(line, "% ");

        input_skip(&filter->input,
                   human ? "sizes are rounded, by sar -h" : "not a row of the table", line);
    }
}

static void read_log(struct filter *filter, struct text sign)
{
    struct reader reader = {.filter = filter};
    struct text line;
    struct stamp stamp;
    sysstat_banner_weigh_date(filter, sign);
    if (!(filter->settings.family & (FAMILY_CPU | FAMILY_MEMORY))) {
        rows_read(filter, &sar_tool, NULL);
        return;
    }
    cpus_open(filter);
    layouts_open(&reader.layouts, &filter->input, sizeof(struct layout), learn, &reader);
    /* If a log starts in mid-table, its first header also applies to the rows before it. */
    if (sysstat_take_time(&sign, &stamp).length)
        reader.table = parse_header(sign);
    reader.in_table = reader.table.family == filter->settings.family;
    for (const struct layout *layout; (layout = layouts_next(&reader.layouts, &line));) {
        if (layout->kind != LINE_ROW)
            take_other_line(&reader, line, layout);
        else if (reader.in_table)
            add_row(&reader, line, layout);
    }
    layouts_close(&reader.layouts);
}

const struct dialect sysstat_dialect = {"mpstat or sar report", recognise, read_log,
                                        .may_follow = SAR_FAMILIES};
