#include "collect/clerk.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/report.h"
#include "collect/child.h"
#include "collect/description.h"
#include "collect/forecast.h"
#include "collect/hardware.h"
#include "collect/node.h"
#include "collect/pace.h"
#include "collect/packing.h"

#define LEAD_IN (2 * NANOS)
/* A little more than the shortest interval, so that a sample covers the command's last moments. */
#define LEAD_OUT MILLISECONDS(1500)
/* For a collector that writes only at its end. */
#define CONCLUSION_TIME (120 * NANOS)

struct clerk {
    struct plan *plan;
    struct board *board;
    struct places places;
    struct node node;
    struct pace pace;
    pid_t supervisor;
    pid_t errand; /* a command that it waits for, or 0 */
    int bell;     /* can be read after SIGCHLD */
};

/* Waits for some milliseconds, or if those are negative for ever, but not past any news. Returns
 * whether `event` is among that. */
static bool rest(struct clerk *clerk, int milliseconds, int event)
{
    struct pollfd events[] = {{clerk->bell, POLLIN, 0}, {event, POLLIN, 0}};
    struct signalfd_siginfo signal;
    int status;

    poll(events, COUNT(events), milliseconds);
    while (read(clerk->bell, &signal, sizeof signal) > 0)
        continue;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        collectors_reap(&clerk->plan->collectors, pid, status);
        if (pid == clerk->errand)
            clerk->errand = 0;
    }
    return events[1].revents;
}

static bool is_orphan(const struct clerk *clerk)
{
    return getppid() != clerk->supervisor;
}

static void await(struct clerk *clerk, bool (*ready)(struct collectors *))
{
    int64_t deadline = clock_steady() + LEAD_IN;

    while (!ready(&clerk->plan->collectors) && clock_steady() < deadline && !is_orphan(clerk))
        rest(clerk, 10, -1);
}

/* Waits a moment for a child, and shows that the file system still answers. */
static void rest_with_beat(struct clerk *clerk)
{
    utimensat(AT_FDCWD, clerk->places.own.path, NULL, 0);
    clerk->board->beats++;
    rest(clerk, 1000, -1);
}

static void open_run(struct clerk *clerk)
{
    struct plan *plan = clerk->plan;
    struct places *places = &clerk->places;
    struct board *board = clerk->board;

    if (!places_make(places, plan->parent, &plan->launch) ||
        !realpath(places->own.path, board->folder) ||
        !realpath(places->node.path, board->node_folder)) {
        if (plan->launch.first_on_node)
            report("cannot make %s: %s%s", places->own.path, strerror(errno),
                   plan->command ? "; the command runs unrecorded" : "");
        _exit(EXIT_FAILURE);
    }
    board->beats++;
    snprintf(board->shown, sizeof board->shown, "%s", places->job.path);
    description_open(places, plan);
    node_join(&clerk->node, board->node_folder, plan->pid ? plan->pid : clerk->supervisor);
    clerk->pace = (struct pace){.plan = plan, .node = &places->node};
    setenv("TRUN_NODE", clerk->node.name, true);
    /* Else the node's collectors would all take their time from the core of one rank. */
    if (plan->launch.name)
        hardware_unbind();
}

/* Runs the node's collectors, unless another rank does. Either way, it takes up the node's pace. */
static void try_to_lead(struct clerk *clerk)
{
    struct collectors *collectors = &clerk->plan->collectors;
    bool leads = node_try_to_lead(&clerk->node);

    pace_catch_up(&clerk->pace);
    collectors->interval = clerk->pace.interval;
    clerk->board->interval = clerk->pace.interval * NANOS;
    if (leads)
        collectors_start_node(collectors, &clerk->places.node,
                              (clerk->plan->launch.name || clerk->board->reached < STAGE_READY) &&
                                  description_of_node(&clerk->places, clerk->plan));
}

/* What the log of a collector beside this rank may take. */
static double room_beside(const struct plan *plan)
{
    return plan->max_size * BESIDE_SHARE / (double)plan->launch.local_ranks;
}

/* Returns the milliseconds until it is to be called again, or -1. */
static int keep_within_size(struct clerk *clerk)
{
    struct plan *plan = clerk->plan;

    if (plan->max_size <= 0)
        return -1;
    /* Letting go of the lock tells the other ranks of the new interval. */
    if (clerk->node.leads && pace_slow_down(&clerk->pace)) {
        collectors_stop(&plan->collectors, 1 << COLLECTOR_STEADY, LEAD_OUT);
        try_to_lead(clerk);
    }
    bool watches = collectors_bound(&plan->collectors, room_beside(plan)) || clerk->node.leads;

    return watches ? 1000 * (int)(clerk->pace.interval < 60 ? clerk->pace.interval : 60) : -1;
}

