#include "analysis/run_programs.h"

#include "analysis/humanize.h"
#include "base/memory.h"
#include "series/columns.h"

enum { LIVING, ENDED, CPU, SAMPLED, MEMORY, READ, VALUES = READ + 4 };

static const char columns[] = "living_count ended_count used_cpu_s sampled_cpu_s program_mib "
                              "read_bytes written_bytes rchar_bytes wchar_bytes";

/* A name that no process ended with, and that has less CPU time, was only on the way to another. */
static const double least_seconds = 0.01;

struct row {
    const char *name;
    struct program_use use;
};

void run_programs_read(struct run *run, struct series_reader *reader)
{
    size_t places[VALUES], name_place = series_find(reader, text_of("name")), count = 0;
    struct activity own = {0};
    AUTO_FREE struct living {
        int64_t time;
        double count;
    } *living = NULL;
    int64_t last = 0;

    series_find_each(reader, columns, places);
    while (series_next(reader)) {
        AUTO_FREE char *name = column_unescape(series_text(reader, name_place));
        double values[VALUES];

        if (run->period.start > run->origin && reader->time <= run->period.start)
            continue;
        for (size_t i = 0; i < VALUES; i++)
            values[i] = series_value_or_nan(reader, places[i]);
        struct program_use use = {fmax(values[ENDED], 0), fmax(values[CPU], 0),
                                  fmax(values[SAMPLED], 0), .peak_mib = values[MEMORY]};

        for (size_t i = 0; i < COUNT(use.io_mib); i++)
            use.io_mib[i] = values[READ + i] / (1 << 20);
        activity_add_program(&own, name, &use);
        size_t number = names_number(&own.program_names, text_of(name));

        if (number == count)
            (void)APPEND(living, count);
        living[number] = (struct living){last = reader->time, fmax(values[LIVING], 0)};
    }
    for (size_t i = 0; i < count; i++)
        own.programs[i].count += living[i].time == last ? living[i].count : 0;
    activity_absorb(&run->activity, &own);
    activity_free(&own);
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    double excess = b->use.cpu_seconds - a->use.cpu_seconds;

    return excess != 0 ? (excess > 0 ? 1 : -1) : strverscmp(a->name, b->name);
}

/* Returns a new array, whose last row is the rest. */
static struct row *list_programs(const struct run *run, size_t *count)
{
    const struct activity *activity = &run->activity;
    struct program_use rest = {NAN, run_cpu_seconds(run), .peak_mib = NAN};
    struct row *rows = NULL;

    *count = 0;
    FOR_EACH (tree, run->trees, run->tree_count) {
        const double io[] = {tree->read_mib, tree->written_mib, tree->rchar_mib, tree->wchar_mib};

        for (size_t i = 0; i < COUNT(io); i++)
            rest.io_mib[i] += io[i];
    }
    for (size_t at = 0; at < activity->program_names.count; at++) {
        struct program_use use = activity->programs[at];

        if (use.count == 0 && use.cpu_seconds < least_seconds)
            continue;
        use.count = fmax(use.count, 1);
        *APPEND(rows, *count) = (struct row){activity->program_names.texts[at].at, use};
        rest.cpu_seconds -= use.cpu_seconds;
        for (size_t i = 0; i < COUNT(rest.io_mib); i++)
            rest.io_mib[i] -= fmax(use.io_mib[i], 0);
    }
    SORT(rows, *count, compare_rows);
    rest.cpu_seconds = rest.cpu_seconds < 0 ? 0 : rest.cpu_seconds;
    for (size_t i = 0; i < COUNT(rest.io_mib); i++)
        rest.io_mib[i] = rest.io_mib[i] < 0 ? 0 : rest.io_mib[i];
    if (*count)
        *APPEND(rows, *count) = (struct row){UNATTRIBUTED, rest};
    return rows;
}

static double sampled_share(const struct program_use *use)
{
    return isnan(use->count)       ? NAN
           : use->cpu_seconds > 0  ? use->sampled_seconds / use->cpu_seconds
           : isnan(use->io_mib[0]) ? 0
                                   : 1;
}

