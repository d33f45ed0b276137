#include "collect/pace.h"

#include <dirent.h>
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

/* NOLINTNEXTLINE(misc-no-recursion): a host's folder has those of its ranks. */
double pace_measure(const char *folder, const char *prefix)
{
    DIR *entries = opendir(folder);
    double size = 0;

    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        struct text name = text_of(entry->d_name);
        char *path = memory_format("%s/%s", folder, name.at);
        struct stat status;

        if (text_starts(name, "rank."))
            size += pace_measure(path, prefix);
        else if (text_starts(name, prefix) && !text_starts(name, "SIMLOG_") &&
                 stat(path, &status) == 0 && S_ISREG(status.st_mode))
            size += (double)status.st_size;
        free(path);
    }
    if (entries)
        closedir(entries);
    return size;
}

static void set_interval(struct pace *pace, long interval)
{
    pace->interval = interval;
    pace->since = clock_steady();
}

void pace_catch_up(struct pace *pace)
{
    char *path = run_folder_file(pace->node, "RUNINFO");
    struct facts facts = {0};
    struct input input;

    if (!pace->interval)
        set_interval(pace, pace->plan->interval);
    if (pace->plan->launch.name && run_folder_has(pace->node, "RUNINFO") &&
        input_open(&input, path)) {
        facts_read(&facts, &input);
        input_close(&input);
    }
    if (facts_number(&facts, "slowed_interval_s") > (double)pace->interval)
        set_interval(pace, lround(facts_number(&facts, "slowed_interval_s")));
    facts_free(&facts);
    free(path);
}

/* The size at which the present interval has to go. */
static double threshold(const struct pace *pace)
{
    double doublings = log2((double)pace->interval / (double)pace->plan->interval);

    return pace->plan->max_size * (1 - pow(2.0 / 3, doublings) / 2);
}

/* A look costs a call for each file of each rank, so there are few while the threshold is far. */
static void measure(struct pace *pace, int64_t now)
{
    double size = pace_measure(pace->node->path, "");
    double waited = pace->measured ? (double)(now - pace->measured) : 0;
    double to_threshold = waited * (threshold(pace) - size) / fmax(size - pace->size, 1);
    double wait = fmin(fmin(to_threshold / 4, 2 * waited), (double)LONGEST_WAIT);

    pace->due = now + llround(fmax(wait, (double)(pace->interval * NANOS)));
    pace->measured = now;
    pace->size = size;
}

bool pace_slow_down(struct pace *pace)
{
    int64_t now = clock_steady();

    if (now < pace->due)
        return false;
    measure(pace, now);
    if (pace->size < threshold(pace) || now - pace->since < FEWEST_SAMPLES * pace->interval * NANOS)
        return false;
    if (pace->interval == pace->plan->interval)
        run_folder_add(pace->node, "RUNINFO", "slowed_at\t%lld\n",
                       (long long)(clock_real() / NANOS));
    set_interval(pace, 2 * pace->interval);
    run_folder_add(pace->node, "RUNINFO", "slowed_interval_s\t%ld\n", pace->interval);
    report("the logs in %s are at %.0f%% of --max-size: now a sample every %ld s", pace->node->path,
           100 * pace->size / pace->plan->max_size, pace->interval);
    return true;
}
