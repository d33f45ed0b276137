#include "collect/recording.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/report.h"
#include "collect/child.h"
#include "collect/clerk.h"
#include "collect/job.h"
#include "collect/supervisor.h"

/* The file system is taken to hang after so long without a sign of life. */
#define PATIENCE (10 * NANOS)
#define PAUSE MILLISECONDS(10)

/* The helpers and collectors take up to half of these, and the rest is for the job. */
enum { PROCESSES_NEEDED = 32 };

struct run {
    struct plan *plan;
    struct board *board;
    struct supervisor supervisor;
    struct relay relay;
    bool told_to_stop; /* before it had begun, where there is no command */
};

static bool clerk_is_done(const struct run *run)
{
    /* After the last stage it ends, and is ours to reap. */
    return (run->board->reached == run->board->asked && run->board->asked != STAGE_CLOSE) ||
           !run->supervisor.clerk;
}

static bool logs_are_complete(const struct run *run)
{
    return clerk_is_done(run) && !run->supervisor.sampler &&
           run->board->output_logged >= run->board->output_queued &&
           (run->board->output_is_open || relay_is_gone(&run->relay));
}

/* False if the file system hangs. Until the job has started, a signal that would end it ends us. */
static bool await(struct run *run, bool (*done)(const struct run *))
{
    unsigned beats = run->board->beats;

    for (int64_t silence = 0; !done(run);) {
        int64_t before = clock_steady();
        int number = supervisor_pause(&run->supervisor, PAUSE);
        int64_t waited = clock_steady() - before;

        if (number && run->plan->command && run->board->asked < STAGE_START)
            supervisor_abort(&run->supervisor, number);
        run->told_to_stop |= number != 0;
        /* The clock goes on while a batch system has suspended us all. */
        silence = beats != run->board->beats ? 0 : silence + (waited < NANOS ? waited : NANOS);
        beats = run->board->beats;
        if (silence > PATIENCE)
            return false;
    }
    supervisor_reap(&run->supervisor);
    return true;
}

static void ask(struct run *run, enum stage stage)
{
    run->board->asked = stage;
    if (run->supervisor.clerk > 0)
        kill(run->supervisor.clerk, SIGCHLD);
}

static bool go_to(struct run *run, enum stage stage)
{
    ask(run, stage);
    return await(run, clerk_is_done);
}

/* False, and reported, if there is no folder to record in. */
static bool open_run(struct run *run)
{
    struct supervisor *supervisor = &run->supervisor;
    const char *outcome = run->plan->command ? "; the command runs unrecorded" : "";

    run->board =
        mmap(NULL, sizeof *run->board, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (run->board == MAP_FAILED || (run->plan->command && !child_has_room_for(PROCESSES_NEEDED)) ||
        !supervisor_take_messages(supervisor) ||
        (supervisor->clerk = clerk_start(run->plan, run->board, supervisor->messages[1])) < 0) {
        report("cannot record: %s%s",
               errno == EAGAIN ? "too few processes to spare" : strerror(errno), outcome);
        return false;
    }
    run->board->interval = run->plan->interval * NANOS;
    if (go_to(run, STAGE_OPEN))
        return run->board->reached == STAGE_OPEN;
    kill(supervisor->clerk, SIGKILL);
    supervisor->clerk = 0;
    if (run->plan->launch.first_on_node)
        report("the file system of %s does not answer%s", run->plan->parent, outcome);
    return false;
}

static _Noreturn void become_job(const struct run *run)
{
    job_use_environment(run->plan->environment);
    setenv("PROCMON_DIR", memory_format("%s/procmon", run->board->folder), false);
    dup2(run->relay.entrance, STDOUT_FILENO);
    job_become(run->plan->command, run->relay.control >= 0 && run->relay.terminal < 0);
}

static _Noreturn void run_unrecorded(struct run *run)
{
    if (!run->plan->command)
        exit(EXIT_FAILURE);
    supervisor_withdraw(&run->supervisor);
    job_use_environment(run->plan->environment);
    job_become(run->plan->command, false);
}

/* This comes at the start, as a launcher may kill rank 0 when another fails. */
static void say_what_is_left(const struct run *run)
{
    const struct plan *plan = run->plan;
    char *folder = job_quote((char *[]){run->board->shown, NULL});

    if (plan->launch.name && plan->launch.rank == 0 && plan->later)
        report("when all ranks have ended, this makes the report: %s %s", plan->later, folder);
    free(folder);
}

static void start(struct run *run, bool has_stdout)
{
    const struct plan *plan = run->plan;
    struct supervisor *supervisor = &run->supervisor;
    struct watch watch = {.kind = plan->tree, .board = run->board, .pid = plan->pid};

    run->relay = (struct relay){.entrance = STDOUT_FILENO, .terminal = -1, .control = -1};
    if (plan->command && has_stdout && !plan->no_output)
        relay_start(&run->relay, plan, run->board, supervisor->messages[1]);
    bool answers = go_to(run, STAGE_READY);

    say_what_is_left(run);
    if (plan->command && supervisor_fork(supervisor))
        become_job(run);
    if (run->relay.entrance != STDOUT_FILENO)
        close(run->relay.entrance);
    run->board->job = plan->command ? supervisor->job : plan->pid;
    if (answers)
        go_to(run, STAGE_ATTACH);
    run->board->start = clock_real();
    supervisor_release(supervisor, plan->tree && run->board->job ? &watch : NULL,
                       run->relay.terminal >= 0);
    ask(run, STAGE_START);
}

static _Noreturn void finish(struct run *run)
{
    struct supervisor *supervisor = &run->supervisor;
    struct board *board = run->board;

    board->end = clock_real();
    board->elapsed = clock_steady() - supervisor->started;
    board->status = supervisor->status;
    board->usage = supervisor->usage;
    ask(run, STAGE_END);
    bool delivered = relay_drain(&run->relay);
    bool answers = await(run, logs_are_complete);

    if (answers && board->output_lost)
        report("%llu bytes of output were passed on, but are not in the logs",
               (unsigned long long)board->output_lost);
    answers = answers && go_to(run, STAGE_CLOSE);
    if (answers && !run->plan->launch.name)
        report("the run is in %s", board->shown);
    if (!answers &&
        (run->plan->launch.first_on_node || board->output_logged < board->output_queued))
        report("the file system of %s does not answer, so the run is left unfinished, and the end "
               "of its logs may be lost",
               board->shown);
    /* The job could not know that its output was lost, and has not succeeded. */
    supervisor_exit(supervisor, delivered && (run->plan->command || board->reached == STAGE_CLOSE));
}

void recording_run(struct plan *plan)
{
    static struct run run;
    bool has_stdout = supervisor_guard_descriptors();

    run.plan = plan;
    supervisor_open(&run.supervisor, plan->command);
    if (!open_run(&run))
        run_unrecorded(&run);
    for (struct text rest = plan->remarks ? text_of(plan->remarks) : (struct text){0}, line;
         plan->launch.rank == 0 && text_split(&rest, '\n', &line);)
        report("%.*s", (int)line.length, line.at);
    start(&run, has_stdout);
    if (plan->command)
        supervisor_wait(&run.supervisor, &run.relay);
    else
        supervisor_stand_by(&run.supervisor, plan->pid, run.told_to_stop ? 1 : plan->duration);
    finish(&run);
}
