#include <unistd.h>

#include "formats/convert.h"
#include "marks/metric_finder.h"

static const char help[] =
    "Usage: log2metrics [OPTION]... --metric PCRE... [FILE]...\n"
    "Turn numbers in a program's stamped output, such as its loss, into a series.\n"
    "\n"
    "  -m, --metric PCRE    a line with numbers, which the pattern captures\n"
    "      --stderr FILE    read this log of its stderr beside the others\n"
    "      --flushed        it was asked to write each line at once\n" FILTER_HELP "\n"
    "Example: log2metrics --metric 'loss=(\\S+)' train.log\n";

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct mark_settings settings = {.start = MARK_NO_TIME,
                                     .end = MARK_NO_TIME,
                                     .flushed = option_value("--flushed"),
                                     .time = filter_settings_of_options(0).time};
    const char *errors_path = option_value("--stderr");
    struct input input, errors;

    settings.rules = mark_rules_of_options(&settings.rule_count);
    if (!settings.rule_count)
        command_misuse("give a pattern with --metric");
    bool has_errors = errors_path && input_open(&errors, errors_path), ok = true;
    struct metric_finder *finder =
        metric_finder_open(&settings, STDOUT_FILENO, has_errors ? &errors : NULL);

    for (char **path = command_files(operands); *path; path++)
        ok &= input_open(&input, *path) && metric_finder_read(finder, &input) &&
              !(option_value("--strict") && input.damaged);
    ok &= metric_finder_close(finder);
    ok &= !errors_path || input_close(&errors);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
