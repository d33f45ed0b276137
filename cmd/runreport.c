/* The program behind telemetry_report.sh. For nodes it is also linked without the plotter. */
#include <errno.h>
#include <malloc.h>

#include "base/command.h"
#include "base/folder.h"
#include "marks/mark_numbering.h"
#include "report/publish.h"
#include "runs/run_files.h"
#include "runs/run_sets.h"

static const char help[] =
    "Usage: telemetry_report.sh [OPTION]... (RUN | RUNS | BEFORE AFTER | LOG...)\n"
    "Sum up a run, a folder of runs or any logs, or compare two runs or folders of repeats.\n"
    "Write report.html and tables/.\n"
    "\n"
    "  -o, --out DIR        write there, not in the folder of the (later) run or, for files, here\n" RUN_HELP PILE_HELP
    "      --redact         leave out the command, host names and the output\n"
    "  -g, --gpus N         how many GPUs a gpu_long log has, if it does not show that\n"
    "  -q, --quiet          do not say where the report is\n" COMMAND_HELP "\n"
    "Example: telemetry_report.sh --phase 'Loading|Solving' --step epoch ~/telemetry_stats/latest\n";

int main(int argc, char **argv)
{
    static struct numbering numbering;

    program_invocation_short_name = "telemetry_report.sh";
    /* Each stage frees large arrays, which malloc would otherwise learn to keep. */
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    char **operands = command_parse(argc, argv, help), *out = option_value("--out");
    size_t count = command_count(operands);

    if (!count)
        command_misuse("name a run folder, two to compare, or logs");
    if (out && !*out)
        command_misuse("--out names no folder");
    char *last = operands[count - 1];
    bool compares = count == 2 && holds_runs(operands[0]) && holds_runs(last), ok;
    struct publication publication = {
        .opening = operand_options_of_command(),
        .folder = out                                           ? out
                  : (compares || count == 1) && is_folder(last) ? last
                                                                : ".",
        .illustrator = &html_illustrator,
    };

    publication.opening.numbering = option_value("--redact") ? &numbering : NULL;
    publication.opening.quiet = !compares; /* the summary says what is left out, and why */
    if (compares)
        ok = publish_comparison(&publication, operands[0], last);
    else if (count == 1 && holds_runs(last) && !is_run(last))
        ok = publish_study(&publication, last);
    else
        ok = publish_one(&publication, operands);
    if (publication.is_written && !option_value("--quiet"))
        report("the report is %s/report.html", publication.folder);
    publication_free(&publication);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
