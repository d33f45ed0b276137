#include "formats/tables/own_columns.h"

#include "base/csv.h"
#include "base/fields.h"
#include "base/memory.h"
#include "formats/tables/own_tally.h"
#include "series/columns.h"

constexpr int LONGEST_NAME = 200;

/* What may hold the time as a number, the best first. */
static const char times[] =
    "time|timestamp|t|ts|elapsed|elapsed_time|time_elapsed|seconds|sec|secs|"
    "wall_time|walltime|runtime|relative_time|uptime|zeit|temps";

/* Numbers that tell rows apart, and the keys that they become. */
static const char *const identifiers[][2] = {
    {"gpu|gpu_id|gpu_index|gpu_idx|gpuid|gpu_number|gpu_num|card", "gpu"},
    {"cpu|cpu_id|core|core_id", "cpu"},
    {"rank|local_rank|global_rank", "rank"},
    {"pid|process_id", "pid"},
    {"id|index|idx|instance|worker|worker_id|device|device_id|node|node_id|thread|tid|socket|host|source",
     "instance"},
};

struct evidence {
    int rows, strays;
    bool has_comma; /* as a decimal mark */
    bool is_series; /* the header is like one of ours */
    struct tally tallies[SERIES_MOST_COLUMNS];
};

size_t own_columns_split(const struct own_columns *columns, struct text line, struct text *fields)
{
    size_t first = columns->starts_with_stamp;

    if (first) {
        fields[0] = stamp_take(&line, &(struct stamp){0});
        text_skip(&line, ",");
    }
    size_t count =
        first + fields_split(line, columns->separator, fields + first, SERIES_MOST_COLUMNS - first);

    while (count > columns->count && count <= SERIES_MOST_COLUMNS && !fields[count - 1].length)
        count--;
    return count;
}

/* Returns how many names a header has, or 0 if it is none. */
static size_t split_header(struct text header, struct text *names, char *separator)
{
    size_t count = 0, named = 0;

    header = text_trim(header).length ? header : text_of("");
    text_skip(&header, "#");
    const char separators[] = {csv_separator(header), '|', SEPARATOR_GAPS, SEPARATOR_BLANKS};

    for (size_t i = 0; i < COUNT(separators) && count < 2 && header.length; i++)
        count = fields_split(header, *separator = separators[i], names, SERIES_MOST_COLUMNS);
    if (*separator == SEPARATOR_GAPS)
        *separator = SEPARATOR_BLANKS;
    while (count && count <= SERIES_MOST_COLUMNS && !names[count - 1].length)
        count--;
    for (size_t i = 0; i < count; i++) {
        struct text rest = names[i % SERIES_MOST_COLUMNS];

        if (count > SERIES_MOST_COLUMNS || rest.length > LONGEST_NAME ||
            stamp_take(&rest, &(struct stamp){0}).length)
            return 0;
        named += rest.length && !cell_parse(rest.at, rest, &(struct cell){0});
    }
    return count >= 2 && 2 * named > count ? count : 0;
}

static void tally_row(struct own_columns *columns, struct evidence *evidence,
                      const struct text *fields)
{
    for (size_t i = 0; i < columns->count; i++) {
        struct tally *tally = &evidence->tallies[i];

        tally->name = columns->all[i].name;
        tally_add(tally, fields[i], columns->decimal_mark, &columns->day_first);
        evidence->has_comma |= tally->has_comma;
    }
    evidence->rows++;
}

/* Python's logging writes "10:00:00,123". */
static bool has_comma_in_stamp(struct text line)
{
    struct stamp stamp;

    return stamp_take(&line, &stamp).length && stamp.fraction.length == 3 &&
           stamp.fraction.at[-1] == ',';
}

/* A second row of the header may have the units. Returns whether these fields are such a row. */
static bool take_units(struct own_columns *columns, const struct text *fields)
{
    bool has_unit = false;

    for (size_t i = 0; i < columns->count; i++) {
        if (fields[i].length && is_digit(*fields[i].at))
            return false;
        has_unit |= measure_of_unit(fields[i]) != NULL;
    }
    for (size_t i = 0; i < columns->count && has_unit; i++)
        if (!columns->all[i].measure)
            columns->all[i].measure = measure_of_unit(fields[i]);
    return has_unit;
}

