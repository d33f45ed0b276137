#include "process/block_table.h"

#include <stdlib.h>
#include <unistd.h>

#include "process/proc.h"
#include "series/columns.h"
#include "series/reader.h"

constexpr int DIGITS = 6;

static void add(struct block_total *total, struct block_total more)
{
    total->calls += more.calls;
    total->seconds += more.seconds;
    total->longest = larger(total->longest, more.longest);
    if (isnan(more.change))
        return;
    total->largest_change = total->measured_calls > 0
                                ? larger(total->largest_change, more.largest_change)
                                : more.largest_change;
    total->measured_calls += more.calls;
    total->change += more.change;
}

/* Finds the columns in a blank-separated list. The first must be text, and the others values. */
static bool find_columns(struct series_reader *reader, const char *names, size_t *columns)
{
    struct text rest = text_of(names);

    for (size_t *column = columns; rest.length; column++) {
        struct text name = text_word(&rest);

        *column = series_find(reader, name);
        if (*column == reader->count ||
            (reader->columns[*column].kind == COLUMN_VALUE) == (column == columns)) {
            input_fail(reader->input, "is no file of procmon's: it has no %.*s", TEXT_SHOWN(name));
            return false;
        }
    }
    return series_require_time(reader);
}

static void read_blocks(struct series_reader *reader, void *context)
{
    struct block_table *totals = context;
    enum { NAME, CALLS, TOTAL, LONGEST, CHANGE, LARGEST, COLUMNS };
    size_t at[COLUMNS] = {0};

    if (!find_columns(
            reader, "name calls_count total_s longest_s rss_change_mib largest_rss_change_mib", at))
        return;
    while (series_next(reader)) {
        struct block_total row = {.calls = series_value(reader, at[CALLS]),
                                  .seconds = series_value(reader, at[TOTAL]),
                                  .longest = series_value(reader, at[LONGEST]),
                                  .change = series_value(reader, at[CHANGE]),
                                  .largest_change = series_value(reader, at[LARGEST])};

        if (!(row.calls > 0 && row.seconds >= 0)) {
            input_damage(reader->input, "a block has no count or no time");
            continue;
        }
        size_t number = names_number(&totals->names, series_text(reader, at[NAME]));

        if (number == totals->count)
            APPEND(totals->blocks, totals->count)->name = totals->names.texts[number].at;
        add(&totals->blocks[number], row);
    }
    totals->damaged |= reader->input->damaged > 0;
}

/* A series from procmon(1) has many processes; then only the rows of their total, "all", count. */
static void read_lifetime(struct series_reader *reader, void *context)
{
    struct block_table *totals = context;
    enum { PID, RSS, COLUMNS };
    size_t at[COLUMNS] = {0};
    int64_t start = 0, end = 0;
    double first = NAN, last = NAN;
    bool started = false, is_tree = false;

    if (!find_columns(reader, "pid rss_mib", at))
        return;
    while (series_next(reader)) {
        bool is_total = text_is(series_text(reader, at[PID]), "all");
        double rss = series_value(reader, at[RSS]);

        if (is_tree && !is_total)
            continue;
        if (!started || is_total != is_tree) {
            start = reader->time;
            first = last = NAN;
        }
        started = true;
        is_tree = is_total;
        end = reader->time;
        first = isnan(first) ? rss : first;
        last = isnan(rss) ? last : rss;
    }
    double seconds = (double)(end - start) / MICROS;

    totals->damaged |= reader->input->damaged > 0;
    if (started)
        add(&totals->run, (struct block_total){.calls = 1,
                                               .seconds = seconds,
                                               .longest = seconds,
                                               .change = last - first,
                                               .largest_change = last - first});
}

/* Returns the path of a file with that stem and type, gzipped or not, as a new string; or NULL. */
static char *find_file(const char *stem, const char *type)
{
    char *path = memory_format("%s.%s.gz", stem, type);

    if (access(path, F_OK) == 0)
        return path;
    path[strlen(path) - strlen(".gz")] = 0;
    if (access(path, F_OK) == 0)
        return path;
    free(path);
    return NULL;
}

bool block_table_read(struct block_table *totals, const char *path)
{
    struct text name = text_of(path);

    name.length -= text_ends(name, ".gz") ? strlen(".gz") : 0;
    bool is_blocks = text_ends(name, ".blocks"), is_series = text_ends(name, ".txt");

    name.length -= is_blocks ? strlen(".blocks") : is_series ? strlen(".txt") : 0;
    AUTO_FREE char *stem = text_copy(name);
    AUTO_FREE char *other =
        is_blocks || is_series ? find_file(stem, is_blocks ? "txt" : "blocks") : NULL;
    const char *series = is_blocks ? other : path, *blocks = is_blocks ? path : other;
    size_t known = totals->files.count;

    if (names_number(&totals->files, text_of(stem)) < known)
        return true;
    return (!series || series_read_file(series, read_lifetime, totals)) &&
           (!blocks || series_read_file(blocks, read_blocks, totals));
}

static void add_row(struct table *table, const struct block_total *total)
{
    AUTO_FREE char *name = column_unescape(text_of(total->name));
    /* Without this, sums of decimal fractions that cancel would come out as 1e-17. */
    double change = total->measured_calls > 0 ? round(1000 * total->change) / 1000 + 0.0 : NAN;

    table_add_number(table, total->calls, DIGITS);
    table_add_number(table, total->calls > 0 ? total->seconds : NAN, DIGITS);
    table_add_number(table, total->seconds / total->calls, DIGITS);
    table_add_number(table, total->calls > 0 ? total->longest : NAN, DIGITS);
    table_add_number(table, change, DIGITS);
    table_add_number(table, change / total->measured_calls, DIGITS);
    table_add_number(table, total->measured_calls > 0 ? total->largest_change : NAN, DIGITS);
    table_add_text(table, name);
}

static int by_time_descending(const void *first, const void *second)
{
    const struct block_total *a = first, *b = second;

    return a->seconds == b->seconds ? strcmp(a->name, b->name) : a->seconds < b->seconds ? 1 : -1;
}

void block_table_finish(struct block_table *totals, struct table *table)
{
    table_add_columns(table, "calls_count total_s mean_s longest_s rss_change_mib "
                             "mean_rss_change_mib largest_rss_change_mib name");
    SORT(totals->blocks, totals->count, by_time_descending);
    for (size_t i = 0; i < totals->count; i++)
        add_row(table, &totals->blocks[i]);
    totals->run.name = "(whole run)";
    add_row(table, &totals->run);
    free(totals->blocks);
    names_free(&totals->names);
    names_free(&totals->files);
}