/* Waits until the supervisor asks for a stage, and while the job runs, looks after the node. False
 * if it never will. */
static bool serve_until(struct clerk *clerk, enum stage stage)
{
    struct node *node = &clerk->node;

    while (clerk->board->asked < stage && !is_orphan(clerk)) {
        int time = stage == STAGE_END ? keep_within_size(clerk) : -1;
        bool waits = stage == STAGE_END && !node->leads;
        bool blind = waits && node->socket < 0;

        if ((rest(clerk, blind ? 200 : time, waits ? node->socket : -1) || blind) &&
            clerk->board->asked < stage)
            try_to_lead(clerk);
    }
    return clerk->board->asked >= stage;
}

static void get_ready(struct clerk *clerk)
{
    try_to_lead(clerk);
    await(clerk, collectors_ready);
    if (clerk->plan->launch.rank > 0)
        return;
    /* The forecast needs the first samples, which another rank is waiting for. */
    if (!clerk->node.leads && clerk->plan->collectors.count)
        clock_sleep(NANOS);
    forecast_say(clerk->plan, &clerk->places);
}

static void attach(struct clerk *clerk)
{
    struct plan *plan = clerk->plan;

    if (!clerk->board->job || clerk->board->asked >= STAGE_END)
        return;
    child_export("TRUN_ROOM", (long long)room_beside(plan));
    collectors_start_beside(&plan->collectors, &clerk->places.own, clerk->board->job,
                            plan->launch.rank > 0);
    await(clerk, collectors_attached);
}

static void start(struct clerk *clerk)
{
    description_start(&clerk->places, clerk->board);
}

static void end(struct clerk *clerk)
{
    struct collectors *collectors = &clerk->plan->collectors;
    int64_t deadline = clock_steady() + CONCLUSION_TIME;
    /* The launcher ends the other ranks only once it has learnt of this. */
    bool rank_failed = clerk->plan->launch.name && clerk->board->status != 0;

    description_end(&clerk->places, clerk->plan, clerk->board);
    clerk->board->beats++;
    collectors_conclude(collectors);
    collectors_stop(collectors, ~(1U << COLLECTOR_WHOLE), rank_failed ? 0 : LEAD_OUT);
    node_leave(&clerk->node);
    while (collectors_conclude(collectors) && clock_steady() < deadline && !is_orphan(clerk))
        rest_with_beat(clerk);
    collectors_stop(collectors, ~0U, 0);
}

/* The last rank to leave a node packs its logs. One that comes even later adds to them. */
static void pack(struct clerk *clerk)
{
    const struct plan *plan = clerk->plan;
    struct board *board = clerk->board;
    char *growing = memory_format("SIMLOG|%s", plan->stamped ? plan->stamped : "");

    packing_pack(board->folder, board->output_is_open ? growing : "", board);
    if (plan->launch.name && node_is_deserted(&clerk->node) && node_try_to_lead(&clerk->node))
        packing_pack(board->node_folder, "", board);
    free(growing);
}

static void close_run(struct clerk *clerk)
{
    const struct plan *plan = clerk->plan;

    description_close(&clerk->places, clerk->board);
    setenv("TRUN_FOLDER", clerk->places.own.path, true);
    if (plan->afterwards && !plan->launch.name)
        clerk->errand = child_start(plan->afterwards, -1, STDERR_FILENO, STDERR_FILENO);
    while (clerk->errand > 0 && !is_orphan(clerk))
        rest_with_beat(clerk);
    if (plan->compress && !is_orphan(clerk))
        pack(clerk);
}

static _Noreturn void be_clerk(struct clerk *clerk)
{
    static void (*const work[])(struct clerk *) = {
        [STAGE_OPEN] = open_run, [STAGE_READY] = get_ready, [STAGE_ATTACH] = attach,
        [STAGE_START] = start,   [STAGE_END] = end,         [STAGE_CLOSE] = close_run};

    for (enum stage stage = STAGE_OPEN; stage <= STAGE_CLOSE && serve_until(clerk, stage);
         stage++) {
        work[stage](clerk);
        clerk->board->reached = stage;
        clerk->board->beats++;
    }
    collectors_stop(&clerk->plan->collectors, ~0U, 0);
    _exit(EXIT_SUCCESS);
}

pid_t clerk_start(struct plan *plan, struct board *board, int messages)
{
    static struct clerk clerk;
    sigset_t signals;

    clerk = (struct clerk){.plan = plan, .board = board, .supervisor = getpid()};
    pid_t pid = fork();

    if (pid != 0)
        return pid;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    clerk.bell = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    child_detach("run-clerk", messages);
    prctl(PR_SET_PDEATHSIG, SIGCHLD);
    /* What collectors leave behind must not be taken for orphans of the job. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    be_clerk(&clerk);
}
