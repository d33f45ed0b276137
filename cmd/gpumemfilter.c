#include <limits.h>
#include <stdlib.h>

#include "base/pattern.h"
#include "formats/convert.h"

static const char help[] =
    "Usage: gpumemfilter [OPTION]... [FILE]...\n"
    "Pick processes from logs of nvidia-smi (--query-compute-apps, pmon or its table), and\n"
    "write their GPU memory as PARSED_gpu_mem_long, or as a series.\n"
    "\n"
    "  -n, --pname NAME     keep processes of this name, or with it as last path component\n"
    "  -e, --regex PCRE     keep processes in whose name the pattern matches\n"
    "  -p, --pid N          keep this process\n"
    "  -j, --job            keep the processes of the recorded command\n"
    "  -o, --others         keep the processes that were seen not to be its\n"
    "  -s, --series         write a series, in which processes of one name stay apart\n"
    "  -f, --fields LIST    name the columns of a CSV log that has no header\n" FILTER_HELP "\n"
    "Example: gpumemfilter --pname python --series apps.csv | tplot -o python.png\n";

static bool is_selected(struct text name, void *pattern)
{
    const char *wanted = option_value("--pname");

    return (!wanted || text_names_program(name, wanted)) &&
           (!pattern || pattern_match(pattern, name));
}

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct filter_settings settings = filter_settings_of_options(FAMILY_PROCESSES);
    const char *regex = option_value("--regex");

    for (const struct given *option = options_given(); option->name; option++)
        if (option_is(option, "--pname|--regex|--pid") &&
            option->value != option_value(option->name))
            command_misuse("give each selector once; --regex 'a|b' selects several names");
    if (option_value("--job") && option_value("--others"))
        command_misuse("give --job or --others, not both");
    if (option_value("--job|--others"))
        settings.belonging = option_value("--job") ? BELONGING_JOB : BELONGING_OTHERS;
    settings.select_name = option_value("--pname|--regex") ? is_selected : NULL;
    settings.select_context = regex ? pattern_compile("--regex", regex) : NULL;
    settings.pid = option_integer("--pid", 1, INT_MAX, 0);
    settings.parsed = !option_value("--series");
    settings.fields = option_value("--fields");
    exit(convert_files(&settings, operands));
}
