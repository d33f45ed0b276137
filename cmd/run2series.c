/* The program behind telemetry_series.sh. */
#include <errno.h>

#include "base/command.h"
#include "base/folder.h"
#include "marks/mark_numbering.h"
#include "runs/series_folder.h"

static const char help[] =
    "Usage: telemetry_series.sh [OPTION]... RUN DIR [RUN DIR]...\n"
    "Write the series of a run, or of a job of several hosts, into a new or empty folder.\n"
    "\n" RUN_HELP "      --redact         leave out the command, host names and the output\n"
    "  -g, --gpus N         how many GPUs a gpu_long log has, if it does not show that\n"
    "  -q, --quiet          say only in left_out.tsv why phases are left out\n" COMMAND_HELP "\n"
    "Example: telemetry_series.sh ~/telemetry_stats/latest series\n";

int main(int argc, char **argv)
{
    static struct numbering numbering;
    struct operand run;
    bool ok = true;

    program_invocation_short_name = "telemetry_series.sh";
    char **operands = command_parse(argc, argv, help);
    struct operand_options opening = operand_options_of_command();

    opening.numbering = option_value("--redact") ? &numbering : NULL;
    if (!*operands || command_count(operands) % 2)
        command_misuse("name a run folder, and a folder for its series");
    for (char **pair = operands; *pair; pair += 2) {
        if (!is_folder(pair[0]))
            report_fatal("%s: not a folder", pair[0]);
        ok &= operand_open_run(&run, (char *[]){pair[0], NULL}, &opening) &&
              series_folder_write(&run, pair[1]);
        operand_close(&run);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
