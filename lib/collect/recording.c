#include "collect/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/report.h"
#include "base/run_format.h"
#include "base/zone.h"
#include "collect/child.h"
#include "collect/job.h"
#include "collect/relay.h"
#include "collect/signals.h"

#define LEAD_IN (2 * NANOS)
/* A little more than the longest period, so that a sample covers the command's last moments. */
#define LEAD_OUT MILLISECONDS(1500)

struct run {
    struct recording *recording;
    struct run_folder folder;
    struct signals signals;
    struct relay relay;
    pid_t job; /* 0 before and after */
    int64_t started;
    int status;
    struct rusage usage;
};

/* Else a log could get the number of a closed stdout. The job finds them closed, as they were. */
static void occupy_closed_descriptors(void)
{
    int descriptor;

    while ((descriptor = open("/dev/null", O_RDWR | O_CLOEXEC)) >= 0 && descriptor <= STDERR_FILENO)
        continue;
    close(descriptor);
}

static void note_and_free(struct run *run, const char *field, char *value)
{
    run_folder_note(&run->folder, field, value);
    free(value);
}

static void describe_run(struct run *run)
{
    const struct recording *recording = run->recording;
    char *arguments = job_quote(recording->arguments);
    struct utsname machine;

    run_folder_add(&run->folder, "CMD_ARGS", "%s\n", arguments);
    free(arguments);
    uname(&machine);
    run_folder_add(&run->folder, "RUNINFO", "field\tvalue\nformat\t%d\n", RUN_FORMAT);
    note_and_free(run, "command", job_quote(recording->command));
    run_folder_note(&run->folder, "host", machine.nodename);
    note_and_free(run, "zone", zone_rule());
    for (size_t i = 0; i < recording->note_count; i++)
        if (*recording->notes[i].value)
            run_folder_note(&run->folder, recording->notes[i].field, recording->notes[i].value);
}

static void write_time(struct run *run, const char *kind, const char *field, int64_t time)
{
    char name[CLOCK_TEXT_ROOM];

    clock_name(name, time);
    run_folder_add(&run->folder, kind, "%s.%09lld\n", name, (long long)(time % NANOS));
    run_folder_add(&run->folder, "RUNINFO", "%s\t%lld.%06lld\n", field, (long long)(time / NANOS),
                   (long long)(time % NANOS / 1000));
}

static bool in_foreground(void)
{
    int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool ours = terminal >= 0 && tcgetpgrp(terminal) == getpgrp();

    if (terminal >= 0)
        close(terminal);
    return ours;
}

static void reap(struct run *run)
{
    struct rusage usage;
    int status;

    for (pid_t pid; (pid = wait4(-1, &status, WNOHANG | WUNTRACED, &usage)) > 0;) {
        if (WIFSTOPPED(status)) {
            /* A shell gives its prompt back only when we stop too. */
            if (pid == run->job && in_foreground())
                raise(SIGTSTP);
            continue;
        }
        collectors_reap(&run->recording->collectors, pid, status);
        if (pid == run->job) {
            run->job = 0;
            run->status = status;
            run->usage = usage;
        }
    }
}

static void await_first_samples(struct run *run)
{
    struct collectors *collectors = &run->recording->collectors;
    int64_t deadline = clock_steady() + LEAD_IN;

    while (!collectors_ready(collectors) && clock_steady() < deadline) {
        int number = signals_wait(&run->signals, MILLISECONDS(10));

        reap(run);
        if (signals_would_end_job(&run->signals, number)) {
            report("%s before the command started", strsignal(number));
            collectors_stop(collectors, 0);
            signals_die_by(number);
        }
    }
}

/* Whoever is at the other end of the job's input and output must see it close them. */
static void let_go_of_pipes(const struct relay *relay)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);

    if (relay->entrance != STDOUT_FILENO)
        close(relay->entrance);
    dup2(nothing, STDIN_FILENO);
    if (relay->terminal < 0)
        dup2(nothing, STDOUT_FILENO);
    close(nothing);
    child_close_inherited();
}

static void start_job(struct run *run)
{
    int64_t now = clock_real();

    run->started = clock_steady();
    run->job = fork();
    /* With no process to spare, the job matters more than its recording. */
    if (run->job < 0) {
        report("cannot record: %s; the command runs unrecorded", strerror(errno));
        collectors_stop(&run->recording->collectors, 0);
    }
    if (run->job <= 0) {
        signals_restore(&run->signals);
        unsetenv("TRUN_FOLDER");
        dup2(run->relay.entrance, STDOUT_FILENO);
        job_become(run->recording->command, run->recording->environment,
                   run->relay.control >= 0 && run->relay.terminal < 0);
    }
    let_go_of_pipes(&run->relay);
    write_time(run, "STARTTIME", "start", now);
}

static void supervise(struct run *run)
{
    while (run->job) {
        int number = signals_wait(&run->signals, -1);

        if (number == SIGWINCH)
            relay_resize(&run->relay);
        if (number == SIGCHLD)
            reap(run);
        else if (number)
            signals_pass_on(&run->signals, number, run->job, run->started);
    }
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void describe_end(struct run *run)
{
    double elapsed = (double)(clock_steady() - run->started) / NANOS;
    int signal = WIFSIGNALED(run->status) ? WTERMSIG(run->status) : 0;

    write_time(run, "ENDTIME", "end", clock_real());
    run_folder_add(&run->folder, "DURATION", "real %.2f\nusr %.2f\nsys %.2f\n", elapsed,
                   seconds_of(run->usage.ru_utime), seconds_of(run->usage.ru_stime));
    run_folder_add(&run->folder, "RUNINFO", "status\t%d\n",
                   signal ? 128 + signal : WEXITSTATUS(run->status));
    if (signal)
        run_folder_add(&run->folder, "RUNINFO", "signal\t%d\n", signal);
}

void recording_run(struct recording *recording)
{
    static struct run run;

    run.recording = recording;
    bool has_stdout = fcntl(STDOUT_FILENO, F_GETFD) >= 0;

    child_note_inherited();
    occupy_closed_descriptors();
    if (!run_folder_create(&run.folder, recording->parent)) {
        report("cannot make %s: %s; the command runs unrecorded", run.folder.path, strerror(errno));
        job_become(recording->command, recording->environment, false);
    }
    setenv("TRUN_FOLDER", run.folder.path, true);
    /* Orphans of the job stay our descendants, by which their use of the GPU is known as its. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signals_open(&run.signals, recording->command[0]);
    describe_run(&run);
    relay_start(&run.relay, has_stdout ? run_folder_open(&run.folder, "SIMLOG") : -1);
    collectors_start(&recording->collectors, &run.folder);
    await_first_samples(&run);

    start_job(&run);
    supervise(&run);
    describe_end(&run);

    collectors_stop(&recording->collectors, LEAD_OUT);
    bool delivered = relay_drain(&run.relay);
    pid_t last = recording->afterwards
                     ? child_start(recording->afterwards, STDERR_FILENO, STDERR_FILENO)
                     : -1;

    if (last > 0)
        waitpid(last, NULL, 0);
    report("the run is in %s", run.folder.path);
    if (WIFSIGNALED(run.status))
        signals_die_by(WTERMSIG(run.status));
    /* The job could not know that its output was lost, and has not succeeded. */
    exit(run.status == 0 && !delivered ? EXIT_FAILURE : WEXITSTATUS(run.status));
}
