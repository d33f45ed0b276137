#include "collect/collectors.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/report.h"
#include "collect/child.h"
#include "process/tree.h"

/* How long a collector must sleep for its start to count as over. */
#define SETTLING_TIME MILLISECONDS(30)
/* One that runs once has so long, however short the job. */
#define ONCE_TIME NANOS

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

static void start(struct collector *collector, struct run_folder *folder, long interval)
{
    int input[2] = {-1, -1};

    if ((collector->log = run_folder_open(folder, collector->kind)) < 0)
        return;
    end_last_line(collector);
    setenv("TRUN_FOLDER", folder->path, true);
    child_export("TRUN_INTERVAL", interval);
    collector->folder = folder;
    collector->interval = interval;
    collector->origin = size_of(collector);
    collector->started = collector->busy = clock_steady();
    collector->errors = memfd_create("errors", MFD_CLOEXEC);
    collector->pid =
        collector->errors < 0 ||
                (collector->role == COLLECTOR_WHOLE && !child_channel(input, false))
            ? -1
            : child_start(collector->command, input[0], collector->log, collector->errors);
    if (collector->pid < 0) {
        report("no %s log: %s", collector->kind, strerror(errno));
        collector->pid = 0;
    }
    if ((collector->input = input[1]) >= 0)
        close(input[0]);
}

void collectors_start_node(struct collectors *collectors, struct run_folder *folder, bool first)
{
    for (struct collector *each = collectors->all; each < collectors->all + collectors->count;
         each++) {
        if (each->role == COLLECTOR_STEADY ? first || run_folder_has(folder, each->kind)
                                           : first && each->role == COLLECTOR_ONCE)
            start(each, folder, collectors->interval);
    }
}