/* A spreadsheet counts days from 1900, so a second is a small fraction of a number of five digits.
 */
static bool has_serial_days(const struct own_column *column, const struct tally *tally)
{
    constexpr int DAY_OF_1982 = 30000;
    constexpr int DAY_OF_2091 = 70000;

    return tally->last && !column->measure && tally->first > DAY_OF_1982 &&
           tally->first < DAY_OF_2091 &&
           (strcmp(column->name, "timestamp") == 0 ||
            strtod(tally->last, NULL) - tally->first < 0.002 * tally->changes);
}

/* Titles can look like a header, so the row right under it must fit. */
static void gather(struct own_columns *columns, struct evidence *evidence, struct input *input,
                   size_t offset)
{
    struct text line, fields[SERIES_MOST_COLUMNS];

    while (evidence->rows + evidence->strays < ROWS_WEIGHED &&
           (evidence->rows || !evidence->strays) &&
           input_peek(input, &offset, &line, evidence->rows ? INPUT_BRIEFLY : INPUT_FOREVER)) {
        if (own_line_is_aside(line))
            continue;
        if (!evidence->rows && (columns->separator == SEPARATOR_BLANKS || has_comma_in_stamp(line)))
            columns->starts_with_stamp = own_columns_split(columns, line, fields) > columns->count;
        if (own_columns_split(columns, line, fields) != columns->count)
            evidence->strays++;
        else if (!evidence->rows && take_units(columns, fields))
            columns->has_row_of_units = true;
        else if (!input->cut)
            tally_row(columns, evidence, fields);
    }
}

/* A large count can look like Unix time, so that needs a name for it or the first place. */
static bool has_stamps(const struct tally *tally, const char *name, bool is_first)
{
    return tally_is_mostly(tally->stamps, tally) &&
           (!tally->numbers || is_first || strstr(name, "time") ||
            text_ends(text_of(name), "_at") || text_among(text_of(name), times) ||
            text_among(text_of(name), "epoch|date|unix"));
}

/* A column named as in `times` may also hold how long each step took, which goes up and down. */
static bool has_elapsed_time(const struct own_column *column, const struct tally *tally,
                             bool is_first)
{
    return tally_is_mostly(tally->numbers, tally) && text_among(text_of(column->name), times) &&
           (is_first || (3 * tally->below_first <= tally->filled &&
                         (!tally->falls || strcmp(column->name, "time") == 0))) &&
           (!column->measure || text_among(text_of(column->measure->suffix), "_s|_ms"));
}

/* "10:00" and "100000" are times of day only beside a date. */
static bool may_be_clock(const struct tally *tally, const char *name)
{
    return tally->last && text_among(text_of(name), "time|zeit|uhrzeit") &&
           (strchr(tally->last, ':') ||
            (tally->integers == tally->filled && strlen(tally->last) == 6));
}

/* The first column of stamps has the time, unless it stands still like a "start_time". */
static void find_time(struct own_columns *columns, const struct evidence *evidence)
{
    const struct tally *tallies = evidence->tallies;
    size_t none = columns->count, elapsed = none, clock = none;

    columns->time = columns->date = none;
    for (size_t i = none; i-- > 0;) {
        const char *name = columns->all[i].name;

        if (has_stamps(&tallies[i], name, !i)) {
            if (columns->time == none || tallies[i].changes || !tallies[columns->time].changes)
                columns->time = i;
        } else if (tally_is_mostly(tallies[i].dates, &tallies[i])) {
            columns->date = i;
        } else {
            clock = may_be_clock(&tallies[i], name) ? i : clock;
            elapsed = has_elapsed_time(&columns->all[i], &tallies[i], !i) ? i : elapsed;
        }
    }
    if (columns->time < none &&
        (tallies[columns->time].changes || elapsed == none || !tallies[elapsed].changes)) {
        if (!tally_is_mostly(tallies[columns->time].times_of_day, &tallies[columns->time]))
            columns->date = none;
    } else if (columns->time == none && columns->date < none && clock < none) {
        columns->time = clock;
    } else if (elapsed < none || (columns->date < none && !tallies[columns->date].changes)) {
        columns->is_elapsed = elapsed < none;
        columns->time = elapsed;
        columns->date = none;
    }
}

