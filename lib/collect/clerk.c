#include "collect/clerk.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/report.h"
#include "collect/child.h"
#include "collect/description.h"
#include "collect/hardware.h"
#include "collect/node.h"
#include "collect/pace.h"
#include "collect/packing.h"

/* The job waits no longer for collectors to attach to it. */
#define ATTACH_TIME (2 * NANOS)
/* For a collector that writes only at its end. */
#define CONCLUSION_TIME (120 * NANOS)

/* The free bytes, of which a tenth is enough for the smallest run, and for one with plots. */
enum { LEAST_FREE = 4000000, LEAST_FREE_FOR_PLOTS = 30000000 };

struct clerk {
    struct plan *plan;
    struct board *board;
    struct places places;
    struct node node;
    struct pace pace;
    double free_space;  /* when the run began */
    int64_t fine_until; /* steady time at which the fine start is over */
    pid_t errand;       /* a command that it waits for, or 0 */
    int bell;           /* can be read after SIGCHLD */
};

/* Waits for some milliseconds, or if those are negative for ever, but not past any news. Returns
 * whether `event` is among that. */
static bool rest(struct clerk *clerk, int milliseconds, int event)
{
    struct pollfd events[] = {{clerk->bell, POLLIN, 0}, {event, POLLIN, 0}};
    int status;

    poll(events, COUNT(events), milliseconds);
    child_silence_bell(clerk->bell);
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        collectors_reap(&clerk->plan->collectors, pid, status);
        if (pid == clerk->errand)
            clerk->errand = 0;
    }
    return events[1].revents;
}

static bool is_orphan(const struct clerk *clerk)
{
    return !board_has_supervisor(clerk->board);
}

/* Waits a moment for a child, and shows that the file system still answers. */
static void rest_with_beat(struct clerk *clerk, int milliseconds)
{
    utimensat(clerk->places.own.descriptor, ".", NULL, 0);
    clerk->board->beats++;
    rest(clerk, milliseconds, -1);
}

static _Noreturn void give_up(const struct plan *plan, const char *cause)
{
    if (plan->launch.first_on_node)
        report("cannot make a folder in %s: %s%s", plan->parent, cause,
               plan->command ? "; the command runs unrecorded" : "");
    _exit(EXIT_FAILURE);
}

static void open_run(struct clerk *clerk)
{
    struct plan *plan = clerk->plan;
    struct places *places = &clerk->places;
    struct board *board = clerk->board;
    char node_folder[PATH_MAX];

    if (!places_make(places, plan) || !realpath(places->own.path, board->folder) ||
        !realpath(places->node.path, node_folder))
        give_up(plan, strerror(errno));
    if ((clerk->free_space = places_free_space(places)) < LEAST_FREE) {
        rmdir(places->own.path);
        give_up(plan, "its file system is nearly full");
    }
    if (!plan->shared)
        umask(077);
    board->beats++;
    snprintf(board->shown, sizeof board->shown, "%s", places->job.path);
    description_open(places, plan);
    node_join(&clerk->node, node_folder, plan->pid ? plan->pid : board->supervisor);
    clerk->pace =
        (struct pace){.plan = plan,
                      .node = &places->node,
                      .ceiling = clerk->free_space * FREE_SHARE / (double)plan->launch.nodes};
    board->max_size = pace_room(&clerk->pace);
    setenv("TRUN_NODE", clerk->node.name, true);
    /* Else the node's collectors would all take their time from the core of one rank. */
    if (plan->launch.name)
        hardware_unbind();
}

/* The interval of the fine collectors, or 0 if they are not to run. */
static int64_t fine_interval(const struct clerk *clerk)
{
    int64_t interval = clerk->pace.interval;

    if (interval % NANOS)
        return interval;
    return interval == clerk->plan->interval && clock_steady() < clerk->fine_until ? FINE_INTERVAL
                                                                                   : 0;
}

/* Runs the node's collectors, unless another rank does. Either way, it takes up the node's pace. */
static void try_to_lead(struct clerk *clerk)
{
    struct collectors *collectors = &clerk->plan->collectors;
    bool leads = node_try_to_lead(&clerk->node);

    pace_catch_up(&clerk->pace);
    collectors->interval = clerk->pace.interval;
    clerk->board->interval = clerk->pace.interval;
    collectors->fine_interval = fine_interval(clerk);
    if (!leads)
        return;
    bool first = (clerk->plan->launch.name || clerk->board->reached < STAGE_READY) &&
                 description_of_node(&clerk->places, clerk->plan);

    collectors_start_node(collectors, &clerk->places.node, first);
    if (first)
        hardware_describe_machine(&clerk->places.node);
    if (!collectors->fine_interval)
        collectors_end_fine(collectors, &clerk->places.node);
}

/* What the log of a collector beside this rank may take. */
static double room_beside(const struct clerk *clerk)
{
    return pace_room(&clerk->pace) * BESIDE_SHARE / (double)clerk->plan->launch.local_ranks;
}

/* Keeps the logs within their size, and ends the fine start. Returns the milliseconds until it is
 * to be called again, or -1. */
static int look_after_logs(struct clerk *clerk)
{
    struct collectors *collectors = &clerk->plan->collectors;

    /* Letting go of the lock tells the other ranks of the new interval. */
    if (clerk->node.leads && pace_slow_down(&clerk->pace)) {
        collectors_stop(collectors, 1 << COLLECTOR_STEADY | 1 << COLLECTOR_FINE, true);
        try_to_lead(clerk);
    }
    if (clerk->node.leads && collectors->fine_interval && !fine_interval(clerk)) {
        collectors->fine_interval = 0;
        collectors_end_fine(collectors, &clerk->places.node);
    }
    bool watches = collectors_bound(collectors, room_beside(clerk)) || clerk->node.leads;

    return watches ? (int)fmin((double)clerk->pace.interval / MILLISECONDS(1), 60000) : -1;
}

