#include "record/supervisor/recording.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/shell_words.h"
#include "record/child.h"
#include "record/collector_manager.h"
#include "record/forecast.h"
#include "record/job.h"
#include "record/output/flush.h"
#include "record/output/other_writers.h"
#include "record/supervisor/supervisor.h"

/* The file system counts as hung after this long without a heartbeat. */
#define HANG_TIMEOUT (10 * NANOS)
#define PAUSE MILLISECONDS(100)

/* The helpers and collectors take up to half of these processes, and the rest is for the job. */
constexpr int PROCESSES_NEEDED = 32;

struct run {
    struct plan *plan;
    struct shared_state *shared;
    struct supervisor supervisor;
    struct capture capture;
    unsigned writers;  /* how many of the logger and the sampler have been started */
    bool told_to_stop; /* by a signal before the start, with no command */
};

static bool manager_is_done(const struct run *run)
{
    /* After STAGE_CLOSE the manager exits, and is done only once it has been reaped. */
    return (run->shared->reached == run->shared->asked && run->shared->asked != STAGE_CLOSE) ||
           !run->supervisor.manager;
}

/* Once the logger and the sampler have opened the folder, the job may even rename it. */
static bool writers_have_attached(const struct run *run)
{
    return run->shared->attached >= run->writers;
}

static bool logs_are_complete(const struct run *run)
{
    return manager_is_done(run) && !run->supervisor.sampler && capture_is_logged(&run->capture);
}

/* Before the job has started, a signal that would kill it kills the recorder. */
static void pause_for(struct run *run, int64_t time)
{
    int number = supervisor_pause(&run->supervisor, time);

    if (number && run->plan->command && run->shared->asked < STAGE_START)
        supervisor_abort(&run->supervisor, number);
    run->told_to_stop |= number != 0;
}

/* False if the file system hangs. */
static bool await(struct run *run, bool (*done)(const struct run *))
{
    unsigned heartbeat = run->shared->heartbeat;

    for (int64_t silence = 0; !done(run);) {
        int64_t before = clock_steady();

        pause_for(run, PAUSE);
        int64_t waited = clock_steady() - before;

        /* The clock goes on while a batch system has suspended us all. */
        silence =
            heartbeat != run->shared->heartbeat ? 0 : silence + (waited < NANOS ? waited : NANOS);
        heartbeat = run->shared->heartbeat;
        if (silence > HANG_TIMEOUT)
            return false;
    }
    supervisor_reap(&run->supervisor);
    return true;
}

static void request_stage(struct run *run, enum stage stage)
{
    run->shared->asked = stage;
    if (run->supervisor.manager > 0)
        kill(run->supervisor.manager, SIGCHLD);
}

static bool run_stage(struct run *run, enum stage stage)
{
    request_stage(run, stage);
    return await(run, manager_is_done);
}

