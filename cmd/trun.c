#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "base/command.h"
#include "base/memory.h"
#include "record/job.h"
#include "record/recording.h"
#include "record/watch.h"

static const char help[] =
    "Usage: trun [OPTION]... [--] COMMAND [ARGUMENT]...\n"
    "   or: trun [OPTION]... --pid PID | --duration TIME\n"
    "Run a command as it would run alone, with collectors beside it, and keep their logs, its\n"
    "output and its times in a new folder. Shell commands find the folder in $TRUN_FOLDER.\n"
    "\n"
    "  -o, --out DIR        make the folder under DIR (default: .)\n"
    "  -p, --pid PID        record a process that is running\n"
    "  -d, --duration TIME  record that, or only the machine, for so long: 90s, 10m\n"
    "  -c, --collect KIND=COMMAND\n"
    "                       run a shell command meanwhile, with its stdout as the log KIND\n"
    "      --fine KIND=COMMAND\n"
    "                       likewise, while the interval is no whole number of seconds\n"
    "      --once KIND=COMMAND\n"
    "                       likewise, for a command that writes something and ends\n"
    "      --beside KIND=COMMAND\n"
    "                       likewise, for one that attaches to the pid in $TRUN_JOB\n"
    "      --whole KIND=COMMAND\n"
    "                       likewise, for one that then writes once its stdin has ended\n"
    "      --bytes N[,N[,N]]\n"
    "                       what a sample of the last collector takes: in all, per CPU, per GPU\n"
    "      --tree KIND      keep the series of COMMAND's processes, as procmon writes it\n"
    "      --stamped KIND   keep a copy of its output, with the time before each line\n"
    "      --flush          ask C, Fortran and Python programs to write each line at once\n"
    "      --no-output      keep no copy of its stdout and stderr\n"
    "  -i, --interval SECS  time between samples (default: 1, but 0.1 for the first 5 s)\n"
    "      --lead SECS      sample for so long before and after the command\n"
    "      --max-size SIZE  keep a node's logs within this: 500M, none (default: 1G)\n"
    "      --shared         let others read the folder, as far as the umask does\n"
    "  -t, --then COMMAND   run a shell command once the logs are complete\n"
    "      --later COMMAND  under srun or mpirun, name this command in its place\n"
    "      --compress       gzip the logs at the end\n"
    "      --say TEXT       write a line to stderr, once for all ranks\n"
    "      --name LABEL     label the run\n"
    "  -n, --note FIELD=VALUE\n"
    "                       add a row to RUNINFO\n"
    "      --arguments N    only the last N words go to CMD_ARGS (default: all but the first)\n"
    "      --words TEXT     put the words of this text before COMMAND, and not in CMD_ARGS\n"
    "      --called NAME    put this name before messages\n"
    "      --environment-of PID\n"
    "                       give COMMAND the environment that this child started with\n" COMMAND_HELP
    "\n"
    "Example: trun -c 'vmstat=vmstat -t 1' -- make -j8\n";

enum {
    OPTION_ENVIRONMENT = 256,
    OPTION_ARGUMENTS,
    OPTION_FINE,
    OPTION_ONCE,
    OPTION_BESIDE,
    OPTION_WHOLE,
    OPTION_TREE,
    OPTION_STAMPED,
    OPTION_MAX_SIZE,
    OPTION_LATER,
    OPTION_COMPRESS,
    OPTION_SAY,
    OPTION_NAME,
    OPTION_NO_OUTPUT,
    OPTION_CALLED,
    OPTION_FLUSH,
    OPTION_LEAD,
    OPTION_SHARED,
    OPTION_BYTES,
    OPTION_WORDS,
};

static const struct option options[] = {
    {"out", required_argument, NULL, 'o'},
    {"pid", required_argument, NULL, 'p'},
    {"duration", required_argument, NULL, 'd'},
    {"collect", required_argument, NULL, 'c'},
    {"fine", required_argument, NULL, OPTION_FINE},
    {"once", required_argument, NULL, OPTION_ONCE},
    {"beside", required_argument, NULL, OPTION_BESIDE},
    {"whole", required_argument, NULL, OPTION_WHOLE},
    {"bytes", required_argument, NULL, OPTION_BYTES},
    {"tree", required_argument, NULL, OPTION_TREE},
    {"stamped", required_argument, NULL, OPTION_STAMPED},
    {"flush", no_argument, NULL, OPTION_FLUSH},
    {"no-output", no_argument, NULL, OPTION_NO_OUTPUT},
    {"interval", required_argument, NULL, 'i'},
    {"lead", required_argument, NULL, OPTION_LEAD},
    {"shared", no_argument, NULL, OPTION_SHARED},
    {"max-size", required_argument, NULL, OPTION_MAX_SIZE},
    {"then", required_argument, NULL, 't'},
    {"later", required_argument, NULL, OPTION_LATER},
    {"compress", no_argument, NULL, OPTION_COMPRESS},
    {"say", required_argument, NULL, OPTION_SAY},
    {"name", required_argument, NULL, OPTION_NAME},
    {"note", required_argument, NULL, 'n'},
    {"arguments", required_argument, NULL, OPTION_ARGUMENTS},
    {"words", required_argument, NULL, OPTION_WORDS},
    {"called", required_argument, NULL, OPTION_CALLED},
    {"environment-of", required_argument, NULL, OPTION_ENVIRONMENT},
    COMMAND_OPTIONS,
};

