#include "record/collectors.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/output.h"
#include "base/syscalls.h"
#include "process/tree.h"
#include "record/child.h"

/* A collector counts as attached once it has slept for this long. */
#define SETTLING_TIME MILLISECONDS(30)
/* A COLLECTOR_ONCE may run this long, however short the job. */
#define ONCE_TIME NANOS
/* The longest wait for a last sample, in all and while the collector sleeps. */
#define LAST_SAMPLE_TIME MILLISECONDS(1500)
#define ASLEEP_TIME MILLISECONDS(100)
/* The kernel counts CPU time in ticks of 10 ms. */
#define SHORTEST_SAMPLE MILLISECONDS(50)

static off_t size_of(const struct collector *collector)
{
    struct stat status;

    return fstat(collector->log, &status) == 0 ? status.st_size : 0;
}

/* The collector before this one may have been killed in the middle of a line. */
static void end_last_line(const struct collector *collector)
{
    char last;

    if (pread(collector->log, &last, 1, size_of(collector) - 1) == 1 && last != '\n')
        output_write(collector->log, text_of("\n"));
}

static void export_interval(int64_t interval)
{
    AUTO_FREE char *seconds = memory_format("%g", (double)interval / NANOS);

    setenv("TRUN_INTERVAL", seconds, true);
    child_setenv_number("TRUN_MILLISECONDS", interval / MILLISECONDS(1));
    child_setenv_number("TRUN_SECONDS", (interval + NANOS - 1) / NANOS);
}

static void close_descriptors(struct collector *collector)
{
    close_if_open(&collector->errors);
    close_if_open(&collector->log);
    close_if_open(&collector->input);
    close_if_open(&collector->lifeline);
}

static void start(struct collector *collector, struct run_folder *folder, int64_t interval)
{
    int input[2] = {-1, -1};

    if ((collector->log = run_folder_open(folder, collector->kind)) < 0)
        return;
    end_last_line(collector);
    setenv("TRUN_FOLDER", run_folder_locate(folder), true);
    export_interval(interval);
    collector->folder = folder;
    collector->origin = size_of(collector);
    collector->started = collector->busy = clock_steady();
    collector->lifeline = -1;
    collector->errors = memfd_create("errors", MFD_CLOEXEC);
    collector->pid = collector->errors < 0 ||
                             (collector->role == COLLECTOR_WHOLE && pipe2(input, O_CLOEXEC) != 0)
                         ? -1
                         : child_start(collector->command, input[0], collector->log,
                                       collector->errors, &collector->lifeline);
    collector->input = input[1];
    if (collector->pid < 0) {
        report("no %s log: %s", collector->kind, strerror(errno));
        collector->pid = 0;
        close_descriptors(collector);
    }
    close_if_open(&input[0]);
}

void collectors_start_node(struct collectors *collectors, struct run_folder *folder, bool first)
{
    FOR_EACH (each, collectors->all, collectors->count) {
        bool is_wanted = !each->is_cut && (first || run_folder_has(folder, each->kind));

        if (each->role == COLLECTOR_STEADY ? is_wanted : first && each->role == COLLECTOR_ONCE)
            start(each, folder, collectors->interval);
        else if (each->role == COLLECTOR_FINE && is_wanted && collectors->fine_interval)
            start(each, folder, collectors->fine_interval);
    }
}

void collectors_end_fine(struct collectors *collectors, struct run_folder *folder)
{
    collectors_stop(collectors, 1 << COLLECTOR_FINE, false);
    FOR_EACH (each, collectors->all, collectors->count)
        if (each->role == COLLECTOR_FINE && run_folder_has(folder, each->kind))
            run_folder_note_cut(folder, each->kind);
}

void collectors_start_helpers(struct collectors *collectors, struct run_folder *folder)
{
    FOR_EACH (each, collectors->all, collectors->count) {
        if (each->role == COLLECTOR_HELPER && !each->started) {
            each->quiet = true;
            start(each, folder, collectors->interval);
        }
    }
}

void collectors_start_beside(struct collectors *collectors, struct run_folder *folder, pid_t job,
                             bool quiet)
{
    child_setenv_number("TRUN_JOB", job);
    FOR_EACH (each, collectors->all, collectors->count) {
        if (each->role >= COLLECTOR_BESIDE) {
            each->quiet = quiet;
            start(each, folder, collectors->interval);
        }
    }
    unsetenv("TRUN_JOB");
}

/* The first line may be only a banner or a header. */
static bool has_second_line(const struct collector *collector)
{
    char head[4096];
    ssize_t size = pread(collector->log, head, sizeof head, collector->origin);

    return size > 1 && memchr(head, '\n', (size_t)size - 1);
}

/* Whether a process or one of its descendants is in state R or D. */
static bool is_busy(pid_t pid)
{
    struct tree tree;
    bool busy = false;

    if (!tree_open(&tree, NULL))
        return false;
    tree_add(&tree, pid);
    tree_sample(&tree);
    for (const struct member *member = tree.members; member; member = member->next)
        busy |= member->process.state == 'R' || member->process.state == 'D';
    tree_close(&tree);
    return busy;
}

/* perf writes nothing until its first interval is over, but it sleeps once it has attached. */
bool collectors_attached(struct collectors *collectors)
{
    bool attached = true;

    FOR_EACH (each, collectors->all, collectors->count) {
        if (each->role < COLLECTOR_BESIDE || !each->pid || has_second_line(each))
            continue;
        if (is_busy(each->pid))
            each->busy = clock_steady();
        attached &= clock_steady() - each->busy >= SETTLING_TIME;
    }
    return attached;
}

