#include <errno.h>

#include "base/command.h"
#include "record/supervisor/recording.h"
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
    "      --helper KIND=COMMAND\n"
    "                       likewise, in each rank that does not run the node's collectors\n"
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

int main(int argc, char **argv)
{
    static struct plan plan;
    char **operands = command_parse_prefix(argc, argv, help);

    if (option_value("--called"))
        program_invocation_short_name = option_value("--called");
    plan_of_options(&plan, operands);
    if (plan.pid && !watch_can_find(plan.pid))
        return EXIT_FAILURE;
    plan.launch = launch_find();
    recording_run(&plan);
}
