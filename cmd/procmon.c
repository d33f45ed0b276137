#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/command.h"
#include "base/message.h"
#include "record/job.h"
#include "record/supervisor/supervisor.h"

static const char help[] =
    "Usage: procmon [OPTION]... [--] COMMAND [ARGUMENT]...\n"
    "   or: procmon [OPTION]... -p PID\n"
    "Write a series of the CPU, memory, faults and I/O of a process and all its descendants: a\n"
    "row for each, and one for their total, whose pid is \"all\".\n"
    "\n"
    "  -p, --pid PID        watch a running process\n"
    "  -i, --interval SECS  time between samples (default: 1)\n"
    "  -o, --output FILE    write to FILE (default: stdout, with that of COMMAND on stderr)\n"
    "      --pss            add the proportional set size, which is slow to read\n" COMMAND_HELP
    "\n"
    "Example: procmon -- make -j8 | tplot -y cpu_pct -y rss_mib -o make.png\n";

static int open_output(const char *path)
{
    int descriptor = path ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
                          : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);

    if (descriptor < 0)
        report_fatal("%s: %s", path ? path : "stdout", strerror(errno));
    return descriptor;
}

[[noreturn]] static void run_command(char **command, struct watch *watch, const char *path)
{
    static struct supervisor supervisor;

    watch->output = open_output(path);
    supervisor_open(&supervisor, command[0]);
    if (supervisor_fork(&supervisor)) {
        if (!path)
            dup2(STDERR_FILENO, STDOUT_FILENO);
        job_exec(command);
    }
    supervisor_watch(&supervisor, watch);
    supervisor_release(&supervisor);
    supervisor_wait(&supervisor);
    supervisor_exit(&supervisor, supervisor_finish_series(&supervisor));
}

int main(int argc, char **argv)
{
    char **command = command_parse_prefix(argc, argv, help);
    const char *output = option_value("--output"),
               *path = output && strcmp(output, "-") != 0 ? output : NULL;
    struct watch watch = {.pid = (pid_t)option_integer("--pid", 1, INT_MAX, 0),
                          .interval = llround(NANOS * option_number("--interval", 0.001, 86400, 1)),
                          .pss = option_value("--pss")};

    if (!watch.pid == !*command)
        command_misuse(watch.pid ? "give --pid or a command, not both"
                                 : "give a command, or --pid");
    if (!supervisor_reserve_stdio() && !path)
        report_fatal("stdout is closed; name a file with --output");
    if (!watch.pid)
        run_command(command, &watch, path);
    watch.output = open_output(path);
    return watch_process(&watch, -1) ? EXIT_SUCCESS : EXIT_FAILURE;
}
