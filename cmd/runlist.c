#include <math.h>
#include <stdlib.h>

#include "analysis/run_table.h"
#include "base/command.h"
#include "base/memory.h"
#include "base/message.h"

#include "runs/run_facts.h"

static const char help[] =
    "Usage: runlist [OPTION]... [FOLDER]...\n"
    "List the runs in folders, a row each (default: TELEMETRY_DIR, else ~/telemetry_stats).\n"
    "Labels such as 'n=6', arguments that differ, phases and metrics become columns.\n"
    "\n" OUTPUT_HELP TABLE_HELP COMMAND_HELP "\n"
    "Example: runlist ~/telemetry_stats\n";

/* The recorder notes the totals of one process tree that it has sampled to the end. Those of any
 * other run come from its logs, as in the report. */
static bool has_totals(const struct facts *facts)
{
    return facts_text(facts, "sampled_cpu_s") &&
           !(facts_number(facts, "memory_doubt_mib") > LEAST_DOUBT_MIB);
}

static struct operand_options options;

static bool add_run(struct trials *trials, char *path)
{
    struct run_files files;
    struct facts facts = {0};
    size_t count = trials->count;
    bool ok = run_files_find(&files, (char *[]){path, NULL}),
         is_known = files.name && run_facts_read(&facts, &files);

    options.subjects = has_totals(&facts) ? "output_metrics" : "tree|memory|output_metrics";
    if (is_known && facts_latest(&facts) > facts_number(&facts, "start") &&
        (files.part_count || run_files_path(&files, "tree") || run_files_path(&files, "output")))
        trials_load(trials, &(struct text){path, strlen(path)}, 1, &options);
    if (is_known && trials->count == count)
        trials_add_facts(trials, &facts);
    facts_free(&facts);
    run_files_free(&files);
    return ok && is_known;
}

static bool add_folder(struct trials *trials, char *folder)
{
    AUTO_FREE char **runs = runs_in(folder);
    bool ok = *runs;

    if (!ok)
        report("%s: is no folder of runs", folder);
    for (char **run = runs; *run; run++)
        ok &= add_run(trials, *run);
    return ok;
}

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    const char *own = getenv("TELEMETRY_DIR"), *home = getenv("HOME");
    AUTO_FREE char *usual = own && *own ? memory_format("%s", own)
                                        : memory_format("%s/telemetry_stats", home ? home : ".");
    enum table_form form = table_form_of_options();
    struct trials trials = {0};
    struct parameters parameters;
    struct table table = {0};
    bool ok = true;

    options = operand_options_of_command();
    for (char **folder = *operands ? operands : (char *[]){usual, NULL}; *folder; folder++)
        ok &= add_folder(&trials, *folder);
    parameters_find(&parameters, &trials);
    run_table_fill(&table, &trials, &parameters, form == TABLE_TEXT);
    ok &= table.cell_count && table_print(&table, form);
    table_free(&table);
    parameters_free(&parameters);
    trials_free(&trials);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
