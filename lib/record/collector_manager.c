#include "record/collector_manager.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/syscalls.h"
#include "record/child.h"
#include "record/compress.h"
#include "record/description.h"
#include "record/hardware.h"
#include "record/node.h"
#include "record/size_limit.h"

/* The longest that the job is held back while collectors attach to it. */
#define ATTACH_TIME (2 * NANOS)
/* The longest wait for a COLLECTOR_WHOLE, which writes only at its end. */
#define FINAL_OUTPUT_TIME (120 * NANOS)

/* Free bytes needed. A run may use a tenth, and that must hold its smallest logs, or plots too. */
constexpr int LEAST_FREE = 4000000;
constexpr int LEAST_FREE_FOR_PLOTS = 30000000;

struct collector_manager {
    struct plan *plan;
    struct shared_state *shared;
    struct run_paths paths;
    struct node node;
    struct size_limit size_limit;
    double free_space;  /* when the run began */
    int64_t fine_until; /* steady time at which the fine start is over */
    pid_t post_command; /* the running plan->afterwards, or 0 */
    int wakeup;         /* a signalfd for SIGCHLD */
};

/* Waits for SIGCHLD, for the descriptor `event` or for a timeout (-1 is none), and reaps children.
 * Returns whether `event` is ready. */
static bool wait_for_event(struct collector_manager *manager, int milliseconds, int event)
{
    struct pollfd events[] = {{manager->wakeup, POLLIN, 0}, {event, POLLIN, 0}};
    int status;

    poll(events, COUNT(events), milliseconds);
    drain(manager->wakeup);
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        collectors_reap(&manager->plan->collectors, pid, status);
        if (pid == manager->post_command)
            manager->post_command = 0;
    }
    return events[1].revents;
}

static bool is_orphan(const struct collector_manager *manager)
{
    return !shared_state_has_supervisor(manager->shared);
}

/* Touches the folder first, so the heartbeat stops if the file system hangs. */
static void wait_with_heartbeat(struct collector_manager *manager, int milliseconds)
{
    utimensat(manager->paths.own.descriptor, ".", NULL, 0);
    manager->shared->heartbeat++;
    wait_for_event(manager, milliseconds, -1);
}

[[noreturn]] static void fail_to_open(const struct plan *plan, const char *cause)
{
    if (plan->launch.first_on_node)
        report("cannot make a folder in %s: %s%s", plan->parent, cause,
               plan->command ? "; the command runs unrecorded" : "");
    _exit(EXIT_FAILURE);
}

static void open_run(struct collector_manager *manager)
{
    struct plan *plan = manager->plan;
    struct run_paths *paths = &manager->paths;
    struct shared_state *shared = manager->shared;
    char node_folder[PATH_MAX];

    if (!run_paths_make(paths, plan) || !realpath(paths->own.path, shared->folder) ||
        !realpath(paths->node.path, node_folder))
        fail_to_open(plan, strerror(errno));
    if ((manager->free_space = run_paths_free_space(paths)) < LEAST_FREE) {
        rmdir(paths->own.path);
        fail_to_open(plan, "its file system is nearly full");
    }
    if (!plan->shared)
        umask(077);
    shared->heartbeat++;
    snprintf(shared->display_path, sizeof shared->display_path, "%s", paths->job.path);
    description_open(paths, plan);
    node_join(&manager->node, node_folder, plan->pid ? plan->pid : shared->supervisor);
    manager->size_limit = (struct size_limit){.plan = plan,
                                              .node = &paths->node,
                                              .ceiling = manager->free_space * FREE_SHARE /
                                                         (double)plan->launch.nodes};
    shared->max_size = size_limit_room(&manager->size_limit);
    setenv("TRUN_NODE", manager->node.name, true);
    /* The node's collectors would inherit the rank's CPU affinity, and all load its core. */
    if (plan->launch.name)
        hardware_clear_affinity();
}

