#include "series/marks.h"

#include <stdlib.h>

#include "base/memory.h"
#include "series/columns.h"

const char *const mark_kind_names[MARK_KINDS] = {"phase", "step", "block"};

enum { DURATION, NAME, SOURCE, PID, DEPTH, CALLS, INSIDE, COLUMNS };

static const struct {
    const char *name;
    enum column_kind kind;
} columns[COLUMNS] = {
    {"duration_s", COLUMN_VALUE}, {"name", COLUMN_TEXT},         {"source", COLUMN_KEY},
    {"pid", COLUMN_KEY},          {"depth_count", COLUMN_VALUE}, {"calls_count", COLUMN_VALUE},
    {"total_s", COLUMN_VALUE},
};

/* Returns -1 for one that the series lacks. */
static int place_of(const struct series_reader *reader, int column)
{
    size_t place = series_find(reader, text_of(columns[column].name));

    return place < reader->count && reader->columns[place].kind == columns[column].kind ? (int)place
                                                                                        : -1;
}

bool marks_recognise(const struct series_reader *reader)
{
    return place_of(reader, DURATION) >= 0 && place_of(reader, NAME) >= 0;
}

bool marks_are_spans(const struct series_reader *reader)
{
    return marks_recognise(reader) && place_of(reader, SOURCE) >= 0;
}

static double value_within(const struct series_reader *reader, int place, double most,
                           double otherwise)
{
    double value = place < 0 ? NAN : series_value(reader, (size_t)place);

    return value >= 0 && value <= most ? value : otherwise;
}

static uint32_t number_of_name(struct marks *marks, struct text escaped)
{
    if (!memchr(escaped.at, '\\', escaped.length))
        return (uint32_t)names_number(&marks->names, escaped);
    AUTO_FREE char *name = column_unescape(escaped);

    return (uint32_t)names_number(&marks->names, text_of(name));
}

static int compare_marks(const void *left, const void *right)
{
    const struct mark *a = left, *b = right;

    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->end != b->end ? (a->end > b->end ? -1 : 1) : a->kind - b->kind;
}

static bool is_sorted_from(const struct marks *marks, size_t first)
{
    for (size_t i = first ? first : 1; i < marks->count; i++)
        if (compare_marks(&marks->all[i - 1], &marks->all[i]) > 0)
            return false;
    return true;
}

/* Only the new marks are sorted, and then merged in from the end: there may be a file for each of
 * a thousand processes. */
static void sort_in(struct marks *marks, size_t old)
{
    size_t added = marks->count - old;

    if (is_sorted_from(marks, old))
        return;
    if (!old) {
        SORT(marks->all, marks->count, compare_marks);
        return;
    }
    AUTO_FREE struct mark *news = memory_new(added, sizeof *news);
    struct mark *all = marks->all;

    qsort(memcpy(news, all + old, added * sizeof *news), added, sizeof *news, compare_marks);
    for (size_t place = marks->count; added;)
        all[--place] =
            old && compare_marks(&all[old - 1], &news[added - 1]) > 0 ? all[--old] : news[--added];
}

void marks_read(struct series_reader *reader, void *context)
{
    struct marks *marks = context;
    int at[COLUMNS];
    size_t old = marks->count;

    if (series_require_time(reader) && !marks_recognise(reader))
        input_fail(reader->input, "holds no marks: it lacks the column duration_s or name");
    for (int column = 0; column < COLUMNS; column++)
        at[column] = place_of(reader, column);
    while (!reader->input->failed && series_next(reader)) {
        double duration = value_within(reader, at[DURATION], 1e10, NAN);

        if (isnan(duration)) {
            input_damage(reader->input, "a mark with no duration; skipped");
            continue;
        }
        struct mark *mark = APPEND(marks->all, marks->count);

        mark->start = reader->time;
        mark->end = reader->time + llround(duration * MICROS);
        mark->name = number_of_name(marks, series_text(reader, (size_t)at[NAME]));
        mark->calls = (uint32_t)value_within(reader, at[CALLS], UINT32_MAX, 1);
        mark->inside = (float)value_within(reader, at[INSIDE], 1e10, duration);
        mark->depth = (uint16_t)value_within(reader, at[DEPTH], UINT16_MAX, 0);
        if (at[PID] >= 0)
            mark->pid = (int32_t)strtol(series_text(reader, (size_t)at[PID]).at, NULL, 10);
        for (int kind = 0; kind < MARK_KINDS && at[SOURCE] >= 0; kind++)
            if (text_is(series_text(reader, (size_t)at[SOURCE]), mark_kind_names[kind]))
                mark->kind = (uint8_t)kind;
    }
    sort_in(marks, old);
}

void marks_free(struct marks *marks)
{
    free(marks->all);
    names_free(&marks->names);
}
