#include <stdlib.h>
#include <unistd.h>

#include "base/atomic_write.h"
#include "base/command.h"
#include "report/report.h"

static const char help[] =
    "Usage: treport [OPTION]... [EARLIER] RUN\n"
    "Sum up a run on one screen, or compare it with an earlier one.\n"
    "\n"
    "  -o, --output FILE    also write a page of HTML\n"
    "      --picture FILE   put this output of tplot -T html on the page\n"
    "      --machine FILE   and this description of the machine\n"
    "      --routines FILE  list the first rows of this output of prof2table\n"
    "      --tables DIR     write each table there, as TSV and as JSON\n" STAGING_HELP COMMAND_HELP
    "\n"
    "Example: treport ~/telemetry_stats/latest\n";

enum { OPTION_PICTURE = STAGING_OWN, OPTION_MACHINE, OPTION_ROUTINES, OPTION_TABLES };

static const struct option options[] = {
    {"output", required_argument, NULL, 'o'},
    {"picture", required_argument, NULL, OPTION_PICTURE},
    {"machine", required_argument, NULL, OPTION_MACHINE},
    {"routines", required_argument, NULL, OPTION_ROUTINES},
    {"tables", required_argument, NULL, OPTION_TABLES},
    STAGING_OPTIONS,
    COMMAND_OPTIONS,
};

static struct report report;
static struct staging_options staging;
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
        staging_take_option(&staging, option, optarg);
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
    static struct job jobs[2];
    bool ok = true, loaded = true;

    for (int option; (option = command_option(argc, argv, options, help)) != -1;)
        ok &= take_option(option);
    int count = argc - optind;

    if (count < 1 || count > 2)
        command_misuse("name one run, or two to compare");
    for (int i = 0; i < count && loaded; i++)
        loaded = job_load(&jobs[i], (char *[]){command_files(argv)[i], NULL}, &staging,
                          USUAL_STALL_SECONDS);
    report.job = &jobs[count - 1];
    report.earlier = count == 2 ? &jobs[0] : NULL;
    ok &= loaded && tell() && !jobs[0].is_partial && !jobs[1].is_partial;
    report_close(&report);
    job_free(&jobs[0]);
    job_free(&jobs[1]);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