void run_programs_tabulate(const struct run *run, struct table *table)
{
    size_t count;
    AUTO_FREE struct row *rows = list_programs(run, &count);

    table_add_columns(
        table, "count cpu_s peak_mib read_mib written_mib rchar_mib wchar_mib sampled_pct name");
    FOR_EACH (row, rows, count) {
        table_add_rounded(table, row->use.count, 0);
        table_add_rounded(table, row->use.cpu_seconds, 3);
        table_add_rounded(table, row->use.peak_mib, 1);
        for (size_t i = 0; i < COUNT(row->use.io_mib); i++)
            table_add_rounded(table, row->use.io_mib[i], 2);
        table_add_rounded(table, 100 * sampled_share(&row->use), 0);
        table_add_text(table, row->name);
    }
}

static void add_figure(struct table *table, struct phrase phrase, bool may_be_more)
{
    struct phrase bound = phrase;

    snprintf(bound.text, sizeof bound.text, "≥ %.30s", phrase.text);
    humanize_add(table, may_be_more && isfinite(phrase.value) ? bound : phrase);
}

/* Whether processes have come and gone unseen. */
static bool misses_processes(const struct run *run, const struct row *rest)
{
    return facts_text(run->facts, "untraced") && rest->use.cpu_seconds > 2 * least_seconds;
}

void run_programs_describe(const struct run *run, struct table *table)
{
    size_t count;
    AUTO_FREE struct row *rows = list_programs(run, &count);

    table_add_columns(table, "program processes CPU_time share peak_memory disk_read disk_written "
                             "all_read all_written");
    FOR_EACH (row, rows, count) {
        const struct program_use *use = &row->use;
        bool is_missed = misses_processes(run, &rows[count - 1]) && !isnan(use->count);
        bool is_partial = sampled_share(use) < WELL_COVERED || (is_missed && use->count > 1);

        if (isnan(use->count) && !(use->cpu_seconds >= least_seconds) &&
            !(use->io_mib[0] + use->io_mib[1] + use->io_mib[2] + use->io_mib[3] > 0.1))
            continue;
        table_add_text(table, row->name);
        add_figure(table, humanize_number(use->count), is_missed);
        add_figure(table, humanize_seconds(use->cpu_seconds), is_missed);
        add_figure(table, humanize_share(fmin(use->cpu_seconds / run_cpu_seconds(run), 1)), false);
        add_figure(table, humanize_mib(use->peak_mib), is_partial);
        for (size_t i = 0; i < COUNT(use->io_mib); i++)
            add_figure(table, humanize_mib(use->io_mib[i]),
                       row < rows + count - 1 &&
                           rows[count - 1].use.io_mib[i] > fmax(use->io_mib[i] / 10, 0.1));
    }
}

char *run_programs_sum_up(const struct run *run, size_t most)
{
    size_t count;
    AUTO_FREE struct row *rows = list_programs(run, &count);
    double all = run_cpu_seconds(run);
    char *words = NULL;

    if (!count)
        return NULL;
    const struct row *rest = &rows[count - 1];
    bool is_missed = misses_processes(run, rest);

    if (count == 2 && rows->use.count == 1 && !is_missed)
        return NULL;
    for (const struct row *row = rows;
         row < rest && row < rows + most && (row == rows || row->use.cpu_seconds >= 0.01 * all);
         row++) {
        memory_append(&words, "; ", "%s%s in %s", humanize_seconds(row->use.cpu_seconds).text,
                      row == rows ? " of CPU time" : "", row->name);
        if (row->use.count > 1)
            memory_append(&words, ", ", "%s%.0f processes", is_missed ? "at least " : "",
                          row->use.count);
    }
    if (rest->use.cpu_seconds >= fmax(0.05 * all, 2 * least_seconds))
        memory_append(&words, "; ", "%s in brief processes is not attributed%s%s",
                      humanize_seconds(rest->use.cpu_seconds).text, is_missed ? ", as " : "",
                      is_missed ? facts_text(run->facts, "untraced") : "");
    return words;
}
