#include <unistd.h>

#include "analysis/comparison_text.h"
#include "analysis/limits.h"
#include "base/command.h"
#include "base/memory.h"
#include "runs/run_sets.h"

static const char help[] =
    "Usage: tdiff [OPTION]... BEFORE AFTER\n"
    "Compare two runs, or two folders of repeats, phase by phase, and tell change from noise.\n"
    "\n"
    "      --fail-if LIMIT  exit with 3 on a change such as 'total_s>5%' or 'solve:peak_mib>100'\n" RUN_HELP
        TABLE_HELP COMMAND_HELP "\n"
    "Example: tdiff --fail-if 'each_s>5%' runs/monday runs/tuesday\n";

static bool print(const struct comparison *comparison, enum table_form form)
{
    struct table table = {0};
    struct output output;

    output_open(&output, STDOUT_FILENO);
    if (form == TABLE_TEXT) {
        comparison_write_opening(comparison, &output);
        comparison_write(comparison, &output, SIZE_MAX);
    } else {
        comparison_tabulate(comparison, &table);
        table_write(&table, &output, form);
    }
    table_free(&table);
    return output_finish(&output);
}

static bool load(struct trials *trials, char *operand, const struct operand_options *opening)
{
    struct names paths = runs_of_operand(operand);

    trials_load(trials, paths.texts, paths.count, opening);
    names_free(&paths);
    return trials->count;
}

int main(int argc, char **argv)
{
    static struct limit *limits;
    struct trials before = {0}, after = {0};
    char **operands = command_parse(argc, argv, help);
    struct operand_options opening = operand_options_of_command();
    enum table_form form = table_form_of_options();
    struct comparison comparison;
    size_t limit_count = 0;
    int status = EXIT_FAILURE;

    for (const struct given *option = options_given(); option->name; option++)
        if (option_is(option, "--fail-if"))
            *APPEND(limits, limit_count) = limit_of_option(option->value);
    if (command_count(operands) != 2)
        command_misuse("name two runs, or two folders of them");
    if (load(&before, operands[0], &opening) && load(&after, operands[1], &opening)) {
        comparison_make(&comparison, &before, &after);
        if (print(&comparison, form))
            status = limits_judge(limits, limit_count, &comparison);
        comparison_free(&comparison);
    }
    trials_free(&before);
    trials_free(&after);
    return !status && (before.is_partial || after.is_partial) ? EXIT_FAILURE : status;
}
