#include "profiles/profile_table.h"

#include <math.h>

#include "base/memory.h"
#include "base/message.h"

struct row {
    const char *name;
    struct routine routine;
    double operations;
};

static const char *measure_of(const struct profile *profile)
{
    return profile->event ? profile->event : "time";
}

static void add_file(struct profile *sum, const struct profiles *file, struct input *input)
{
    const struct profile *chosen = file->all;

    for (size_t i = 0; i < file->count; i++)
        if (!file->all[i].event)
            chosen = &file->all[i];
    if (!sum->names.count && chosen->event)
        sum->event = text_copy(text_of(chosen->event));
    if (profile_is_like(sum, chosen))
        profile_merge(sum, chosen, 1);
    else
        input_fail(input, "measures %s, which cannot be added to %s", measure_of(chosen),
                   measure_of(sum));
}

void profile_table_read(struct profile_table *profiles, struct input *input)
{
    struct profiles file = {.may_be_empty = profiles->may_be_empty, .samples = profiles->samples};

    profiles_read(&file, input);
    if (!input->failed && file.count)
        add_file(&profiles->sum, &file, input);
    profiles_free(&file);
}

/* Orders the larger first, and what is missing last. */
static int descending(double a, double b)
{
    return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a < b) - (a > b);
}

static int by_time(const void *first, const void *second)
{
    const struct row *a = first, *b = second;
    int order = descending(a->routine.self, b->routine.self);

    order = order ? order : descending(a->routine.total, b->routine.total);
    order = order ? order : descending(a->routine.calls, b->routine.calls);
    return order ? order : strcmp(a->name, b->name);
}

/* Returns a new array, with a row for each routine of the sum. */
static struct row *join(struct profile_table *profiles)
{
    const struct profile *sum = &profiles->sum;
    struct profile *operations = &profiles->operations;
    struct row *rows = memory_new(sum->names.count, sizeof *rows);
    size_t counted = operations->names.count, unused = counted;

    for (size_t i = 0; i < sum->names.count; i++) {
        size_t number = counted ? names_number(&operations->names, sum->names.texts[i]) : 0;

        rows[i] = (struct row){sum->names.texts[i].at, sum->routines[i], NAN};
        if (number >= counted)
            continue;
        rows[i].operations = operations->routines[number].self;
        if (isnan(rows[i].routine.calls))
            rows[i].routine.calls = operations->routines[number].calls;
        unused--;
    }
    if (unused)
        report("%zu of the %zu routines with operations are not in the profile, and are left out",
               unused, counted);
    return rows;
}

static double seconds_per_unit(const struct profile_table *profiles)
{
    if (profiles->seconds > 0)
        return profiles->seconds / profiles->sum.whole;
    if (!profiles->sum.event)
        return 1;
    report("the samples of %s tell shares but no seconds; give --seconds%s", profiles->sum.event,
           strcmp(profiles->sum.event, "stacks") == 0 ? "" : ", or record -e cpu-clock");
    return NAN;
}

void profile_table_fill(struct profile_table *profiles, struct table *table)
{
    bool has_operations = profiles->operations.names.count > 0;
    double whole = profiles->sum.whole, unit = seconds_per_unit(profiles);
    AUTO_FREE struct row *rows = join(profiles);

    SORT(rows, profiles->sum.names.count, by_time);
    table_add_columns(table, "calls_count self_s total_s self_pct total_pct");
    table_add_columns(table, has_operations ? "operations_count mflop_per_s name" : "name");
    for (const struct row *row = rows; row < rows + profiles->sum.names.count; row++) {
        table_add_rounded(table, row->routine.calls, 0);
        table_add_rounded(table, row->routine.self * unit, 6);
        table_add_rounded(table, row->routine.total * unit, 6);
        table_add_rounded(table, 100 * row->routine.self / whole, 2);
        table_add_rounded(table, 100 * row->routine.total / whole, 2);
        if (has_operations) {
            table_add_rounded(table, row->operations, 0);
            table_add_number(table, row->operations / (row->routine.self * unit) / 1e6, 5);
        }
        table_add_text(table, row->name);
    }
}

void profile_table_free(struct profile_table *profiles)
{
    profile_free(&profiles->sum);
    profile_free(&profiles->operations);
}
