#include "record/size_limit.h"

#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/message.h"
#include "series/facts.h"

/* Readers take a sudden long interval for a hole, so each one is kept for some samples. */
enum { FEWEST_SAMPLES = 4 };

#define LONGEST_WAIT (300 * NANOS)
#define INTERVAL_WHEN_FULL (3600 * NANOS)

/* NOLINTNEXTLINE(misc-no-recursion): a host's folder has those of its ranks. */
double size_limit_measure(int parent, const char *name, const char *prefix)
{
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *entries = folder < 0 ? NULL : fdopendir(folder);
    double size = 0;

    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        struct stat status;

        if (text_starts(text_of(entry->d_name), "rank."))
            size += size_limit_measure(folder, entry->d_name, prefix);
        else if (text_starts(text_of(entry->d_name), prefix) &&
                 fstatat(folder, entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode))
            size += (double)status.st_size;
    }
    if (entries)
        closedir(entries);
    return size;
}

double size_limit_room(const struct size_limit *size_limit)
{
    return fmin(size_limit->plan->max_size, size_limit->ceiling);
}

static void set_interval(struct size_limit *size_limit, int64_t interval)
{
    size_limit->interval = interval;
    size_limit->since = clock_steady();
}

void size_limit_catch_up(struct size_limit *size_limit)
{
    char *name = run_folder_file(size_limit->node, "RUNINFO");
    int file = size_limit->plan->launch.name
                   ? openat(size_limit->node->descriptor, name, O_RDONLY | O_CLOEXEC)
                   : -1;
    struct facts facts = {0};
    struct input input;

    if (!size_limit->interval)
        set_interval(size_limit, size_limit->plan->interval);
    if (file >= 0) {
        input_attach(&input, file, name);
        facts_read(&facts, &input);
        input_close(&input);
    }
    double slowed = facts_number(&facts, "slowed_interval_s");

    if (slowed * NANOS > (double)size_limit->interval)
        set_interval(size_limit, MILLISECONDS(llround(1000 * slowed)));
    facts_free(&facts);
    free(name);
}

/* The size at which the present interval has to go. */
static double threshold(const struct size_limit *size_limit)
{
    double doublings = log2((double)size_limit->interval / (double)size_limit->plan->interval);

    return size_limit_room(size_limit) * (1 - pow(2.0 / 3, doublings) / 2);
}

/* A look costs a call for each file of each rank, so there are few while the threshold is far. */
static void measure(struct size_limit *size_limit, int64_t now)
{
    double size = size_limit_measure(size_limit->node->descriptor, ".", "");
    double waited = size_limit->measured ? (double)(now - size_limit->measured) : 0;
    double to_threshold =
        waited * (threshold(size_limit) - size) / fmax(size - size_limit->size, 1);
    double wait = fmin(fmin(to_threshold / 4, 2 * waited), (double)LONGEST_WAIT);

    size_limit->due = now + llround(fmax(wait, (double)size_limit->interval));
    size_limit->measured = now;
    size_limit->size = size;
}

/* From a second on, it is whole seconds, which need no fine logs. */
static int64_t twice(int64_t interval)
{
    return 2 * interval < NANOS ? 2 * interval : (2 * interval + NANOS - 1) / NANOS * NANOS;
}

bool size_limit_slow_down(struct size_limit *size_limit)
{
    int64_t now = clock_steady();

    if (now < size_limit->due)
        return false;
    measure(size_limit, now);
    bool is_full =
        size_limit->size >= size_limit->ceiling && size_limit->interval < INTERVAL_WHEN_FULL;

    if (!is_full && (size_limit->size < threshold(size_limit) ||
                     now - size_limit->since < FEWEST_SAMPLES * size_limit->interval))
        return false;
    if (size_limit->interval == size_limit->plan->interval)
        run_folder_add(size_limit->node, "RUNINFO", "slowed_at\t%lld\n",
                       (long long)(clock_real() / NANOS));
    set_interval(size_limit, is_full ? INTERVAL_WHEN_FULL : twice(size_limit->interval));
    double seconds = (double)size_limit->interval / NANOS;

    run_folder_add(size_limit->node, "RUNINFO", "slowed_interval_s\t%.10g\n", seconds);
    report("the logs in %s are at %.0f%% of %s: now a sample every %g s", size_limit->node->path,
           100 * size_limit->size / size_limit_room(size_limit),
           size_limit->ceiling < size_limit->plan->max_size ? "their share of the free space"
                                                            : "--max-size",
           seconds);
    return true;
}