void collectors_start_beside(struct collectors *collectors, struct run_folder *folder, pid_t job,
                             bool quiet)
{
    child_export("TRUN_JOB", job);
    for (struct collector *each = collectors->all; each < collectors->all + collectors->count;
         each++) {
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

static bool is_starting(const struct collector *collector, enum collector_role role)
{
    return collector->role == role && collector->pid && !has_second_line(collector);
}

bool collectors_ready(struct collectors *collectors)
{
    for (size_t i = 0; i < collectors->count; i++)
        if (is_starting(&collectors->all[i], COLLECTOR_STEADY))
            return false;
    return true;
}

/* Whether a process or a descendant runs, wants to, or waits for the kernel or a disk. */
static bool is_busy(pid_t pid)
{
    struct tree tree;
    bool busy = false;

    if (!tree_open(&tree, NULL, false))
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

    for (struct collector *each = collectors->all; each < collectors->all + collectors->count;
         each++) {
        if (!is_starting(each, COLLECTOR_BESIDE) && !is_starting(each, COLLECTOR_WHOLE))
            continue;
        if (is_busy(each->pid))
            each->busy = clock_steady();
        attached &= clock_steady() - each->busy >= SETTLING_TIME;
    }
    return attached;
}

/* Reports the first thing that the collector said on stderr, or failing that `trouble`. One that
 * runs once may say what it likes. */
static void retire(struct collector *collector, const char *trouble)
{
    char said[400] = "";
    bool empty = size_of(collector) == 0;

    kill(-collector->pid, SIGKILL);
    collector->pid = 0;
    if (collector->role != COLLECTOR_ONCE &&
        pread(collector->errors, said, sizeof said - 1, 0) > 0) {
        /* perf puts "Error:" on a line of its own. */
        char *newline = strchr(said, '\n');

        if (newline && newline > said && newline[-1] == ':' && newline[1])
            *newline = ' ';
        said[strcspn(said, "\n")] = 0;
        trouble = said;
    }
    if (trouble && !collector->quiet)
        report(empty ? "no %s log: %s" : "the collector of %s: %s", collector->kind, trouble);
    close(collector->errors);
    close(collector->log);
    if (empty) {
        char *path = run_folder_file(collector->folder, collector->kind);

        unlink(path);
        free(path);
    }
}

void collectors_reap(struct collectors *collectors, pid_t pid, int status)
{
    for (size_t i = 0; i < collectors->count; i++) {
        if (collectors->all[i].pid == pid) {
            enum collector_role role = collectors->all[i].role;
            /* perf stat answers SIGALRM with a last sample, and then ends by it. */
            bool expected =
                role == COLLECTOR_ONCE ||
                (role >= COLLECTOR_BESIDE && (status == 0 || WTERMSIG(status) == SIGALRM));
            char *end = expected ? NULL : child_describe_end(status);

            retire(&collectors->all[i], end);
            free(end);
        }
    }
}

bool collectors_bound(struct collectors *collectors, double room)
{
    bool any = false;

    for (struct collector *each = collectors->all; each < collectors->all + collectors->count;
         each++) {
        if (each->role != COLLECTOR_BESIDE || !each->pid)
            continue;
        if ((double)size_of(each) > room) {
            run_folder_note_cut(each->folder, each->kind);
            retire(each, "it ends here, as its log has its share of --max-size");
        }
        any |= each->pid > 0;
    }
    return any;
}

bool collectors_conclude(struct collectors *collectors)
{
    bool any = false;

    for (struct collector *each = collectors->all; each < collectors->all + collectors->count;
         each++) {
        if (each->role != COLLECTOR_WHOLE || !each->pid)
            continue;
        if (each->input >= 0)
            close(each->input);
        each->input = -1;
        any = true;
    }
    return any;
}

/* One whose next sample is far off is asked for it, if it can be. mpstat takes a sample in its
 * first second for none. */
static void ask_for_sample(struct collector *collector)
{
    int64_t age = clock_steady() - collector->started;

    if (age < NANOS)
        clock_sleep(NANOS - age);
    if (child_catches(collector->pid, SIGALRM))
        kill(collector->pid, SIGALRM);
    else
        collector->grew = true;
}

/* A collector that has just written and is quiet again is between two samples. */
static bool is_between_samples(struct collector *collector)
{
    off_t before = collector->size;

    collector->size = size_of(collector);
    collector->grew |= collector->size > before;
    return collector->grew && collector->size == before;
}

static void retire_if_done(struct collector *collector, bool patient, bool late)
{
    if (collector->role == COLLECTOR_ONCE) {
        if (!patient || clock_steady() - collector->started >= ONCE_TIME)
            retire(collector, patient && !size_of(collector) ? "its command has not ended" : NULL);
        return;
    }
    if (collector->role == COLLECTOR_WHOLE) {
        retire(collector, "its command has not ended");
        return;
    }
    /* One beside a short job has its first sample still to write. */
    if (is_between_samples(collector) || late ||
        (!collector->size && collector->role == COLLECTOR_STEADY))
        retire(collector, collector->grew || (collector->size &&
                                              (!patient || collector->size == collector->origin))
                              ? NULL
                          : collector->size ? "its collector hangs, or the disk is full"
                                            : "its collector gave no sample");
}

static bool is_among(const struct collector *collector, unsigned roles)
{
    return collector->pid && roles >> collector->role & 1;
}

void collectors_stop(struct collectors *collectors, unsigned roles, int64_t patience)
{
    struct collector *end = collectors->all + collectors->count;
    bool waiting = false;

    for (struct collector *each = collectors->all; each < end; each++) {
        if (!is_among(each, roles))
            continue;
        each->size = size_of(each);
        each->grew = false;
        waiting = true;
        if (patience && each->interval > 1 && each->role != COLLECTOR_ONCE)
            ask_for_sample(each);
    }
    for (int64_t deadline = clock_steady() + patience; waiting;) {
        bool late = clock_steady() >= deadline;

        clock_sleep(MILLISECONDS(25));
        waiting = false;
        for (struct collector *each = collectors->all; each < end; each++) {
            int status;

            if (!is_among(each, roles))
                continue;
            if (waitpid(each->pid, &status, WNOHANG) > 0)
                collectors_reap(collectors, each->pid, status);
            else
                retire_if_done(each, patience > 0, late);
            waiting |= each->pid > 0;
        }
    }
}
