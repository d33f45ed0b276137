#include "collect/recording.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/run_format.h"
#include "base/zone.h"
#include "collect/child.h"
#include "collect/hardware.h"
#include "collect/job.h"
#include "collect/supervisor.h"

/* A little more than the longest period, so that a sample covers the command's last moments. */
#define LEAD_OUT MILLISECONDS(1500)

struct run {
    struct recording *recording;
    struct run_folder folder;
    struct supervisor supervisor;
    struct relay relay;
};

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
    hardware_describe(&run->folder, recording->environment ? recording->environment : environ);
    for (size_t i = 0; i < recording->note_count; i++)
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

static int open_log(struct run *run, const char *kind)
{
    return kind ? run_folder_open(&run->folder, kind) : -1;
}

static _Noreturn void become_job(const struct run *run)
{
    char *folder = realpath(run->folder.path, NULL);

    job_use_environment(run->recording->environment);
    unsetenv("TRUN_FOLDER");
    if (folder)
        setenv("PROCMON_DIR", memory_format("%s/procmon", folder), false);
    dup2(run->relay.entrance, STDOUT_FILENO);
    job_become(run->recording->command, run->relay.control >= 0 && run->relay.terminal < 0);
}

static void start_job(struct run *run)
{
    struct supervisor *supervisor = &run->supervisor;
    struct watch watch = {.output = open_log(run, run->recording->tree), .interval = NANOS};

    if (supervisor_fork(supervisor))
        become_job(run);
    if (run->relay.entrance != STDOUT_FILENO)
        close(run->relay.entrance);
    collectors_start(supervisor->collectors, &run->folder, supervisor->job);
    supervisor_await(supervisor, collectors_attached);
    int64_t now = clock_real();

    supervisor_release(supervisor, watch.output >= 0 ? &watch : NULL, run->relay.terminal >= 0);
    write_time(run, "STARTTIME", "start", now);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void describe_end(struct run *run)
{
    const struct supervisor *job = &run->supervisor;
    double elapsed = (double)(clock_steady() - job->started) / NANOS;
    int signal = WIFSIGNALED(job->status) ? WTERMSIG(job->status) : 0;

    write_time(run, "ENDTIME", "end", clock_real());
    run_folder_add(&run->folder, "DURATION", "real %.2f\nusr %.2f\nsys %.2f\n", elapsed,
                   seconds_of(job->usage.ru_utime), seconds_of(job->usage.ru_stime));
    run_folder_add(&run->folder, "RUNINFO", "status\t%d\n",
                   signal ? 128 + signal : WEXITSTATUS(job->status));
    if (signal)
        run_folder_add(&run->folder, "RUNINFO", "signal\t%d\n", signal);
}

void recording_run(struct recording *recording)
{
    static struct run run;
    struct supervisor *supervisor = &run.supervisor;
    bool has_stdout = supervisor_guard_descriptors();

    run.recording = recording;
    if (!run_folder_create(&run.folder, recording->parent)) {
        report("cannot make %s: %s; the command runs unrecorded", run.folder.path, strerror(errno));
        job_use_environment(recording->environment);
        job_become(recording->command, false);
    }
    setenv("TRUN_FOLDER", run.folder.path, true);
    supervisor->collectors = &recording->collectors;
    supervisor_open(supervisor, recording->command);
    describe_run(&run);
    relay_start(&run.relay, open_log(&run, has_stdout ? "SIMLOG" : NULL),
                open_log(&run, has_stdout ? recording->stamped : NULL));
    collectors_start(&recording->collectors, &run.folder, 0);
    supervisor_await(supervisor, collectors_ready);

    start_job(&run);
    supervisor_wait(supervisor, &run.relay);
    describe_end(&run);

    collectors_stop(&recording->collectors, LEAD_OUT);
    supervisor_finish_series(supervisor, false);
    bool delivered = relay_drain(&run.relay);
    pid_t last = recording->afterwards
                     ? child_start(recording->afterwards, STDERR_FILENO, STDERR_FILENO)
                     : -1;

    if (last > 0)
        waitpid(last, NULL, 0);
    report("the run is in %s", run.folder.path);
    /* The job could not know that its output was lost, and has not succeeded. */
    supervisor_exit(supervisor, delivered);
}