/* Waits until the supervisor asks for a stage, and while the job runs, looks after the node. False
 * if it never will. */
static bool serve_until(struct clerk *clerk, enum stage stage)
{
    struct node *node = &clerk->node;

    while (clerk->board->asked < stage && !is_orphan(clerk)) {
        int time = stage == STAGE_END ? look_after_logs(clerk) : -1;
        bool waits = stage == STAGE_END && !node->leads;
        bool blind = waits && node->socket < 0;

        if ((rest(clerk, blind ? 200 : time, waits ? node->socket : -1) || blind) &&
            clerk->board->asked < stage)
            try_to_lead(clerk);
    }
    return clerk->board->asked >= stage;
}

static void attach(struct clerk *clerk)
{
    struct plan *plan = clerk->plan;

    if (!clerk->board->job || clerk->board->asked >= STAGE_END)
        return;
    child_export("TRUN_ROOM", isinf(room_beside(clerk)) ? 0 : (long long)room_beside(clerk));
    collectors_start_beside(&plan->collectors, &clerk->places.own, clerk->board->job,
                            plan->launch.rank > 0);
    for (int64_t deadline = clock_steady() + ATTACH_TIME;
         !collectors_attached(&plan->collectors) && clock_steady() < deadline && !is_orphan(clerk);)
        rest(clerk, 10, -1);
}

static void start(struct clerk *clerk)
{
    description_start(&clerk->places, clerk->board);
    if (clerk->plan->fine_start)
        clerk->fine_until = clock_steady() + FINE_TIME;
}

static void end(struct clerk *clerk)
{
    struct collectors *collectors = &clerk->plan->collectors;
    /* The launcher ends the other ranks only once it has learnt of this. */
    bool hurries = clerk->plan->launch.name && clerk->board->status != 0;
    int64_t deadline = clock_steady() + (hurries ? 0 : clerk->plan->lead);

    description_end(&clerk->places, clerk->plan, clerk->board);
    clerk->board->beats++;
    collectors_conclude(collectors);
    while (clock_steady() < deadline && !is_orphan(clerk))
        rest_with_beat(clerk, 20);
    collectors_stop(collectors, ~(1U << COLLECTOR_WHOLE), !hurries);
    node_leave(&clerk->node);
    deadline = clock_steady() + CONCLUSION_TIME;
    while (collectors_conclude(collectors) && clock_steady() < deadline && !is_orphan(clerk))
        rest_with_beat(clerk, 1000);
    collectors_stop(collectors, ~0U, false);
}

/* The last rank to leave a node packs its logs. One that comes even later adds to them. */
static void pack(struct clerk *clerk)
{
    const struct plan *plan = clerk->plan;
    struct board *board = clerk->board;
    char *growing = memory_format("SIMLOG|stderr|%s", plan->stamped ? plan->stamped : "");

    packing_pack(&clerk->places.own, board->output_is_open ? growing : "", board);
    if (plan->launch.name && node_is_deserted(&clerk->node) && node_try_to_lead(&clerk->node))
        packing_pack(&clerk->places.node, "", board);
    free(growing);
}

static void close_run(struct clerk *clerk)
{
    const struct plan *plan = clerk->plan;
    struct board *board = clerk->board;
    bool has_errand = plan->afterwards && !plan->launch.name;

    description_close(&clerk->places, board);
    snprintf(board->shown, sizeof board->shown, "%s", run_folder_locate(&clerk->places.job));
    setenv("TRUN_FOLDER", run_folder_locate(&clerk->places.own), true);
    setenv("TELEMETRY_CALLER", program_invocation_short_name, true);
    if (has_errand && clerk->free_space < LEAST_FREE_FOR_PLOTS)
        report("too little space was free for more than the logs");
    else if (has_errand)
        clerk->errand = child_start(plan->afterwards, -1, STDERR_FILENO, STDERR_FILENO);
    while (clerk->errand > 0 && !is_orphan(clerk))
        rest_with_beat(clerk, 1000);
    if (plan->compress && !is_orphan(clerk))
        pack(clerk);
}

static _Noreturn void be_clerk(struct clerk *clerk)
{
    static void (*const work[])(struct clerk *) = {
        [STAGE_OPEN] = open_run, [STAGE_READY] = try_to_lead, [STAGE_ATTACH] = attach,
        [STAGE_START] = start,   [STAGE_END] = end,           [STAGE_CLOSE] = close_run};

    for (enum stage stage = STAGE_OPEN; stage <= STAGE_CLOSE && serve_until(clerk, stage);
         stage++) {
        work[stage](clerk);
        clerk->board->reached = stage;
        clerk->board->beats++;
        board_wake_supervisor(clerk->board);
    }
    collectors_stop(&clerk->plan->collectors, ~0U, false);
    _exit(EXIT_SUCCESS);
}

pid_t clerk_start(struct plan *plan, struct board *board, int messages)
{
    static struct clerk clerk;
    pid_t pid = fork();

    if (pid != 0)
        return pid;
    child_detach("run-clerk", messages);
    clerk = (struct clerk){.plan = plan,
                           .board = board,
                           .fine_until = plan->fine_start ? INT64_MAX : 0,
                           .bell = child_open_bell()};
    /* What collectors leave behind must not be taken for orphans of the job. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    be_clerk(&clerk);
}
