#include <stdlib.h>

#include "base/memory.h"
#include "profiles/mpip.h"

struct row {
    const struct mpip_scale *scale;
    const char *call;
    struct routine sums;
};

static int by_ranks_then_time(const void *first, const void *second)
{
    const struct row *a = first, *b = second;

    if (a->scale != b->scale)
        return a->scale->ranks < b->scale->ranks ? -1 : 1;
    if (a->sums.self != b->sums.self)
        return a->sums.self > b->sums.self ? -1 : 1;
    return strcmp(a->call, b->call);
}

static void add_row(struct table *table, const struct row *row)
{
    const struct mpip_scale *scale = row->scale;
    double all_ranks = scale->ranks * scale->reports;

    table_add_rounded(table, scale->ranks, 0);
    table_add_rounded(table, scale->reports, 0);
    table_add_rounded(table, scale->run / scale->reports, 6);
    table_add_rounded(table, scale->calls.whole / all_ranks, 6);
    table_add_rounded(table, row->sums.calls / scale->reports, 2);
    table_add_rounded(table, 100 * row->sums.self / scale->calls.whole, 2);
    table_add_rounded(table, row->sums.self / all_ranks, 6);
    table_add_text(table, row->call);
}

void mpip_tabulate(struct mpip *mpip, struct table *table)
{
    struct row *rows = NULL;
    size_t count = 0;

    for (size_t i = 0; i < mpip->count; i++) {
        const struct profile *calls = &mpip->scales[i].calls;

        for (size_t j = 0; j < calls->names.count; j++)
            *APPEND(rows, count) =
                (struct row){&mpip->scales[i], calls->names.texts[j].at, calls->routines[j]};
    }
    if (count)
        qsort(rows, count, sizeof *rows, by_ranks_then_time);
    table_add_columns(table, "ranks reports_count run_s mpi_s calls_count time_pct time_s call");
    for (size_t i = 0; i < count; i++)
        add_row(table, &rows[i]);
    free(rows);
}

void mpip_free(struct mpip *mpip)
{
    for (size_t i = 0; i < mpip->count; i++)
        profile_free(&mpip->scales[i].calls);
    free(mpip->scales);
}
