#include <stdlib.h>
#include <unistd.h>

#include "base/atomic_write.h"
#include "base/command.h"
#include "report/report.h"
#include "rules/check.h"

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

enum { OPTION_PICTURE = RUN_OPTION_OWN, OPTION_MACHINE, OPTION_ROUTINES, OPTION_TABLES };

static const struct option options[] = {
    {"output", required_argument, NULL, 'o'},
    {"picture", required_argument, NULL, OPTION_PICTURE},
    {"machine", required_argument, NULL, OPTION_MACHINE},
    {"routines", required_argument, NULL, OPTION_ROUTINES},
    {"tables", required_argument, NULL, OPTION_TABLES},
    RUN_OPTIONS,
    COMMAND_OPTIONS,
};

static struct report report;
static struct operand_options opening;
static const char *page, *tables;

static bool take_option(int option)
{
    switch (option) {
    case OPTION_PICTURE:
        return report_add_picture(&report, optarg);
    case OPTION_MACHINE:
        return report_add_machine(&report, optarg);
    case OPTION_ROUTINES:
        return report_add_routines(&report, optarg);
    case OPTION_TABLES:
        tables = optarg;
        break;
    case 'o':
        page = optarg;
        break;
    default:
        operand_take_option(&opening, option);
    }
    return true;
}

static void write_page(struct output *output, const void *subject)
{
    report_write_page(subject, output);
}

static bool tell(void)
{
    struct output output;
    bool ok = true;

    report_open(&report);
    ok &= !tables || report_save_tables(&report, tables);
    ok &= !page || atomic_write(page, write_page, &report);
    if (page && strcmp(page, "-") == 0)
        return ok;
    output_open(&output, STDOUT_FILENO);
    report_write_summary(&report, &output);
    return output_finish(&output) && ok;
}

int main(int argc, char **argv)
{
    static struct job earlier, job;
    struct findings findings = {.stall_seconds = USUAL_STALL_SECONDS};
    bool ok = true;

    for (int option; (option = command_option(argc, argv, options, help)) != -1;)
        ok &= take_option(option);
    char **paths = command_files(argv);
    int count = argc - optind;

    if (count < 1 || count > 2)
        command_misuse("name one run, or two to compare");
    report.job = &job;
    report.findings = &findings;
    report.earlier = count == 2 ? &earlier : NULL;
    ok &= (count == 1 || job_load(&earlier, (char *[]){paths[0], NULL}, &opening, NULL, NULL)) &&
          check_job(&findings, &job, paths + count - 1, &opening) && tell() &&
          !earlier.operand.is_partial && !job.operand.is_partial;
    report_close(&report);
    findings_free(&findings);
    job_free(&earlier);
    job_free(&job);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
