#include "record/supervisor/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/message.h"
#include "base/output.h"
#include "base/syscalls.h"
#include "record/child.h"

#define CHECK_PERIOD MILLISECONDS(250)
#define SAMPLER_TIMEOUT (3 * NANOS)

constexpr int STOP_TIMEOUT = 200; /* milliseconds */

bool supervisor_reserve_stdio(void)
{
    bool has_stdout = fcntl(STDOUT_FILENO, F_GETFD) >= 0;
    int descriptor;

    child_note_inherited();
    while ((descriptor = open("/dev/null", O_RDWR | O_CLOEXEC)) >= 0 && descriptor <= STDERR_FILENO)
        continue;
    close(descriptor);
    return has_stdout;
}

void supervisor_open(struct supervisor *supervisor, char *command)
{
    /* The job's orphans are reparented to us, and so stay in its process tree. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signals_open(&supervisor->signals, command);
}

void supervisor_close(struct supervisor *supervisor)
{
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    signals_close(&supervisor->signals);
    supervisor_reap(supervisor);
    if (supervisor->manager > 0 && kill(supervisor->manager, SIGKILL) == 0)
        supervisor->manager = 0;
    if (supervisor->messages[0])
        fcntl(supervisor->messages[0], F_SETFL, 0);
    signals_restore(&supervisor->signals);
}

/* With O_ASYNC and F_SETSIG, a write to the pipe sends us SIGCHLD, as the end of a child does. */
bool supervisor_open_messages(struct supervisor *supervisor)
{
    int *ends = supervisor->messages;

    return pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[0], F_SETOWN, getpid()) == 0 &&
           fcntl(ends[0], F_SETSIG, SIGCHLD) == 0 &&
           fcntl(ends[0], F_SETFL, O_ASYNC | O_NONBLOCK) == 0;
}

/* While the job runs, a stderr that is full must not keep us from passing signals on. */
static bool may_write_message(const struct supervisor *supervisor)
{
    return supervisor->messages[0] && !supervisor->holds_messages &&
           (!supervisor->job || poll_one(STDERR_FILENO, POLLOUT, 0) > 0);
}

static void forward_messages(const struct supervisor *supervisor)
{
    char bytes[PIPE_BUF];

    for (ssize_t count; may_write_message(supervisor) &&
                        (count = read(supervisor->messages[0], bytes, sizeof bytes)) > 0;)
        output_write(STDERR_FILENO, (struct text){bytes, (size_t)count});
}

bool supervisor_fork(struct supervisor *supervisor)
{
    int ends[2] = {-1, -1};

    supervisor->job = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (supervisor->job > 0) {
        close(ends[1]);
        supervisor->gate = ends[0];
        return false;
    }
    if (supervisor->job < 0) {
        /* The job matters more than its recording. */
        report("cannot record: %s; the command runs unrecorded", strerror(errno));
        close(ends[0]);
        supervisor_close(supervisor);
        return true;
    }
    close(ends[0]);
    recv(ends[1], &(char){0}, 1, 0);
    signals_restore(&supervisor->signals);
    return true;
}

static bool in_foreground(void)
{
    int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool ours = terminal >= 0 && tcgetpgrp(terminal) == getpgrp();

    close_if_open(&terminal);
    return ours;
}

static void note_end_of_sampler(struct supervisor *supervisor, int status)
{
    supervisor->sampler = 0;
    if (supervisor->shared)
        supervisor->shared->sampler = 0;
    supervisor->series_lost = status != 0;
    if (WIFSIGNALED(status))
        report("the series of processes ends here: %s", strsignal(WTERMSIG(status)));
}

/* A full-screen program restores the terminal before it stops. The relay must have passed that on
 * before the shell sees us stop. */
static void stop_with_job(struct supervisor *supervisor)
{
    if (supervisor->capture) {
        capture_request_flush(supervisor->capture);
        for (int left = STOP_TIMEOUT; left && !capture_is_flushed(supervisor->capture); left--)
            clock_sleep(MILLISECONDS(1));
    }
    signals_stop(&supervisor->signals);
}

void supervisor_reap(struct supervisor *supervisor)
{
    struct rusage usage;
    int status;

    for (pid_t pid; (pid = reaper_wait(supervisor->reaper, &status, &usage)) > 0;) {
        if (WIFSTOPPED(status)) {
            /* The shell waits for us, not the job, so it prompts only if we stop too. */
            if (pid == supervisor->job && in_foreground())
                stop_with_job(supervisor);
        } else if (pid == supervisor->job) {
            supervisor->job = 0;
            supervisor->status = status;
            supervisor->usage = usage;
        } else if (pid == supervisor->sampler) {
            note_end_of_sampler(supervisor, status);
        } else if (pid == supervisor->manager) {
            supervisor->manager = 0;
            if (WIFSIGNALED(status))
                report("the node's logs end here: %s", strsignal(WTERMSIG(status)));
        } else if (supervisor->capture) {
            capture_reap(supervisor->capture, pid);
        }
    }
    if (supervisor->capture)
        capture_maintain(supervisor->capture, supervisor->reaper);
    forward_messages(supervisor);
}

