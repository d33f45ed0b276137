/* The program behind telemetry_series.sh. */
#include <errno.h>

#include "analysis/study.h"
#include "base/command.h"
#include "base/folder.h"
#include "base/memory.h"
#include "marks/mark_numbering.h"
#include "runs/open.h"
#include "runs/run_files.h"
#include "runs/run_sets.h"
#include "runs/series_folder.h"

static const char help[] =
    "Usage: telemetry_series.sh [OPTION]... RUN DIR [RUN DIR]...\n"
    "   or: telemetry_series.sh [OPTION]... --out DIR (RUN | RUNS | BEFORE AFTER | LOG...)\n"
    "Write the series of a run, a job of several hosts or a pile of logs into a new or empty folder.\n"
    "\n"
    "  -o, --out DIR        write there; of two runs, to DIR/before and DIR/after\n" RUN_HELP PILE_HELP
    "      --redact         leave out the command, host names and the output\n"
    "  -g, --gpus N         how many GPUs a gpu_long log has, if it does not show that\n"
    "  -q, --quiet          say only in left_out.tsv why phases are left out\n" COMMAND_HELP "\n"
    "Example: telemetry_series.sh ~/telemetry_stats/latest series\n";

static bool write_series(char *const *paths, char *folder, const struct operand_options *opening)
{
    struct operand run;
    bool ok = operand_open_run_or_pile(&run, paths, opening) && series_folder_write(&run, folder);

    operand_close(&run);
    return ok;
}

/* One run goes to the folder itself, and the others below it. */
static bool write_runs(char *operand, char *folder, const struct operand_options *opening)
{
    struct names paths = runs_of_operand(operand);
    size_t typical = runs_choose_typical(&paths);
    bool ok = write_series((char *[]){(char *)paths.texts[typical].at, NULL}, folder, opening);
    AUTO_FREE char *repeats = memory_format("%s/" REPEATS_FOLDER, folder);

    ok &= !is_folder_of_runs(operand) || folder_make(repeats);
    for (size_t i = 0; i < paths.count; i++) {
        AUTO_FREE char *path = memory_format("%s/%zu", repeats, i + 1);

        ok &= i == typical ||
              write_series((char *[]){(char *)paths.texts[i].at, NULL}, path, opening);
    }
    names_free(&paths);
    return ok;
}

static bool write_curves(char *folder)
{
    AUTO_FREE char *path = memory_format("%s/curves.table", folder);
    struct names paths = runs_of_operand(folder);
    struct trials trials = {0};
    struct table table = {0};
    struct study study;
    struct output output;

    trials_load(&trials, paths.texts, paths.count, &(struct operand_options){.quiet = true});
    study_make(&study, &trials);
    study_tabulate_curves(&study, &table);
    output_open(&output, command_create(path));
    if (table.cell_count)
        table_write(&table, &output, TABLE_TSV);
    table_free(&table);
    study_free(&study);
    trials_free(&trials);
    names_free(&paths);
    return output_finish(&output);
}

int main(int argc, char **argv)
{
    static struct numbering numbering;
    bool ok = true;

    program_invocation_short_name = "telemetry_series.sh";
    char **operands = command_parse(argc, argv, help), *out = option_value("--out");
    struct operand_options opening = operand_options_of_command();
    size_t count = command_count(operands);

    opening.numbering = option_value("--redact") ? &numbering : NULL;
    opening.lists_logs = true;
    if (!count || (!out && count % 2))
        command_misuse(out ? "name a run folder, two to compare, or logs"
                           : "name a run folder, and a folder for its series");
    if (out && count == 2 && holds_runs(operands[0]) && holds_runs(operands[1])) {
        AUTO_FREE char *before = memory_format("%s/before", out),
                       *after = memory_format("%s/after", out);

        opening.quiet = false;
        ok = write_runs(operands[0], before, &opening);
        ok &= write_runs(operands[1], after, &opening);
    } else if (out && count == 1 && holds_runs(operands[0]) && !is_run(operands[0])) {
        ok = write_runs(operands[0], out, &opening);
        ok &= is_folder(out) && write_curves(out);
    } else if (out) {
        ok = write_series(operands, out, &opening);
    }
    for (char **pair = operands; *pair && !out; pair += 2)
        ok &= write_series((char *[]){pair[0], NULL}, pair[1], &opening);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