/* The interval of the fine collectors, or 0 if they are not to run. */
static int64_t fine_interval(const struct collector_manager *manager)
{
    int64_t interval = manager->size_limit.interval;

    if (interval % NANOS)
        return interval;
    return interval == manager->plan->interval && clock_steady() < manager->fine_until
               ? FINE_INTERVAL
               : 0;
}

/* Adopts the node's current interval, and starts its collectors unless another rank runs them. */
static void try_to_lead(struct collector_manager *manager)
{
    struct collectors *collectors = &manager->plan->collectors;
    bool leads = node_try_to_lead(&manager->node);

    size_limit_load_interval(&manager->size_limit);
    collectors->interval = manager->size_limit.interval;
    manager->shared->interval = manager->size_limit.interval;
    collectors->fine_interval = fine_interval(manager);
    if (!leads) {
        collectors_start_helpers(collectors, &manager->paths.own);
        return;
    }
    bool first = (manager->plan->launch.name || manager->shared->reached < STAGE_READY) &&
                 description_add_node(&manager->paths, manager->plan);

    collectors_start_node(collectors, &manager->paths.node, first);
    if (first)
        hardware_describe_machine(&manager->paths.node);
    if (!collectors->fine_interval)
        collectors_end_fine(collectors, &manager->paths.node);
}

/* The most bytes for the log of a collector that is attached to this rank. */
static double attached_log_limit(const struct collector_manager *manager)
{
    return size_limit_room(&manager->size_limit) * BESIDE_SHARE /
           (double)manager->plan->launch.local_ranks;
}

/* Keeps the logs within their size, and ends the fine start. Returns the milliseconds until it is
 * to be called again, or -1. */
static int limit_logs(struct collector_manager *manager)
{
    struct collectors *collectors = &manager->plan->collectors;

    /* try_to_lead releases the lock, which wakes the other ranks to read the new interval. */
    if (manager->node.leads && size_limit_slow_down(&manager->size_limit)) {
        collectors_stop(collectors, 1 << COLLECTOR_STEADY | 1 << COLLECTOR_FINE, true);
        try_to_lead(manager);
    }
    if (manager->node.leads && collectors->fine_interval && !fine_interval(manager)) {
        collectors->fine_interval = 0;
        collectors_end_fine(collectors, &manager->paths.node);
    }
    bool watches =
        collectors_limit_size(collectors, size_limit_room(&manager->size_limit) * BESIDE_SHARE,
                              attached_log_limit(manager)) ||
        manager->node.leads;

    return watches ? (int)fmin((double)manager->size_limit.interval / MILLISECONDS(1), 60000) : -1;
}

/* Waits until the supervisor requests a stage; false if it dies first. While the job runs, this
 * limits the logs, and takes over the node's collectors if their rank ends. */
static bool serve_until(struct collector_manager *manager, enum stage stage)
{
    struct node *node = &manager->node;

    while (manager->shared->asked < stage && !is_orphan(manager)) {
        int time = stage == STAGE_END ? limit_logs(manager) : -1;
        bool waits = stage == STAGE_END && !node->leads;
        bool must_retry = waits && node->socket < 0;

        if ((wait_for_event(manager, must_retry ? 200 : time, waits ? node->socket : -1) ||
             must_retry) &&
            manager->shared->asked < stage)
            try_to_lead(manager);
    }
    return manager->shared->asked >= stage;
}

static void attach(struct collector_manager *manager)
{
    struct plan *plan = manager->plan;

    if (!manager->shared->job || manager->shared->asked >= STAGE_END)
        return;
    child_setenv_number("TRUN_ROOM", isinf(attached_log_limit(manager))
                                         ? 0
                                         : (long long)attached_log_limit(manager));
    collectors_start_beside(&plan->collectors, &manager->paths.own, manager->shared->job,
                            plan->launch.rank > 0);
    for (int64_t deadline = clock_steady() + ATTACH_TIME; !collectors_attached(&plan->collectors) &&
                                                          clock_steady() < deadline &&
                                                          !is_orphan(manager);)
        wait_for_event(manager, 10, -1);
}

static void start(struct collector_manager *manager)
{
    description_start(&manager->paths, manager->shared);
    if (manager->plan->fine_start)
        manager->fine_until = clock_steady() + FINE_TIME;
}

