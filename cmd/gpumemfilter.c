#include <limits.h>

#include "base/pattern.h"
#include "formats/options.h"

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

static const struct option options[] = {
    {"pname", required_argument, NULL, 'n'},  {"regex", required_argument, NULL, 'e'},
    {"pid", required_argument, NULL, 'p'},    {"job", no_argument, NULL, 'j'},
    {"others", no_argument, NULL, 'o'},       {"series", no_argument, NULL, 's'},
    {"fields", required_argument, NULL, 'f'}, FILTER_OPTIONS,
};

struct selection {
    const char *name;
    struct pattern *pattern;
};

static bool is_selected(struct text name, void *context)
{
    const struct selection *selection = context;

    if (selection->name && !text_names_program(name, selection->name))
        return false;
    return !selection->pattern || pattern_match(selection->pattern, name);
}

int main(int argc, char **argv)
{
    static struct selection selection;
    struct filter_settings settings = {
        .family = FAMILY_PROCESSES, .parsed = true, .select_context = &selection};

    for (int option; (option = filter_option(argc, argv, options, help, &settings)) != -1;) {
        if ((option == 'n' && selection.name) || (option == 'e' && selection.pattern) ||
            (option == 'p' && settings.pid))
            command_misuse("give each selector once; --regex 'a|b' selects several names");
        switch (option) {
        case 'n':
            selection.name = optarg;
            break;
        case 'e':
            selection.pattern = pattern_compile("--regex", optarg);
            break;
        case 'p':
            settings.pid = command_integer("--pid", 1, INT_MAX);
            break;
        case 'j':
        case 'o':
            if (settings.belonging == (option == 'j' ? BELONGING_OTHERS : BELONGING_JOB))
                command_misuse("give --job or --others, not both");
            settings.belonging = option == 'j' ? BELONGING_JOB : BELONGING_OTHERS;
            break;
        case 's':
            settings.parsed = false;
            break;
        default:
            settings.fields = optarg;
        }
    }
    if (selection.name || selection.pattern)
        settings.select_name = is_selected;
    return convert_files(&settings, command_files(argv));
}