static void take_option(struct plan *plan, int option)
{
    if (option == 'o')
        plan->parent = optarg;
    else if (option == 'p')
        plan->pid = (pid_t)command_integer("--pid", 1, INT_MAX);
    else if (option == 'd')
        plan->duration = plan_duration_argument("--duration");
    else if (option == 'c')
        plan_add_collector(plan, COLLECTOR_STEADY, "--collect");
    else if (option == OPTION_FINE)
        plan_add_collector(plan, COLLECTOR_FINE, "--fine");
    else if (option == OPTION_ONCE)
        plan_add_collector(plan, COLLECTOR_ONCE, "--once");
    else if (option == OPTION_BESIDE)
        plan_add_collector(plan, COLLECTOR_BESIDE, "--beside");
    else if (option == OPTION_WHOLE)
        plan_add_collector(plan, COLLECTOR_WHOLE, "--whole");
    else if (option == OPTION_BYTES)
        plan_set_sample_bytes(plan);
    else if (option == OPTION_TREE)
        plan->tree = plan_word_argument("--tree");
    else if (option == OPTION_STAMPED)
        plan->stamped = plan_word_argument("--stamped");
    else if (option == OPTION_NO_OUTPUT)
        plan->no_output = true;
    else if (option == 'i')
        plan->interval = plan_seconds_argument("--interval", 0.05);
    else if (option == OPTION_LEAD)
        plan->lead = plan_seconds_argument("--lead", 0);
    else if (option == OPTION_FLUSH)
        plan->flush = true;
    else if (option == OPTION_SHARED)
        plan->shared = true;
    else if (option == OPTION_MAX_SIZE)
        plan->max_size = plan_size_argument("--max-size");
    else if (option == 't')
        plan->afterwards = optarg;
    else if (option == OPTION_LATER)
        plan->later = optarg;
    else if (option == OPTION_COMPRESS)
        plan->compress = true;
    else if (option == OPTION_SAY)
        memory_append(&plan->remarks, "\n", "%s", optarg);
    else if (option == OPTION_NAME)
        plan->label = optarg;
    else if (option == 'n')
        *APPEND(plan->notes, plan->note_count) = plan_pair_argument("--note");
    else
        plan->environment =
            job_take_environment((pid_t)command_integer("--environment-of", 1, INT_MAX));
}

int main(int argc, char **argv)
{
    static struct plan plan = {.parent = ".", .max_size = 1e9};
    long arguments = INT_MAX;
    const char *words = NULL;

    for (int option; (option = command_option_before_operands(argc, argv, options, help)) != -1;) {
        if (option == OPTION_ARGUMENTS)
            arguments = command_integer("--arguments", 0, INT_MAX);
        else if (option == OPTION_WORDS)
            words = optarg;
        else if (option == OPTION_CALLED)
            program_invocation_short_name = optarg;
        else
            take_option(&plan, option);
    }
    if (!*plan.parent)
        command_misuse("--out names no folder");
    if (words)
        plan_set_words(&plan, words, argv + optind);
    else if (optind < argc)
        plan.command = argv + optind;
    if (!words && plan.command)
        plan.arguments = arguments < argc - optind ? argv + argc - arguments : argv + optind + 1;
    if (!plan.command == !(plan.pid || plan.duration))
        command_misuse(plan.command ? "--pid and --duration take no command" : "no command to run");
    if (plan.flush && plan.no_output)
        command_misuse("with --no-output, there are no lines to --flush");
    plan.fine_start = !plan.interval;
    plan.interval = plan.interval ? plan.interval : NANOS;
    if (plan.pid && !watch_can_find(plan.pid))
        return EXIT_FAILURE;
    plan.launch = launch_find();
    recording_run(&plan);
}