static void end(struct collector_manager *manager)
{
    struct collectors *collectors = &manager->plan->collectors;
    /* When a rank fails, the launcher kills the others only once this recorder has exited. */
    bool is_urgent = manager->plan->launch.name && manager->shared->status != 0;
    int64_t deadline = clock_steady() + (is_urgent ? 0 : manager->plan->lead);

    description_end(&manager->paths, manager->plan, manager->shared);
    manager->shared->heartbeat++;
    collectors_close_stdin(collectors);
    while (clock_steady() < deadline && !is_orphan(manager))
        wait_with_heartbeat(manager, 20);
    collectors_stop(collectors, ~(1U << COLLECTOR_WHOLE), !is_urgent);
    node_leave(&manager->node);
    deadline = clock_steady() + FINAL_OUTPUT_TIME;
    while (collectors_close_stdin(collectors) && clock_steady() < deadline && !is_orphan(manager))
        wait_with_heartbeat(manager, 1000);
    collectors_stop(collectors, ~0U, false);
}

/* The last rank to leave a node compresses the node's logs. A later one appends gzip members. */
static void compress_run(struct collector_manager *manager)
{
    const struct plan *plan = manager->plan;
    struct shared_state *shared = manager->shared;
    AUTO_FREE char *growing = memory_format("SIMLOG|stderr|%s", plan->stamped ? plan->stamped : "");

    compress_logs(&manager->paths.own, shared->output_is_open ? growing : "", shared);
    if (plan->launch.name && node_is_empty(&manager->node) && node_try_to_lead(&manager->node))
        compress_logs(&manager->paths.node, "", shared);
}

static void close_run(struct collector_manager *manager)
{
    const struct plan *plan = manager->plan;
    struct shared_state *shared = manager->shared;
    bool has_post_command = plan->afterwards && !plan->launch.name;

    description_close(&manager->paths, plan, shared);
    snprintf(shared->display_path, sizeof shared->display_path, "%s",
             run_folder_locate(&manager->paths.job));
    setenv("TRUN_FOLDER", run_folder_locate(&manager->paths.own), true);
    setenv("TELEMETRY_CALLER", program_invocation_short_name, true);
    if (has_post_command && manager->free_space < LEAST_FREE_FOR_PLOTS)
        report("too little space was free for more than the logs");
    else if (has_post_command)
        manager->post_command =
            child_start(plan->afterwards, -1, STDERR_FILENO, STDERR_FILENO, NULL);
    while (manager->post_command > 0 && !is_orphan(manager))
        wait_with_heartbeat(manager, 1000);
    if (plan->compress && !is_orphan(manager))
        compress_run(manager);
}

[[noreturn]] static void run_manager(struct collector_manager *manager)
{
    static void (*const work[])(struct collector_manager *) = {
        [STAGE_OPEN] = open_run, [STAGE_READY] = try_to_lead, [STAGE_ATTACH] = attach,
        [STAGE_START] = start,   [STAGE_END] = end,           [STAGE_CLOSE] = close_run};

    for (enum stage stage = STAGE_OPEN; stage <= STAGE_CLOSE && serve_until(manager, stage);
         stage++) {
        work[stage](manager);
        manager->shared->reached = stage;
        manager->shared->heartbeat++;
        shared_state_wake_supervisor(manager->shared);
    }
    collectors_stop(&manager->plan->collectors, ~0U, false);
    _exit(EXIT_SUCCESS);
}

pid_t collector_manager_start(struct plan *plan, struct shared_state *shared, int messages)
{
    static struct collector_manager manager;
    pid_t pid = fork();

    if (pid != 0)
        return pid;
    child_detach("run-collectors", messages);
    manager = (struct collector_manager){.plan = plan,
                                         .shared = shared,
                                         .fine_until = plan->fine_start ? INT64_MAX : 0,
                                         .wakeup = child_open_wakeup()};
    /* Adopt the collectors' orphans, which the supervisor would take for the job's. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    run_manager(&manager);
}
