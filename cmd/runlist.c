#include <math.h>
#include <stdlib.h>

#include "analysis/job.h"
#include "base/command.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/stamp.h"
#include "runs/run_facts.h"
#include "series/table.h"

static const char help[] =
    "Usage: runlist [OPTION]... [FOLDER]...\n"
    "List the runs in folders, a row each (default: TELEMETRY_DIR, else ~/telemetry_stats).\n"
    "\n" TABLE_HELP COMMAND_HELP "\n"
    "Example: runlist ~/telemetry_stats\n";

static enum table_form form;

struct usage {
    double cores, peak_mib, coverage, doubt_mib;
};

/* The recorder notes the totals of one process tree that it has sampled to the end. Those of any
 * other run come from its logs, as in the report. */
static struct usage find_usage(char *path, const struct facts *facts, const struct run_files *files)
{
    double seconds = facts_latest(facts) - facts_number(facts, "start");
    struct usage usage = {seconds >= 0.05 ? facts_number(facts, "cpu_s") / seconds : NAN,
                          facts_number(facts, "peak_mib"), 1, 0};
    bool has_logs = files->part_count || run_files_path(files, "tree");
    struct job job;

    if ((facts_text(facts, "sampled_cpu_s") &&
         !(facts_number(facts, "memory_doubt_mib") > LEAST_DOUBT_MIB)) ||
        !has_logs || !(seconds > 0))
        return usage;
    if (job_load(&job, (char *[]){path, NULL}, &(struct operand_options){.subjects = "tree|memory"},
                 NULL, NULL) &&
        job.whole.tree_count)
        usage = (struct usage){run_figure(&job.whole, FIGURE_CORES),
                               run_figure(&job.whole, FIGURE_PEAK),
                               run_coverage(&job.whole, FIGURE_PEAK), run_peak_doubt(&job.whole)};
    job_free(&job);
    return usage;
}

static void add_row(struct table *table, const struct facts *facts, struct usage usage)
{
    double start = facts_number(facts, "start");
    double seconds = facts_latest(facts) - start;
    const char *command = facts_text(facts, "command");

    if (form != TABLE_TEXT && isnan(start))
        table_add_number(table, NAN, 1);
    else if (form != TABLE_TEXT)
        table_add_time(table, llround(start * MICROS));
    table_add_text(table, facts_text(facts, "name"));
    table_add_text(table, facts_number(facts, "status") > 0 && !facts_is(facts, "state", "running")
                              ? "failed"
                              : facts_text(facts, "state"));
    table_add_number(table, facts_number(facts, "status"), 3);
    table_add_number(table, seconds, 4);
    table_add_number(table, usage.cores, 3);
    table_add_number(table, usage.peak_mib, 4);
    table_add_number(table, fmax(facts_number(facts, "hosts"), 1), 1);
    table_add_text(table, facts_text(facts, "host"));
    table_add_text(table, facts_text(facts, "slurm_job"));
    table_add_text(table, facts_text(facts, "label"));
    table_add_number(table, isnan(usage.cores + usage.peak_mib) ? NAN : round(100 * usage.coverage),
                     3);
    table_add_number(table, isnan(usage.peak_mib) ? NAN : usage.doubt_mib, 3);
    table_add_text(table, command ? command : facts_text(facts, "arguments"));
}

static bool add_run(struct table *table, char *path)
{
    struct run_files files;
    struct facts facts = {0};
    bool ok = run_files_find(&files, (char *[]){path, NULL});

    if (files.name && run_facts_read(&facts, &files))
        add_row(table, &facts, find_usage(path, &facts, &files));
    else
        ok = false;
    facts_free(&facts);
    run_files_free(&files);
    return ok;
}

static bool add_folder(struct table *table, char *folder)
{
    AUTO_FREE char **runs = runs_in(folder);
    bool ok = *runs;

    if (!ok)
        report("%s: is no folder of runs", folder);
    for (char **run = runs; *run; run++)
        ok &= add_run(table, *run);
    return ok;
}

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    const char *own = getenv("TELEMETRY_DIR"), *home = getenv("HOME");
    AUTO_FREE char *usual = own && *own ? memory_format("%s", own)
                                        : memory_format("%s/telemetry_stats", home ? home : ".");
    struct table table = {0};
    bool ok = true;

    form = table_form_of_options();
    table_add_columns(&table, form == TABLE_TEXT ? "" : "time");
    table_add_columns(
        &table,
        "run state status duration_s cores_count peak_mib hosts_count host slurm_job label covered_pct peak_doubt_mib name");
    for (char **folder = *operands ? operands : (char *[]){usual, NULL}; *folder; folder++)
        ok &= add_folder(&table, *folder);
    ok &= table.cell_count && table_print(&table, form);
    table_free(&table);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