/* False, and reported, if there is no folder to record in. */
static bool open_run(struct run *run)
{
    struct supervisor *supervisor = &run->supervisor;
    const char *outcome = run->plan->command ? "; the command runs unrecorded" : "";

    run->shared =
        mmap(NULL, sizeof *run->shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (run->shared != MAP_FAILED)
        run->shared->supervisor = getpid();
    if (run->shared == MAP_FAILED || (run->plan->command && !child_can_fork(PROCESSES_NEEDED)) ||
        !supervisor_open_messages(supervisor) ||
        (supervisor->manager =
             collector_manager_start(run->plan, run->shared, supervisor->messages[1])) < 0) {
        report("cannot record: %s%s",
               errno == EAGAIN ? "too few processes to spare" : strerror(errno), outcome);
        return false;
    }
    run->shared->interval = run->plan->interval;
    if (run_stage(run, STAGE_OPEN))
        return run->shared->reached == STAGE_OPEN;
    kill(supervisor->manager, SIGKILL);
    supervisor->manager = 0;
    if (run->plan->launch.first_on_node)
        report("the file system of %s does not answer%s", run->plan->parent, outcome);
    return false;
}

[[noreturn]] static void exec_job(const struct run *run)
{
    const struct stream *out = &run->capture.streams[STREAM_OUT];

    job_use_environment(run->plan->environment);
    setenv("PROCMON_DIR", memory_format("%s/procmon", run->shared->folder), false);
    capture_redirect(&run->capture);
    if (run->plan->flush && stream_is_copied(out) && out->kind != STREAM_TERMINAL)
        flush_ask_for_lines();
    job_exec(run->plan->command);
}

[[noreturn]] static void run_unrecorded(struct run *run)
{
    if (!run->plan->command)
        exit(EXIT_FAILURE);
    supervisor_close(&run->supervisor);
    job_use_environment(run->plan->environment);
    job_exec(run->plan->command);
}

/* Rank 0 says now what to do at the end, as a launcher may kill it when another rank fails. */
static void announce(const struct run *run)
{
    const struct plan *plan = run->plan;
    AUTO_FREE char *line = forecast_describe(plan),
                   *folder = shell_quote((char *[]){run->shared->display_path, NULL});

    if (run->shared->max_size < plan->max_size && isfinite(plan->max_size))
        memory_append(&line, ", ", "but for lack of space no more than %.3g MB in all",
                      run->shared->max_size / 1e6);
    if (plan->launch.name && plan->later)
        memory_append(&line, "; ", "when all ranks have ended, run %s %s", plan->later, folder);
    report("recording to %s: %s", run->shared->display_path, line);
    for (struct text rest = plan->remarks ? text_of(plan->remarks) : (struct text){0}, remark;
         text_split(&rest, '\n', &remark);)
        report("%.*s", (int)remark.length, remark.at);
}

static bool has_collector_beside(const struct plan *plan)
{
    for (size_t i = 0; i < plan->collectors.count; i++)
        if (plan->collectors.all[i].role >= COLLECTOR_BESIDE)
            return true;
    return false;
}

static void lead_in(struct run *run)
{
    int64_t end = clock_steady() + run->plan->lead;

    for (int64_t left; (left = end - clock_steady()) > 0 && !run->told_to_stop;)
        pause_for(run, left);
}

static void start(struct run *run)
{
    const struct plan *plan = run->plan;
    struct supervisor *supervisor = &run->supervisor;
    struct watch watch = {.interval = plan->interval,
                          .pid = plan->pid,
                          .shared = run->shared,
                          .kind = plan->tree,
                          .fine_start = plan->fine_start,
                          .is_rank = plan->launch.name,
                          .ranks = plan->launch.local_ranks};

    request_stage(run, STAGE_READY);
    lead_in(run);
    supervisor->capture = &run->capture;
    run->writers += capture_start(&run->capture, run->shared, supervisor->messages[1]);
    if (plan->command && supervisor_fork(supervisor))
        exec_job(run);
    capture_close_write_ends(&run->capture);
    run->shared->job = plan->command ? supervisor->job : plan->pid;
    if (has_collector_beside(plan))
        run_stage(run, STAGE_ATTACH);
    if (plan->tree && run->shared->job)
        supervisor_watch(supervisor, &watch);
    run->writers += supervisor->sampler > 0;
    await(run, writers_have_attached);
    supervisor->holds_messages = capture_merges_stderr(&run->capture);
    run->shared->start = clock_real();
    supervisor_release(supervisor);
    request_stage(run, STAGE_START);
}

/* Waits until the consumer of the output has taken it all, as the job would have. */
static void flush_output(struct run *run)
{
    capture_finish(&run->capture);
    while (!capture_is_flushed(&run->capture) && !supervisor_pause(&run->supervisor, PAUSE))
        continue;
    run->supervisor.holds_messages = false;
}

[[noreturn]] static void finish(struct run *run)
{
    struct supervisor *supervisor = &run->supervisor;
    struct shared_state *shared = run->shared;

    shared->end = clock_real();
    shared->elapsed = clock_steady() - supervisor->started;
    shared->status = supervisor->status;
    shared->usage = supervisor->usage;
    request_stage(run, STAGE_END);
    flush_output(run);
    bool answers = await(run, logs_are_complete);

    for (int i = 0; i < STREAMS; i++)
        other_writers_finish(&run->capture.streams[i], &shared->streams[i], supervisor->reaper);
    answers = answers && run_stage(run, STAGE_CLOSE);
    if (answers && !run->plan->launch.name)
        report("the run is in %s", shared->display_path);
    if (!answers && (run->plan->launch.first_on_node || !capture_is_logged(&run->capture)))
        report("the file system of %s does not answer, so the run is left unfinished, and the end "
               "of its logs may be lost",
               shared->display_path);
    supervisor_exit(supervisor, run->plan->command || shared->reached == STAGE_CLOSE);
}

void recording_run(struct plan *plan)
{
    static struct run run;

    run.plan = plan;
    supervisor_reserve_stdio();
    capture_examine(&run.capture, plan);
    supervisor_open(&run.supervisor, plan->typed);
    if (!open_run(&run))
        run_unrecorded(&run);
    if (plan->launch.rank == 0)
        announce(&run);
    start(&run);
    if (plan->command)
        supervisor_wait(&run.supervisor);
    else
        supervisor_wait_for_stop(&run.supervisor, plan->pid, run.told_to_stop ? 1 : plan->duration);
    finish(&run);
}
