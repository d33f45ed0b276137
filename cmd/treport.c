#include "base/command.h"
#include "base/memory.h"
#include "report/publish.h"
#include "report/report.h"
#include "runs/run_files.h"
#include "runs/run_sets.h"

static const char help[] =
    "Usage: treport [OPTION]... [EARLIER] RUN\n"
    "Sum up a run on one screen, or compare it with an earlier one.\n"
    "A folder of runs is a study if it is alone, and else a set of repeats.\n"
    "\n"
    "  -o, --output FILE    also write a page of HTML\n"
    "      --picture FILE   put this output of tplot -T html on the page\n"
    "      --machine FILE   and this description of the machine\n"
    "      --routines FILE  list the first rows of this output of prof2table\n"
    "      --tables DIR     write each table there, as TSV and as JSON\n" RUN_HELP COMMAND_HELP "\n"
    "Example: treport ~/telemetry_stats/latest\n";

static bool read_parts(struct publication *publication)
{
    const char *machine = option_value("--machine"), *routines = option_value("--routines");
    bool ok = !machine || report_read_file(machine, &publication->machine);

    ok &= !routines || series_read_file(routines, routines_read, &publication->routines);
    for (const struct given *option = options_given(); option->name; option++)
        if (option_is(option, "--picture"))
            ok &= report_read_file(option->value,
                                   APPEND(publication->pictures, publication->picture_count));
    return ok;
}

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    size_t count = command_count(operands);
    struct publication publication = {.opening = operand_options_of_command(),
                                      .page = option_value("--output"),
                                      .tables = option_value("--tables")};

    if (count < 1 || count > 2)
        command_misuse("name one run, or two to compare");
    bool ok = read_parts(&publication);

    /* The summary lists the logs of a pile. */
    publication.opening.quiet = count == 1 && !is_run(operands[0]);
    if (count == 2)
        ok &= publish_comparison(&publication, operands[0], operands[1]);
    else if (is_folder_of_runs(operands[0]))
        ok &= publish_study(&publication, operands[0]);
    else
        ok &= publish_one(&publication, operands);
    publication_free(&publication);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
