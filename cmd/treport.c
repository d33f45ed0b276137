#include <unistd.h>

#include "base/atomic_write.h"
#include "base/command.h"
#include "base/memory.h"
#include "report/report.h"
#include "rules/check.h"
#include "runs/run_files.h"

static const char help[] =
    "Usage: treport [OPTION]... [EARLIER] RUN\n"
    "Sum up a run on one screen, or compare it with an earlier one.\n"
    "\n"
    "  -o, --output FILE    also write a page of HTML\n"
    "      --picture FILE   put this output of tplot -T html on the page\n"
    "      --machine FILE   and this description of the machine\n"
    "      --routines FILE  list the first rows of this output of prof2table\n"
    "      --tables DIR     write each table there, as TSV and as JSON\n" RUN_HELP COMMAND_HELP "\n"
    "Example: treport ~/telemetry_stats/latest\n";

static void write_page(struct output *output, const void *report)
{
    report_write_page(report, output);
}

static bool tell(struct report *report)
{
    const char *page = option_value("--output"), *tables = option_value("--tables");
    const char *machine = option_value("--machine"), *routines = option_value("--routines");
    struct output output;
    bool ok = !machine || report_read_file(machine, &report->machine);

    ok &= !routines || series_read_file(routines, routines_read, &report->routines);
    for (const struct given *option = options_given(); option->name; option++)
        if (option_is(option, "--picture"))
            ok &= report_read_file(option->value, APPEND(report->pictures, report->picture_count));
    report_open(report);
    ok &= !tables || report_save_tables(report, tables);
    ok &= !page || atomic_write(page, write_page, report);
    if (page && strcmp(page, "-") == 0)
        return ok;
    output_open(&output, STDOUT_FILENO);
    report_write_summary(report, &output);
    return output_finish(&output) && ok;
}

int main(int argc, char **argv)
{
    static struct job earlier, job;
    char **operands = command_parse(argc, argv, help);
    struct operand_options opening = operand_options_of_command();
    size_t count = command_count(operands);
    struct findings findings = {.stall_seconds = USUAL_STALL_SECONDS};

    opening.quiet = count == 1 && !is_run(operands[0]); /* the summary lists the logs of a pile */
    if (count < 1 || count > 2)
        command_misuse("name one run, or two to compare");
    struct report report = {&job, &findings, .earlier = count == 2 ? &earlier : NULL};
    bool ok =
        (count == 1 || job_load(&earlier, (char *[]){operands[0], NULL}, &opening, NULL, NULL)) &&
        check_job(&findings, &job, operands + count - 1, &opening) && tell(&report) &&
        !earlier.operand.is_partial && !job.operand.is_partial;

    report_close(&report);
    findings_free(&findings);
    job_free(&earlier);
    job_free(&job);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
