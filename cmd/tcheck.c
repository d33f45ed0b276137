#include <stdlib.h>
#include <unistd.h>

#include "analysis/findings.h"
#include "base/command.h"

static const char help[] =
    "Usage: tcheck [OPTION]... [RUN | FILE...]\n"
    "Say what held a run back, in plain words, ordered by the time lost.\n"
    "\n"
    "      --fail-on LIST   exit with 3 on a finding of these rules, or of 'any'\n" TABLE_HELP
        COMMAND_HELP "\n"
    "Example: smi2series gpu.csv | tcheck\n";

enum { OPTION_FAIL_ON = 256 };

static const struct option options[] = {
    {"fail-on", required_argument, NULL, OPTION_FAIL_ON},
    TABLE_OPTIONS,
    COMMAND_OPTIONS,
};

static bool print(const struct findings *findings, const struct run *run, enum table_form form)
{
    struct table table = {0};
    struct output output;

    output_open(&output, STDOUT_FILENO);
    findings_tabulate(findings, &table);
    if (form != TABLE_TEXT)
        table_write(&table, &output, form);
    else if (findings->count)
        findings_write(findings, &output, run->period.start, SIZE_MAX);
    else
        output_text(&output, text_of("No findings.\n"));
    table_free(&table);
    return output_finish(&output);
}

int main(int argc, char **argv)
{
    const char *format = NULL, *fatal = "";
    struct findings findings = {0};
    struct run run;
    int status = EXIT_FAILURE;

    for (int option; (option = command_option(argc, argv, options, help)) != -1;) {
        if (option == 'f')
            format = optarg;
        else
            fatal = findings_rules_of_option(optarg);
    }
    enum table_form form = table_form_of_option(format);

    if (run_load(&run, command_files(argv))) {
        findings_check(&findings, &run);
        if (print(&findings, &run, form))
            status = findings_include(&findings, fatal) ? EXIT_FOUND : EXIT_SUCCESS;
    }
    findings_free(&findings);
    run_free(&run);
    return status;
}
