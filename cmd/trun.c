#include <limits.h>
#include <string.h>

#include "base/command.h"
#include "base/memory.h"
#include "collect/job.h"
#include "collect/recording.h"

static const char help[] =
    "Usage: trun [OPTION]... [--] COMMAND [ARGUMENT]...\n"
    "Run a command as it would run alone, with collectors beside it, and keep their logs, its\n"
    "output and its times in a new folder. Shell commands find the folder in $TRUN_FOLDER.\n"
    "\n"
    "  -o, --out DIR        make the folder under DIR (default: .)\n"
    "  -c, --collect KIND=COMMAND\n"
    "                       run a shell command meanwhile, with its stdout as the log KIND\n"
    "      --once KIND=COMMAND\n"
    "                       likewise, for a command that writes something and ends\n"
    "      --beside KIND=COMMAND\n"
    "                       likewise, for one that attaches to the pid in $TRUN_JOB\n"
    "      --tree KIND      keep the series of COMMAND's processes, as procmon writes it\n"
    "      --stamped KIND   keep a copy of its output, with the time before each line\n"
    "  -t, --then COMMAND   run a shell command once the logs are complete\n"
    "      --later COMMAND  under srun or mpirun, name this command in its place\n"
    "      --say TEXT       write a line to stderr, once for all ranks\n"
    "      --name LABEL     label the run\n"
    "  -n, --note FIELD=VALUE\n"
    "                       add a row to RUNINFO\n"
    "      --arguments N    only the last N words go to CMD_ARGS (default: all but the first)\n"
    "      --environment-of PID\n"
    "                       give COMMAND the environment that this child started with\n" COMMAND_HELP
    "\n"
    "Example: trun -c 'vmstat=vmstat -t 1' -- make -j8\n";

enum {
    OPTION_ENVIRONMENT = 256,
    OPTION_ARGUMENTS,
    OPTION_ONCE,
    OPTION_BESIDE,
    OPTION_TREE,
    OPTION_STAMPED,
    OPTION_NAME,
    OPTION_SAY,
    OPTION_LATER
};

static const struct option options[] = {
    {"out", required_argument, NULL, 'o'},
    {"collect", required_argument, NULL, 'c'},
    {"once", required_argument, NULL, OPTION_ONCE},
    {"beside", required_argument, NULL, OPTION_BESIDE},
    {"tree", required_argument, NULL, OPTION_TREE},
    {"stamped", required_argument, NULL, OPTION_STAMPED},
    {"then", required_argument, NULL, 't'},
    {"later", required_argument, NULL, OPTION_LATER},
    {"say", required_argument, NULL, OPTION_SAY},
    {"name", required_argument, NULL, OPTION_NAME},
    {"note", required_argument, NULL, 'n'},
    {"arguments", required_argument, NULL, OPTION_ARGUMENTS},
    {"environment-of", required_argument, NULL, OPTION_ENVIRONMENT},
    COMMAND_OPTIONS,
};

static size_t word_length(void)
{
    return strspn(optarg, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

static const char *word_argument(const char *option)
{
    if (!*optarg || optarg[word_length()])
        command_misuse("%s takes a word, not '%s'", option, optarg);
    return optarg;
}

/* Splits the current option's argument, "NAME=VALUE". */
static struct note split_argument(const char *option)
{
    size_t length = word_length();

    if (!length || optarg[length] != '=')
        command_misuse("%s takes a word, '=' and its value, not '%s'", option, optarg);
    return (struct note){memory_format("%.*s", (int)length, optarg), optarg + length + 1};
}

static void add_collector(struct collectors *collectors, enum collector_role role,
                          const char *option)
{
    struct note pair = split_argument(option);

    *APPEND(collectors->all, collectors->count) =
        (struct collector){.role = role, .kind = pair.field, .command = pair.value};
}

int main(int argc, char **argv)
{
    static struct plan plan = {.parent = ".", .interval = 1};
    struct collectors *collectors = &plan.collectors;
    long arguments = INT_MAX;

    for (int option; (option = command_option_before_operands(argc, argv, options, help)) != -1;) {
        switch (option) {
        case 'o':
            plan.parent = optarg;
            break;
        case 'c':
            add_collector(collectors, COLLECTOR_STEADY, "--collect");
            break;
        case OPTION_ONCE:
            add_collector(collectors, COLLECTOR_ONCE, "--once");
            break;
        case OPTION_BESIDE:
            add_collector(collectors, COLLECTOR_BESIDE, "--beside");
            break;
        case OPTION_TREE:
            plan.tree = word_argument("--tree");
            break;
        case OPTION_STAMPED:
            plan.stamped = word_argument("--stamped");
            break;
        case 't':
            plan.afterwards = optarg;
            break;
        case OPTION_LATER:
            plan.later = optarg;
            break;
        case OPTION_SAY:
            memory_append(&plan.remarks, "\n", "%s", optarg);
            break;
        case OPTION_NAME:
            plan.label = optarg;
            break;
        case 'n':
            *APPEND(plan.notes, plan.note_count) = split_argument("--note");
            break;
        case OPTION_ARGUMENTS:
            arguments = command_integer("--arguments", 0, INT_MAX);
            break;
        default:
            plan.environment =
                job_take_environment((pid_t)command_integer("--environment-of", 1, INT_MAX));
        }
    }
    if (optind == argc || !*plan.parent)
        command_misuse(optind == argc ? "no command to run" : "--out names no folder");
    plan.command = argv + optind;
    plan.arguments = arguments < argc - optind ? argv + argc - arguments : argv + optind + 1;
    plan.launch = launch_find();
    recording_run(&plan);
}
