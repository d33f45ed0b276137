#include "record/size_limit.h"

#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/message.h"
#include "series/facts.h"

/* Readers take a sudden long interval for a gap, so each interval lasts for some samples. */
constexpr int FEWEST_SAMPLES = 4;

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

double size_limit_room(const struct size_limit *limit)
{
    return fmin(limit->plan->max_size, limit->ceiling);
}

static void set_interval(struct size_limit *limit, int64_t interval)
{
    limit->interval = interval;
    limit->since = clock_steady();
}

void size_limit_load_interval(struct size_limit *limit)
{
    AUTO_FREE char *name = run_folder_file(limit->node, "RUNINFO");
    int file =
        limit->plan->launch.name ? openat(limit->node->descriptor, name, O_RDONLY | O_CLOEXEC) : -1;
    struct facts facts = {0};
    struct input input;

    if (!limit->interval)
        set_interval(limit, limit->plan->interval);
    if (file >= 0) {
        input_attach(&input, file, name);
        facts_read(&facts, &input);
        input_close(&input);
    }
    double slowed = facts_number(&facts, "slowed_interval_s");

    if (slowed * NANOS > (double)limit->interval)
        set_interval(limit, MILLISECONDS(llround(1000 * slowed)));
    facts_free(&facts);
}

/* The size of the logs at which the current interval is doubled. */
static double threshold(const struct size_limit *limit)
{
    double doublings = log2((double)limit->interval / (double)limit->plan->interval);

    return size_limit_room(limit) * (1 - pow(2.0 / 3, doublings) / 2);
}

/* Measuring takes an fstatat for each file of each rank, so it is rare far from the threshold. */
static void measure(struct size_limit *limit, int64_t now)
{
    double size = size_limit_measure(limit->node->descriptor, ".", "");
    double waited = limit->measured ? (double)(now - limit->measured) : 0;
    double to_threshold = waited * (threshold(limit) - size) / fmax(size - limit->size, 1);
    double wait = fmin(fmin(to_threshold / 4, 2 * waited), (double)LONGEST_WAIT);

    limit->due = now + llround(fmax(wait, (double)limit->interval));
    limit->measured = now;
    limit->size = size;
}

/* From one second on, intervals are rounded up to whole seconds, which need no fine collectors. */
static int64_t twice(int64_t interval)
{
    return 2 * interval < NANOS ? 2 * interval : (2 * interval + NANOS - 1) / NANOS * NANOS;
}

bool size_limit_slow_down(struct size_limit *limit)
{
    int64_t now = clock_steady();

    if (now < limit->due)
        return false;
    measure(limit, now);
    bool is_full = limit->size >= limit->ceiling && limit->interval < INTERVAL_WHEN_FULL;

    if (!is_full &&
        (limit->size < threshold(limit) || now - limit->since < FEWEST_SAMPLES * limit->interval))
        return false;
    if (limit->interval == limit->plan->interval)
        run_folder_add(limit->node, "RUNINFO", "slowed_at\t%lld\n",
                       (long long)(clock_real() / NANOS));
    set_interval(limit, is_full ? INTERVAL_WHEN_FULL : twice(limit->interval));
    double seconds = (double)limit->interval / NANOS;

    run_folder_add(limit->node, "RUNINFO", "slowed_interval_s\t%.10g\n", seconds);
    report("the logs in %s are at %.0f%% of %s: now a sample every %g s", limit->node->path,
           100 * limit->size / size_limit_room(limit),
           limit->ceiling < limit->plan->max_size ? "their share of the free space" : "--max-size",
           seconds);
    return true;
}
