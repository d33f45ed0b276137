#define PCRE2_CODE_UNIT_WIDTH 8

#include <limits.h>
#include <pcre2.h>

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
    "  -s, --series         write a series, in which processes of one name stay apart\n"
    "  -f, --fields LIST    name the columns of a CSV log that has no header\n" FILTER_HELP "\n"
    "Example: gpumemfilter --pname python --series apps.csv | tplot -o python.png\n";

static const struct option options[] = {
    {"pname", required_argument, NULL, 'n'},
    {"regex", required_argument, NULL, 'e'},
    {"pid", required_argument, NULL, 'p'},
    {"job", no_argument, NULL, 'j'},
    {"series", no_argument, NULL, 's'},
    {"fields", required_argument, NULL, 'f'},
    FILTER_OPTIONS,
};

struct selection {
    const char *name;
    pcre2_code *pattern;
    pcre2_match_data *match;
};

static bool is_selected(struct text name, void *context)
{
    const struct selection *selection = context;

    if (selection->name && !text_names_program(name, selection->name))
        return false;
    return !selection->pattern || pcre2_match(selection->pattern, (PCRE2_SPTR)name.at, name.length,
                                              0, 0, selection->match, NULL) >= 0;
}

static pcre2_code *compile(const char *pattern)
{
    int error;
    PCRE2_SIZE offset;
    PCRE2_UCHAR message[256];
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                                     PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &error, &offset, NULL);

    if (!code) {
        pcre2_get_error_message(error, message, sizeof message);
        command_misuse("--regex '%s': %s at offset %zu", pattern, message, offset);
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return code;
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
            selection.pattern = compile(optarg);
            selection.match = pcre2_match_data_create(1, NULL);
            break;
        case 'p':
            settings.pid = command_integer("--pid", 1, INT_MAX);
            break;
        case 'j':
            settings.job_only = true;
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
    return filter_run(&settings, command_files(argv));
}
