#include "report/breakdown.h"

#include "analysis/humanize.h"
#include "base/memory.h"

/* Smaller shares are left out of words. */
static const double least_share = 0.015;

/* A shorter run has too few samples. */
static const double least_seconds = 0.5;

static int compare_ranks(const void *left, const void *right)
{
    return strverscmp(((const struct breakdown_row *)left)->name,
                      ((const struct breakdown_row *)right)->name);
}

struct breakdown_rows breakdown_list(const struct run *run, const struct phases *phases)
{
    struct breakdown_rows rows = {0};

    if (!(times_total(&phases->all->times) >= least_seconds))
        return rows;
    FOR_EACH (phase, phases->all, phases->count)
        if (times_total(&phase->times) > 0)
            *APPEND(rows.all, rows.count) =
                (struct breakdown_row){phase->source, phase->name, phase->times};
    size_t first_rank = rows.count;

    FOR_EACH (rank, run->activity.ranks, run->activity.rank_count)
        if (times_total(&rank->times) > 0)
            *APPEND(rows.all, rows.count) = (struct breakdown_row){"rank", rank->name, rank->times};
    SORT(rows.all + first_rank, rows.count - first_rank, compare_ranks);
    return rows;
}

/* Where much was not sampled, the shares of spinning are not known. */
void breakdown_tabulate(const struct breakdown_rows *rows, struct table *table)
{
    table_add_column(table, "source");
    for (enum state state = 0; state < STATES; state++)
        table_add_column(table, state_kinds[state].column);
    table_add_column(table, "name");
    FOR_EACH (row, rows->all, rows->count) {
        double total = times_total(&row->times);

        table_add_text(table, row->source);
        for (enum state state = 0; state < STATES; state++) {
            bool is_known =
                state < STATE_MPI || state >= STATE_CORE || times_are_sampled(&row->times);

            table_add_rounded(table, is_known ? 100 * row->times.in[state] / total : NAN, 1);
        }
        table_add_text(table, row->name);
    }
}

char *breakdown_describe(const struct times *times)
{
    double total = times_total(times);
    enum state order[STATES];
    char *words = NULL;

    times_rank_states(times, order);
    for (size_t i = 0; i < STATES && times->in[order[i]] >= least_share * total; i++)
        memory_append(&words, ", ", "%s %s", humanize_share(times->in[order[i]] / total).text,
                      state_kinds[order[i]].words);
    return words;
}

char *breakdown_describe_unknown(const struct run *run, const struct times *times)
{
    const char *cause = facts_text(run->facts, "unsampled");

    if (times->in[STATE_UNSAMPLED] < least_share * times_total(times))
        return NULL;
    return memory_format(
        "spinning in MPI, OpenMP or a GPU's driver cannot be told from computing, as %s",
        cause ? cause : "sampling would have slowed threads that switch so often");
}