static void rename_column(struct own_column *column, char *name)
{
    free(column->name);
    column->name = name;
}

static bool has_column(const struct own_columns *columns, size_t before, const char *name)
{
    for (size_t i = 0; i < before; i++)
        if (columns->all[i].role >= OWN_TEXT && strcmp(columns->all[i].name, name) == 0)
            return true;
    return strcmp(name, "time") == 0;
}

/* The key that a column of whole numbers is, or NULL. "cpu" and "gpu" can be shares as well. */
static const char *key_of(const struct own_column *column, const struct tally *tally,
                          bool times_repeat)
{
    struct text name = text_of(column->name);

    if (column->measure || tally->integers != tally->filled || !tally->last)
        return NULL;
    bool is_key =
        text_among(name, "pid|rank") || tally_takes_turns(tally) ||
        (!tally->changes && strcmp(tally->last, "0") == 0) ||
        (times_repeat && (!text_among(name, "cpu|gpu") || tally->counts_up == tally->rows - 1));

    for (size_t i = 0; i < COUNT(identifiers) && is_key; i++)
        if (text_among(name, identifiers[i][0]))
            return identifiers[i][1];
    return is_key && tally->changes &&
                   (text_ends(name, "_id") || text_ends(name, "_index") || text_ends(name, "_idx"))
               ? "instance"
               : NULL;
}

static void name_value(struct own_column *column, const struct tally *tally, struct text given)
{
    const struct measure *measure = column->measure ? column->measure : tally->measure;
    AUTO_FREE char *plain = measure_plain_name(given);
    AUTO_FREE char *unit = measure_plain_name(text_of(tally->unit));

    column->role = OWN_VALUE;
    column->measure = measure;
    column->factor = measure ? measure->size : 1;
    /* A name that ends in one of our units keeps it. */
    if (column_unit(given) && !tally->measure && text_is(given, plain) &&
        !text_ends(given, "b_s")) {
        column->factor = 1;
        rename_column(column, memory_format("%s", plain));
    } else if (measure || *unit) {
        rename_column(column, memory_format(measure ? "%s%s" : "%s_%s", column->name,
                                            measure ? measure->suffix : unit));
    } else if (column_is_key(text_of(column->name)) || strcmp(column->name, "name") == 0) {
        rename_column(column, memory_format("%s_value", column->name));
    }
}

