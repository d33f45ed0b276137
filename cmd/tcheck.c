#include <stdlib.h>
#include <unistd.h>

#include "base/command.h"
#include "base/instant.h"
#include "rules/check.h"

static const char help[] =
    "Usage: tcheck [OPTION]... [RUN | FILE...]\n"
    "Say what held a run back, in plain words, ordered by the time lost.\n"
    "\n"
    "      --fail-on LIST   exit with 3 on a finding of these rules, or of 'any'\n"
    "      --stall DURATION how long a job must stand still to have stalled (default: 10min)\n" RUN_HELP
        TABLE_HELP COMMAND_HELP "\n"
    "Example: tcheck ~/telemetry_stats/latest\n";

enum { OPTION_FAIL_ON = RUN_OPTION_OWN, OPTION_STALL };

static const struct option options[] = {
    {"fail-on", required_argument, NULL, OPTION_FAIL_ON},
    {"stall", required_argument, NULL, OPTION_STALL},
    RUN_OPTIONS,
    TABLE_OPTIONS,
    COMMAND_OPTIONS,
};

static bool print(const struct findings *findings, enum table_form form)
{
    struct table table = {0};
    struct output output;

    output_open(&output, STDOUT_FILENO);
    findings_tabulate(findings, &table);
    if (form != TABLE_TEXT)
        table_write(&table, &output, form);
    else if (findings->count)
        findings_write(findings, &output, SIZE_MAX);
    else
        output_text(&output, text_of("No findings.\n"));
    table_free(&table);
    return output_finish(&output);
}

int main(int argc, char **argv)
{
    static struct operand_options opening;
    const char *format = NULL, *fatal = "";
    struct findings findings = {.stall_seconds = USUAL_STALL_SECONDS};
    struct job job;
    int status = EXIT_FAILURE;

    for (int option; (option = command_option(argc, argv, options, help)) != -1;) {
        if (option == 'f')
            format = optarg;
        else if (option == OPTION_FAIL_ON)
            fatal = check_rules_of_option(optarg);
        else if (option == OPTION_STALL)
            findings.stall_seconds = instant_seconds_of_option("--stall", optarg);
        else
            operand_take_option(&opening, option);
    }
    enum table_form form = table_form_of_option(format);

    if (check_job(&findings, &job, command_files(argv), &opening) && print(&findings, form))
        status = findings_include(&findings, fatal) ? EXIT_FOUND
                 : job.operand.is_partial           ? EXIT_FAILURE
                                                    : EXIT_SUCCESS;
    findings_free(&findings);
    job_free(&job);
    return status;
}
