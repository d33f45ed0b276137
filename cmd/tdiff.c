#include <stdlib.h>
#include <unistd.h>

#include "analysis/job.h"
#include "analysis/limits.h"
#include "base/command.h"
#include "base/memory.h"

static const char help[] =
    "Usage: tdiff [OPTION]... BEFORE AFTER\n"
    "Compare two runs phase by phase, and tell change from noise.\n"
    "\n"
    "      --fail-if LIMIT  exit with 3 on a change such as 'total_s>5%' or 'solve:peak_mib>100'\n" RUN_HELP
        TABLE_HELP COMMAND_HELP "\n"
    "Example: tdiff --fail-if 'each_s>5%' runs/monday runs/tuesday\n";

enum { OPTION_FAIL_IF = RUN_OPTION_OWN };

static const struct option options[] = {
    {"fail-if", required_argument, NULL, OPTION_FAIL_IF},
    RUN_OPTIONS,
    TABLE_OPTIONS,
    COMMAND_OPTIONS,
};

static bool print(const struct comparison *comparison, enum table_form form)
{
    struct table table = {0};
    struct output output;

    output_open(&output, STDOUT_FILENO);
    if (form == TABLE_TEXT) {
        comparison_write(comparison, &output, SIZE_MAX);
    } else {
        comparison_tabulate(comparison, &table);
        table_write(&table, &output, form);
    }
    table_free(&table);
    return output_finish(&output);
}

int main(int argc, char **argv)
{
    static struct limit *limits;
    static struct operand_options opening;
    static struct job before, after;
    struct comparison comparison;
    const char *format = NULL;
    size_t limit_count = 0;
    int status = EXIT_FAILURE;

    for (int option; (option = command_option(argc, argv, options, help)) != -1;) {
        if (option == 'f')
            format = optarg;
        else if (option == OPTION_FAIL_IF)
            *APPEND(limits, limit_count) = limit_of_option(optarg);
        else
            operand_take_option(&opening, option);
    }
    enum table_form form = table_form_of_option(format);
    char **paths = command_files(argv);

    if (argc - optind != 2)
        command_misuse("name two runs");
    if (job_load(&before, (char *[]){paths[0], NULL}, &opening, NULL, NULL) &&
        job_load(&after, paths + 1, &opening, NULL, NULL)) {
        comparison_make(&comparison, &before.whole, &after.whole);
        if (print(&comparison, form))
            status = limits_judge(limits, limit_count, &comparison);
        comparison_free(&comparison);
    }
    job_free(&before);
    job_free(&after);
    return !status && (before.operand.is_partial || after.operand.is_partial) ? EXIT_FAILURE
                                                                              : status;
}
