#include "report/run_statistics.h"

#include "analysis/statistics.h"
#include "base/memory.h"
#include "base/message.h"
#include "report/report.h"

/* Each phase takes some kilobytes for each column and key. */
constexpr int MOST_PHASES = 200;

struct run_statistics {
    struct selection selection;
    struct statistics statistics;
};

struct run_statistics *run_statistics_begin(struct job *job)
{
    struct run_statistics *own = memory_new(1, sizeof *own);

    own->statistics = (struct statistics){
        .catalogue.selection = &own->selection, .marks = &job->marks, .most_names = MOST_PHASES};
    statistics_adopt_times(&own->statistics, &job->operand.facts);
    selection_add_totals(&own->selection);
    job->listeners.all[job->listeners.count++] = statistics_listener(&own->statistics);
    return own;
}

bool run_statistics_finish(struct run_statistics *own, const char *folder)
{
    struct table table = {0};

    if (!own)
        return true;
    bool ok = !folder || statistics_tabulate(&own->statistics, &table, 10);

    if (folder && own->statistics.marks->names.count > MOST_PHASES)
        report("%s/statistics has the %d longest of %zu phases; tstat gives all", folder,
               MOST_PHASES, own->statistics.marks->names.count);
    statistics_free(&own->statistics);
    selection_free(&own->selection);
    free(own);
    return ok && (!folder || report_save_table(&table, folder, "statistics"));
}
