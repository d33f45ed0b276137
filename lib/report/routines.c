#include "report/routines.h"

#include "analysis/humanize.h"
#include "analysis/phases.h"
#include "base/memory.h"
#include "series/columns.h"

constexpr int MOST_OF_RUN = 15;
constexpr int MOST_OF_PART = 3;

static char *text_or(const struct series_reader *reader, const char *column, const char *otherwise)
{
    size_t place = series_find(reader, text_of(column));

    return column_unescape(place < reader->count ? series_text(reader, place) : text_of(otherwise));
}

void routines_read(struct series_reader *reader, void *context)
{
    struct routines *routines = context;
    size_t seconds = series_find(reader, text_of("self_s"));
    size_t share = series_find(reader, text_of("self_pct"));

    if (seconds == reader->count || share == reader->count ||
        series_find(reader, text_of("name")) == reader->count)
        input_fail(reader->input, "is no table of prof2table");
    /* A rank's number would make its column one of values. */
    FOR_EACH (column, reader->columns, reader->count)
        column->kind =
            text_among(text_of(column->name), "part|language") ? COLUMN_TEXT : column->kind;
    while (!reader->input->failed && series_next(reader)) {
        AUTO_FREE char *language = text_or(reader, "language", "");
        struct routine_row row = {
            text_or(reader, "source", "run"),  text_or(reader, "part", "all"),
            strcmp(language, "python") == 0,   series_value(reader, seconds),
            series_value(reader, share) / 100, .name = text_or(reader, "name", "")};
        const struct routine_row *last =
            routines->count ? &routines->all[routines->count - 1] : NULL;

        if (last && last->is_python == row.is_python && strcmp(last->source, row.source) == 0 &&
            strcmp(last->part, row.part) == 0)
            row.place = last->place + 1;
        *APPEND(routines->all, routines->count) = row;
    }
}

void routines_tabulate(const struct routines *routines, struct table *table)
{
    table_add_columns(table, "source part language self_s self_pct name");
    FOR_EACH (row, routines->all, routines->count) {
        table_add_text(table, row->source);
        table_add_text(table, row->part);
        table_add_text(table, row->is_python ? "python" : "native");
        table_add_rounded(table, row->seconds, 3);
        table_add_rounded(table, 100 * row->share, 2);
        table_add_text(table, row->name);
    }
}

void routines_describe(const struct routines *routines, struct table *table, bool of_python,
                       bool of_parts)
{
    table_add_columns(table, of_parts ? "part time share routine" : "time share routine");
    FOR_EACH (row, routines->all, routines->count) {
        if (row->is_python != of_python || (strcmp(row->source, "run") != 0) != of_parts ||
            row->place >= (of_parts ? MOST_OF_PART : MOST_OF_RUN))
            continue;
        AUTO_FREE char *label = phase_label(&(struct phase){row->source, .name = row->part});

        if (of_parts)
            table_add_text(table, row->place ? "" : label);
        humanize_add(table, humanize_seconds(row->seconds));
        humanize_add(table, humanize_share(row->share));
        table_add_text(table, row->name);
    }
}

void routines_free(struct routines *routines)
{
    FOR_EACH (row, routines->all, routines->count) {
        free(row->source);
        free(row->part);
        free(row->name);
    }
    free(routines->all);
}
