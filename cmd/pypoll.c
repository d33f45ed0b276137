#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "base/command.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/syscalls.h"
#include "process/tree.h"
#include "profiles/profile.h"

static const char help[] =
    "Usage: pypoll [OPTION]... PID\n"
    "Write which Python functions a process and its descendants run, second by second, through\n"
    "py-spy. They are never paused.\n"
    "\n"
    "      --until-eof      stop when the pipe on stdin is closed, if the process has not ended\n" COMMAND_HELP
    "\n"
    "Example: pypoll 4242 >functions.tsv\n";

constexpr int RATE = 49; /* samples a second */

/* py-spy tells no times, so it is run for one window after the other. Each start costs it some
 * 30 ms, so the windows grow by a second for each minute, up to this. */
constexpr int LONGEST_WINDOW = 10;

constexpr int MOST_FAILURES = 3;

/* Returns a process that runs Python, or 0. A script may have another name than its interpreter. */
static pid_t find_python(const struct tree *tree)
{
    for (const struct member *member = tree->members; member; member = member->next) {
        AUTO_FREE char *link = memory_format("/proc/%d/exe", member->process.pid);
        char program[PATH_MAX] = "";

        if (readlink(link, program, sizeof program - 1) > 0 && strstr(basename(program), "python"))
            return member->process.pid;
    }
    return 0;
}

/* Runs py-spy with its stacks to one file and its messages to another. Returns whether all went
 * well.
 */
static bool run_spy(pid_t pid, int seconds, int stacks, int messages)
{
    AUTO_FREE char *target = memory_format("--pid=%d", pid),
                   *rate = memory_format("--rate=%d", RATE);
    AUTO_FREE char *duration = memory_format("--duration=%d", seconds);
    AUTO_FREE char *output = memory_format("--output=/proc/self/fd/%d", stacks);
    char *command[] = {
        "py-spy", "record", "--subprocesses", "--nonblocking", "--nolineno", "--format=raw",
        target,   rate,     duration,         output,          NULL};
    posix_spawn_file_actions_t actions;
    pid_t spy;
    int status;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
    if ((errno = posix_spawnp(&spy, *command, &actions, NULL, command, environ)))
        report_fatal("py-spy: %s", strerror(errno));
    posix_spawn_file_actions_destroy(&actions);
    return waitpid(spy, &status, 0) == spy && status == 0;
}

/* The samples stand for the time that py-spy took to start, too. */
static void write_window(struct output *output, int stacks, int seconds, int64_t start)
{
    int64_t end = clock_real();
    double span = (double)(end - start) / NANOS, unit = fmin(fmax(span / seconds, 1), 2) / RATE;
    AUTO_FREE char *notes = NULL; /* on damaged lines, which could quote a command */
    struct profiles profiles = {0};
    struct input input;

    input_borrow(&input, stacks, "py-spy");
    input.notes = &notes;
    profile_stacks_read(&profiles, &input);
    input_close(&input);
    for (size_t i = 0; profiles.count && i < profiles.all->names.count; i++) {
        struct text name = profiles.all->names.texts[i];

        /* A function is "name (file)". Anything else could be a piece of a command. */
        if (!(profiles.all->routines[i].self > 0) || !text_ends(name, ")") ||
            !text_find(name, " ("))
            continue;
        char *to = row_put_time(output_reserve(output, ROW_ROOM + 4 * name.length), end, 3);

        to = row_put_number(row_put_number(to, span, 3), unit * profiles.all->routines[i].self, 3);
        output->at = stpcpy(row_put_text(to, name), "\n");
    }
    profiles_free(&profiles);
    output_flush(output);
}

/* A short process may end before py-spy has found it. With one that stays, py-spy cannot work. */
static void profile_window(struct output *output, pid_t root, pid_t python, int seconds)
{
    static pid_t failed_with;
    static int failures;
    int stacks = memfd_create("stacks", 0), messages = memfd_create("messages", MFD_CLOEXEC);
    int64_t start = clock_real();
    char message[200] = "";
    bool ok = run_spy(root, seconds, stacks, messages);

    if (ok)
        write_window(output, stacks, seconds, start);
    failures = ok ? 0 : python == failed_with ? failures + 1 : 1;
    failed_with = python;
    if (failures == MOST_FAILURES && pread(messages, message, sizeof message - 1, 0) >= 0)
        report_fatal("py-spy cannot read process %d, perhaps for kernel.yama.ptrace_scope: %.*s",
                     python, (int)strcspn(message, "\n"), message);
    close(stacks);
    close(messages);
}

static bool is_told_to_stop(void)
{
    return option_value("--until-eof") && poll_one(STDIN_FILENO, 0, 0) > 0;
}

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct output output;
    struct tree tree;

    if (command_count(operands) != 1 || !text_is_digits(text_of(*operands)))
        command_misuse("name one process, by its id");
    pid_t root = (pid_t)fmin(strtod(*operands, NULL), INT_MAX);

    if (tree_open(&tree, NULL))
        tree_add(&tree, root);
    if (!tree.members)
        report_fatal("cannot watch process %d: %s", root, strerror(ESRCH));
    output_open(&output, STDOUT_FILENO);
    output_text(&output, text_of("time\tspan_s\tself_s\tname\n"));
    output_flush(&output);
    for (int64_t start = clock_steady(); !output.error && !is_told_to_stop();) {
        tree_sample(&tree);
        if (!tree_has(&tree, root) || tree.members->process.ended)
            break;
        int64_t minutes = (clock_steady() - start) / NANOS / 60;
        pid_t python = find_python(&tree);

        if (python)
            profile_window(&output, root, python,
                           minutes < LONGEST_WINDOW ? (int)minutes + 1 : LONGEST_WINDOW);
        else
            clock_sleep(MILLISECONDS(100));
    }
    tree_close(&tree);
    return output_finish(&output) ? EXIT_SUCCESS : EXIT_FAILURE;
}
