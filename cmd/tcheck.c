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
        PILE_HELP TABLE_HELP COMMAND_HELP "\n"
    "Example: tcheck ~/telemetry_stats/latest\n";

static bool print(const struct findings *findings, enum table_form form)
{
    struct table table = {0};
    struct output output;

    output_open(&output, STDOUT_FILENO);
    findings_tabulate(findings, &table);
    if (form != TABLE_TEXT)
        table_write(&table, &output, form);
    else
        findings_write(findings, &output, SIZE_MAX);
    table_free(&table);
    return output_finish(&output);
}

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct operand_options opening = operand_options_of_command();
    const char *fatal =
        option_value("--fail-on") ? check_rules_of_option(option_value("--fail-on")) : "";
    struct findings findings = {.stall_seconds = option_seconds("--stall", USUAL_STALL_SECONDS)};
    enum table_form form = table_form_of_options();
    struct job job;
    int status = EXIT_FAILURE;

    if (job_open(&job, command_files(operands), &opening) && check_job(&findings, &job) &&
        print(&findings, form))
        status = findings_find(&findings, fatal)                    ? EXIT_FOUND
                 : job.operand.is_partial || job.operand.leaves_out ? EXIT_FAILURE
                                                                    : EXIT_SUCCESS;
    findings_free(&findings);
    job_free(&job);
    return status;
}