int supervisor_pause(struct supervisor *supervisor, int64_t timeout)
{
    int number = signals_wait(&supervisor->signals, timeout);

    if (number == SIGTSTP)
        signals_stop(&supervisor->signals);
    supervisor_reap(supervisor);
    return signals_would_end_job(&supervisor->signals, number) ? number : 0;
}

void supervisor_abort(const struct supervisor *supervisor, int number)
{
    report("%s before the command started", strsignal(number));
    if (supervisor->job)
        kill(supervisor->job, SIGKILL);
    signals_close(&supervisor->signals);
    signals_die_by(number);
}

[[noreturn]] static void run_sampler(const struct supervisor *supervisor, struct watch *watch,
                                     int end)
{
    if (supervisor->capture)
        capture_close(supervisor->capture);
    child_detach("tree-sampler", supervisor->messages[1] ? supervisor->messages[1] : STDERR_FILENO);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (watch->shared)
        watch_open_log(watch);
    if (watch->pid)
        _exit(watch_process(watch, end) ? EXIT_SUCCESS : EXIT_FAILURE);
    if (!watch_is_possible())
        _exit(EXIT_FAILURE);
    /* Wait for the job's exec, which closes the gate: until then it has our name and size. */
    poll_one(supervisor->gate, POLLIN, -1);
    int error = watch_job(watch, supervisor->reaper, end);

    /* EPIPE is no error: the consumer has read all it wants. */
    if (!error || error == EPIPE)
        _exit(EXIT_SUCCESS);
    report("the series of processes ends here: %s", strerror(error));
    _exit(EXIT_FAILURE);
}

void supervisor_watch(struct supervisor *supervisor, struct watch *watch)
{
    int ends[2];

    supervisor->reaper = reaper_new(supervisor->job);
    pid_t pid = supervisor->reaper && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0
                    ? fork()
                    : -1;

    if (pid < 0) {
        report("no series of processes: %s", strerror(errno));
        supervisor->series_lost = true;
        return;
    }
    if (pid == 0) {
        close(ends[1]);
        run_sampler(supervisor, watch, ends[0]);
    }
    reaper_disown(supervisor->reaper, pid);
    close(ends[0]);
    if (!watch->shared)
        close(watch->output);
    supervisor->sampler = pid;
    if ((supervisor->shared = watch->shared))
        supervisor->shared->sampler = pid;
    supervisor->sampler_end = ends[1];
}

void supervisor_release(struct supervisor *supervisor)
{
    /* The other ends of the job's input and output must see EOF when the job closes them. */
    child_close_job_descriptors();
    supervisor->started = clock_steady();
    if (supervisor->job) {
        shutdown(supervisor->gate, SHUT_WR);
        close(supervisor->gate);
    }
}

void supervisor_wait(struct supervisor *supervisor)
{
    while (supervisor->job) {
        int64_t timeout =
            signals_forward(&supervisor->signals, supervisor->job, supervisor->started);
        bool retries = supervisor->capture && capture_lacks_reader(supervisor->capture);
        int number =
            signals_wait(&supervisor->signals, retries && timeout < 0 ? CHECK_PERIOD : timeout);

        if (number == SIGWINCH && supervisor->capture)
            capture_resize(supervisor->capture);
        if (number == SIGCHLD || !number)
            supervisor_reap(supervisor);
        else
            signals_hold(&supervisor->signals, number);
    }
    if (supervisor->sampler)
        shutdown(supervisor->sampler_end, SHUT_WR);
}

void supervisor_wait_for_stop(struct supervisor *supervisor, pid_t pid, int64_t duration)
{
    int64_t end = duration ? supervisor->started + duration : INT64_MAX;
    struct process process;

    process_open(&process, pid);
    for (int64_t left; (left = end - clock_steady()) > 0;)
        if ((pid && (!process_read(&process) || process.ended)) ||
            supervisor_pause(supervisor, pid && left > CHECK_PERIOD ? CHECK_PERIOD : left))
            break;
    process_close(&process);
    if (supervisor->sampler)
        shutdown(supervisor->sampler_end, SHUT_WR);
}

bool supervisor_finish_series(struct supervisor *supervisor)
{
    bool graceful = true;
    int64_t deadline = clock_steady() + SAMPLER_TIMEOUT;

    for (supervisor_reap(supervisor); supervisor->sampler; supervisor_reap(supervisor)) {
        if (clock_steady() >= deadline) {
            report("the series of processes is cut short, as it cannot be written");
            kill(supervisor->sampler, SIGKILL);
            return false;
        }
        int number = signals_wait(&supervisor->signals, MILLISECONDS(100));

        if (graceful)
            deadline = clock_steady() + SAMPLER_TIMEOUT;
        graceful &= !signals_would_end_job(&supervisor->signals, number);
    }
    return !supervisor->series_lost;
}

void supervisor_exit(const struct supervisor *supervisor, bool ok)
{
    signals_close(&supervisor->signals);
    if (WIFSIGNALED(supervisor->status))
        signals_die_by(WTERMSIG(supervisor->status));
    exit(supervisor->status == 0 && !ok ? EXIT_FAILURE : WEXITSTATUS(supervisor->status));
}