/* Kills the collector's process group, and removes its log if that is empty. Reports the first line
 * of its stderr, except for a COLLECTOR_ONCE, or else `problem`. */
static void end_collector(struct collector *collector, const char *problem)
{
    char message[400] = "";
    bool empty = size_of(collector) == 0;

    kill(-collector->pid, SIGKILL);
    collector->pid = 0;
    if (collector->role != COLLECTOR_ONCE &&
        pread(collector->errors, message, sizeof message - 1, 0) > 0) {
        /* perf puts "Error:" on a line of its own. */
        char *newline = strchr(message, '\n');

        if (newline && newline > message && newline[-1] == ':' && newline[1])
            *newline = ' ';
        message[strcspn(message, "\n")] = 0;
        problem = message;
    }
    if (problem && !collector->quiet)
        report(empty ? "no %s log: %s" : "the collector of %s: %s", collector->kind, problem);
    close_descriptors(collector);
    if (empty) {
        AUTO_FREE char *name = run_folder_file(collector->folder, collector->kind);

        unlinkat(collector->folder->descriptor, name, 0);
    }
}

void collectors_reap(struct collectors *collectors, pid_t pid, int status)
{
    FOR_EACH (each, collectors->all, collectors->count) {
        if (each->pid != pid)
            continue;
        /* perf stat answers SIGALRM with a last sample, and then dies of that signal. */
        bool expected =
            each->role == COLLECTOR_ONCE ||
            (each->role >= COLLECTOR_BESIDE && (status == 0 || WTERMSIG(status) == SIGALRM));
        AUTO_FREE char *end = expected ? NULL : child_describe_end(status);

        if (each->role == COLLECTOR_FINE)
            run_folder_note_cut(each->folder, each->kind);
        end_collector(each, end);
    }
}

bool collectors_limit_size(struct collectors *collectors, double node_room, double rank_room)
{
    bool any = false;

    FOR_EACH (each, collectors->all, collectors->count) {
        bool keeps_its_rate = each->role == COLLECTOR_STEADY &&
                              !strstr(each->command, "TRUN_INTERVAL") &&
                              !strstr(each->command, "SECONDS");

        if ((each->role != COLLECTOR_BESIDE && !keeps_its_rate) || !each->pid)
            continue;
        if ((each->is_cut = (double)size_of(each) > (keeps_its_rate ? node_room : rank_room))) {
            run_folder_note_cut(each->folder, each->kind);
            end_collector(each, "it ends here, as its log has its share of --max-size");
        }
        any |= each->pid > 0;
    }
    return any;
}

bool collectors_close_stdin(struct collectors *collectors)
{
    bool any = false;

    FOR_EACH (each, collectors->all, collectors->count) {
        if (each->role != COLLECTOR_WHOLE || !each->pid)
            continue;
        close_if_open(&each->input);
        any = true;
    }
    return any;
}

/* Called repeatedly: asks for a last sample by SIGALRM if `graceful`, and returns true once the
 * collector is between samples and may be killed. */
static bool has_last_sample(struct collector *collector, bool graceful)
{
    int64_t now = clock_steady();
    off_t before = collector->size;

    collector->size = size_of(collector);
    if (collector->size > before) {
        collector->answered = collector->asked;
        return false;
    }
    if (!graceful || (collector->answered && !is_busy(collector->pid)))
        return true;
    /* A collector with a SIGALRM handler can be asked even if it has written nothing yet. */
    bool can_be_asked = child_catches(collector->pid, SIGALRM);

    if (!collector->asked && (can_be_asked || collector->size > collector->origin)) {
        if (!can_be_asked)
            return true;
        if (now - collector->started >= SHORTEST_SAMPLE)
            collector->asked = kill(collector->pid, SIGALRM) == 0;
        collector->busy = now;
    } else if (is_busy(collector->pid)) {
        collector->busy = now;
    }
    return now - collector->busy >= ASLEEP_TIME;
}

static void end_if_done(struct collector *collector, bool graceful, bool late)
{
    if (collector->role == COLLECTOR_ONCE) {
        if (!graceful || clock_steady() - collector->started >= ONCE_TIME)
            end_collector(collector,
                          graceful && !size_of(collector) ? "its command has not ended" : NULL);
    } else if (collector->role == COLLECTOR_WHOLE || collector->role == COLLECTOR_HELPER) {
        end_collector(collector, "its command has not ended");
    } else if (has_last_sample(collector, graceful) || late) {
        end_collector(collector, graceful && !collector->size
                                     ? "its collector gave no answer before the run ended"
                                     : NULL);
    }
}

static bool is_among(const struct collector *collector, unsigned roles)
{
    return collector->pid && roles >> collector->role & 1;
}

void collectors_stop(struct collectors *collectors, unsigned roles, bool graceful)
{
    bool waiting = false;

    FOR_EACH (each, collectors->all, collectors->count) {
        if (!is_among(each, roles))
            continue;
        each->size = size_of(each);
        each->asked = each->answered = false;
        each->busy = clock_steady();
        waiting = true;
    }
    for (int64_t deadline = clock_steady() + LAST_SAMPLE_TIME; waiting;) {
        bool late = clock_steady() >= deadline;

        clock_sleep(MILLISECONDS(2));
        waiting = false;
        FOR_EACH (each, collectors->all, collectors->count) {
            int status;

            if (!is_among(each, roles))
                continue;
            if (waitpid(each->pid, &status, WNOHANG) > 0)
                collectors_reap(collectors, each->pid, status);
            else
                end_if_done(each, graceful, late);
            waiting |= each->pid > 0;
        }
    }
}
