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
#include "base/report.h"
#include "collect/child.h"

void collectors_start(struct collectors *collectors, struct run_folder *folder)
{
    collectors->folder = folder;
    for (struct collector *each = collectors->all; each < collectors->all + collectors->count;
         each++) {
        if ((each->log = run_folder_open(folder, each->kind)) < 0)
            continue;
        each->errors = memfd_create("errors", MFD_CLOEXEC);
        each->pid = each->errors < 0 ? -1 : child_start(each->command, each->log, each->errors);
        if (each->pid < 0) {
            report("no %s log: %s", each->kind, strerror(errno));
            each->pid = 0;
        }
    }
}

/* The first line may be only a banner or a header. */
static bool has_second_line(const struct collector *collector)
{
    char head[4096];
    ssize_t size = pread(collector->log, head, sizeof head, 0);

    return size > 1 && memchr(head, '\n', (size_t)size - 1);
}

bool collectors_ready(struct collectors *collectors)
{
    for (size_t i = 0; i < collectors->count; i++)
        if (collectors->all[i].pid && !has_second_line(&collectors->all[i]))
            return false;
    return true;
}

static off_t size_of(const struct collector *collector)
{
    struct stat status;

    return fstat(collector->log, &status) == 0 ? status.st_size : 0;
}

/* Reports the first thing that the collector said on stderr, or failing that `trouble`. */
static void retire(struct collectors *collectors, struct collector *collector, const char *trouble)
{
    char said[400] = "";
    bool empty = size_of(collector) == 0;

    kill(-collector->pid, SIGKILL);
    collector->pid = 0;
    if (pread(collector->errors, said, sizeof said - 1, 0) > 0) {
        said[strcspn(said, "\n")] = 0;
        trouble = said;
    }
    if (trouble)
        report(empty ? "no %s log: %s" : "the collector of %s: %s", collector->kind, trouble);
    if (empty) {
        char *path = run_folder_file(collectors->folder, collector->kind);

        unlink(path);
        free(path);
    }
}

void collectors_reap(struct collectors *collectors, pid_t pid, int status)
{
    for (size_t i = 0; i < collectors->count; i++) {
        if (collectors->all[i].pid == pid) {
            char *end = child_describe_end(status);

            retire(collectors, &collectors->all[i], end);
            free(end);
        }
    }
}

/* A collector that has just written and is quiet again is between two samples. */
static bool is_between_samples(struct collector *collector)
{
    off_t before = collector->size;

    collector->size = size_of(collector);
    collector->grew |= collector->size > before;
    return collector->grew && collector->size == before;
}

void collectors_stop(struct collectors *collectors, int64_t patience)
{
    struct collector *end = collectors->all + collectors->count;
    int64_t deadline = clock_steady() + patience;

    for (struct collector *each = collectors->all; each < end; each++)
        each->size = size_of(each);
    for (bool waiting = true; waiting;) {
        bool late = clock_steady() >= deadline;

        clock_sleep(MILLISECONDS(25));
        waiting = false;
        for (struct collector *each = collectors->all; each < end; each++) {
            int status;

            if (each->pid && waitpid(each->pid, &status, WNOHANG) > 0)
                collectors_reap(collectors, each->pid, status);
            else if (each->pid && (is_between_samples(each) || late || !each->size))
                retire(collectors, each,
                       each->grew || (!patience && each->size) ? NULL
                       : each->size ? "its collector hangs, or the disk is full"
                                    : "its collector gave no sample");
            waiting |= each->pid > 0;
        }
    }
}