static void settle(struct own_columns *columns, const struct evidence *evidence,
                   const struct text *names)
{
    size_t clock = columns->time < columns->count ? columns->time : columns->date;
    const struct tally *ticks = &evidence->tallies[clock];
    bool times_repeat = 3 * ticks->changes <= 2 * (evidence->rows - 1) && evidence->rows > 1;

    /* A count of seconds does not go from 59 to 00. */
    columns->has_bare_clock = columns->is_elapsed && ticks->clocks == ticks->filled &&
                              ticks->odd_seconds &&
                              floor(strtod(ticks->last, NULL) / 100) > floor(ticks->first / 100);
    columns->has_serial_days = columns->is_elapsed && has_serial_days(&columns->all[clock], ticks);
    columns->is_plain = text_among(names[clock], "time") && !columns->has_serial_days &&
                        !columns->has_bare_clock && !columns->has_row_of_units &&
                        columns->date == columns->count && !columns->starts_with_stamp &&
                        strchr(",;\t", columns->separator);
    for (size_t i = 0; i < columns->count; i++) {
        struct own_column *column = &columns->all[i];
        const struct tally *tally = &evidence->tallies[i];
        const char *key = key_of(column, tally, times_repeat);

        if (evidence->is_series && column_is_key(names[i]) && tally->integers == tally->filled &&
            !key)
            key = column->name;
        bool is_number = !tally->filled || tally_is_mostly(tally->numbers, tally);

        if (i == columns->time || i == columns->date) {
            column->role = i == columns->time ? OWN_TIME : OWN_DATE;
            column->measure = column->measure ? column->measure : tally->measure;
            column->factor = column->measure
                                 ? measure_factor(column->measure, measure_of_unit(text_of("s")))
                                 : 1;
            columns->is_plain &= !tally->is_odd;
            continue;
        }
        if (!*column->name || (!is_number && tally_is_mostly(tally->stamps + tally->dates, tally)))
            continue;
        if (3 * tally->figures > tally->filled) {
            column->role = OWN_UNREADABLE;
            columns->is_plain = false;
            continue;
        }
        if (key || !is_number) {
            column->role = OWN_TEXT;
            columns->is_plain &= !key || text_among(names[i], key);
            rename_column(column, key ? memory_format("%s", key)
                                  : text_among(names[i], "hostname")
                                      ? memory_format("host")
                                      : measure_plain_name(names[i]));
        } else {
            name_value(column, tally, names[i]);
            columns->is_plain &=
                !tally->is_odd &&
                !(tally->has_doubt && (evidence->has_comma || columns->separator == ';')) &&
                !text_find(names[i], "(") && !text_find(names[i], "[") &&
                (!column_is_key(names[i]) || !tally->filled);
        }
        for (int number = 2; has_column(columns, i, column->name); number++)
            rename_column(column, memory_format("%d_%s", number, column->name));
    }
}

/* Gives each column its plain name without a unit, and takes a zone from a name's brackets. */
static void read_names(struct own_columns *columns, const struct text *names)
{
    for (size_t i = 0; i < columns->count; i++) {
        struct own_column *column = &columns->all[i];
        bool has_brackets = text_ends(names[i], ")") || text_ends(names[i], "]");

        column->name = measure_plain_name(names[i]);
        if (text_ends(text_of(column->name), "_utc")) {
            stpcpy(columns->zone, "UTC");
            column->name[strlen(column->name) - strlen("_utc")] = 0;
        }
        column->measure = measure_take(column->name, has_brackets);
        /* "cpu_percent (%)" */
        if (column->measure && has_brackets) {
            AUTO_FREE char *shorter = memory_format("%s", column->name);

            if (measure_take(shorter, false) == column->measure)
                column->name[strlen(shorter)] = 0;
        }
    }
}

static bool is_table(const struct own_columns *columns)
{
    bool has_value = false;

    FOR_EACH (column, columns->all, columns->count)
        has_value |= column->role == OWN_VALUE;
    if (columns->separator != SEPARATOR_BLANKS)
        return has_value;
    /* Any line of prose has blanks. */
    const char *name =
        columns->all[columns->time < columns->count ? columns->time : columns->date].name;

    return has_value && (text_among(text_of(name), times) || strstr(name, "date"));
}

bool own_columns_find(struct own_columns *columns, struct input *input, size_t offset,
                      struct text header, char decimal_mark)
{
    struct text names[SERIES_MOST_COLUMNS];
    char separator = 0;
    size_t count = split_header(header, names, &separator);

    if (!count)
        return false;
    AUTO_FREE struct evidence *evidence = memory_new(1, sizeof *evidence);

    *columns = (struct own_columns){
        .count = count, .separator = separator, .day_first = -1, .decimal_mark = decimal_mark};
    evidence->is_series = text_is(names[0], "time") && series_names_a_unit(header);
    read_names(columns, names);
    gather(columns, evidence, input, offset);
    find_time(columns, evidence);
    bool found =
        evidence->rows > evidence->strays && (columns->time < count || columns->date < count);

    if (found)
        settle(columns, evidence, names);
    for (size_t i = 0; i < count; i++)
        free(evidence->tallies[i].last);
    if (!found || !is_table(columns)) {
        own_columns_free(columns);
        return false;
    }
    return true;
}

void own_columns_free(struct own_columns *columns)
{
    FOR_EACH (column, columns->all, columns->count)
        free(column->name);
}
