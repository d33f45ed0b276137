#include "collect/pace.h"

#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/report.h"
#include "series/facts.h"

/* Readers take a sudden long interval for a hole, so each one is kept for some samples. */
enum { FEWEST_SAMPLES = 4 };

#define LONGEST_WAIT (300 * NANOS)
#define INTERVAL_WHEN_FULL (3600 * NANOS)

/* NOLINTNEXTLINE(misc-no-recursion): a host's folder has those of its ranks. */
double pace_measure(int parent, const char *name, const char *prefix)
{
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *entries = folder < 0 ? NULL : fdopendir(folder);
    double size = 0;

    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        struct stat status;

        if (text_starts(text_of(entry->d_name), "rank."))
            size += pace_measure(folder, entry->d_name, prefix);
        else if (text_starts(text_of(entry->d_name), prefix) &&
                 fstatat(folder, entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode))
            size += (double)status.st_size;
    }
    if (entries)
        closedir(entries);
    return size;
}

double pace_room(const struct pace *pace)
{
    return fmin(pace->plan->max_size, pace->ceiling);
}

static void set_interval(struct pace *pace, int64_t interval)
{
    pace->interval = interval;
    pace->since = clock_steady();
}

void pace_catch_up(struct pace *pace)
{
    char *name = run_folder_file(pace->node, "RUNINFO");
    int file =
        pace->plan->launch.name ? openat(pace->node->descriptor, name, O_RDONLY | O_CLOEXEC) : -1;
    struct facts facts = {0};
    struct input input;

    if (!pace->interval)
        set_interval(pace, pace->plan->interval);
    if (file >= 0) {
        input_attach(&input, file, name);
        facts_read(&facts, &input);
        input_close(&input);
    }
    double slowed = facts_number(&facts, "slowed_interval_s");

    if (slowed * NANOS > (double)pace->interval)
        set_interval(pace, MILLISECONDS(llround(1000 * slowed)));
    facts_free(&facts);
    free(name);
}

/* The size at which the present interval has to go. */
static double threshold(const struct pace *pace)
{
    double doublings = log2((double)pace->interval / (double)pace->plan->interval);

    return pace_room(pace) * (1 - pow(2.0 / 3, doublings) / 2);
}

/* A look costs a call for each file of each rank, so there are few while the threshold is far. */
static void measure(struct pace *pace, int64_t now)
{
    double size = pace_measure(pace->node->descriptor, ".", "");
    double waited = pace->measured ? (double)(now - pace->measured) : 0;
    double to_threshold = waited * (threshold(pace) - size) / fmax(size - pace->size, 1);
    double wait = fmin(fmin(to_threshold / 4, 2 * waited), (double)LONGEST_WAIT);

    pace->due = now + llround(fmax(wait, (double)pace->interval));
    pace->measured = now;
    pace->size = size;
}

/* From a second on, it is whole seconds, which need no fine logs. */
static int64_t twice(int64_t interval)
{
    return 2 * interval < NANOS ? 2 * interval : (2 * interval + NANOS - 1) / NANOS * NANOS;
}

bool pace_slow_down(struct pace *pace)
{
    int64_t now = clock_steady();

    if (now < pace->due)
        return false;
    measure(pace, now);
    bool is_full = pace->size >= pace->ceiling && pace->interval < INTERVAL_WHEN_FULL;

    if (!is_full &&
        (pace->size < threshold(pace) || now - pace->since < FEWEST_SAMPLES * pace->interval))
        return false;
    if (pace->interval == pace->plan->interval)
        run_folder_add(pace->node, "RUNINFO", "slowed_at\t%lld\n",
                       (long long)(clock_real() / NANOS));
    set_interval(pace, is_full ? INTERVAL_WHEN_FULL : twice(pace->interval));
    double seconds = (double)pace->interval / NANOS;

    run_folder_add(pace->node, "RUNINFO", "slowed_interval_s\t%.10g\n", seconds);
    report("the logs in %s are at %.0f%% of %s: now a sample every %g s", pace->node->path,
           100 * pace->size / pace_room(pace),
           pace->ceiling < pace->plan->max_size ? "their share of the free space" : "--max-size",
           seconds);
    return true;
}
