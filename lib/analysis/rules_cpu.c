#include "analysis/rules.h"

/* Seconds. mpstat's stamps are cut to whole ones, so for a moment two logs can disagree. */
enum { SHORTEST = 2 };

static double gpu_util(const struct run *run, size_t bin)
{
    double most = NAN;

    for (size_t i = 0; i < run->gpu_count; i++)
        if (run->gpus[i].is_used)
            most = fmax(most, track_mean(&run->gpus[i].tracks[GPU_UTIL_PCT], bin));
    return most;
}

double rules_one_core(const struct run *run, size_t bin, const void *subject)
{
    double cores = track_mean(run_cores(run), bin);
    double busiest = run->tree_count ? track_peak(&run->tracks[TRACK_BUSIEST_PROCESS], bin)
                                     : track_mean(&run->tracks[TRACK_BUSIEST_CORE], bin);
    /* The machine's own load has its background, which grows with its size. */
    double most = run->tree_count ? 1.15 : 1.25 + 0.03 * run->cores;

    (void)subject;
    return busiest >= 0.85 && cores >= 0.85 && cores <= most;
}

static double outside_cores(const struct run *run, size_t bin)
{
    return track_mean(&run->tracks[TRACK_BUSY_CORES], bin) -
           track_mean(&run->tracks[TRACK_JOB_CORES], bin) +
           track_mean(&run->tracks[TRACK_STOLEN_CORES], bin);
}

/* Others' load is harmless while there are cores to spare. */
static double is_crowded(const struct run *run, size_t bin, const void *subject)
{
    double job = track_mean(&run->tracks[TRACK_JOB_CORES], bin), outside = outside_cores(run, bin);

    (void)subject;
    return job >= 0.2 && outside >= fmax(0.3, 0.15 * run->listed_cores) &&
           job + outside >= 0.9 * run->listed_cores;
}

/* A core that drives a busy GPU is no bottleneck, and an idle GPU has a finding of its own. */
static double is_serial(const struct run *run, size_t bin, const void *was_crowded)
{
    double util = gpu_util(run, bin);
    bool crowded = *(const bool *)was_crowded && is_crowded(run, bin, NULL) > 0;

    return (isnan(util) || (util >= 5 && util < 60)) && !crowded ? rules_one_core(run, bin, NULL)
                                                                 : 0;
}

static bool check_one_core(struct findings *findings, const struct run *run, bool crowded)
{
    struct episode episode = episode_find(run, is_serial, &crowded, SHORTEST);
    bool found = run->cores >= 2 && rules_matter(run, episode.seconds);

    if (found)
        findings_add(
            findings, run, &episode,
            (struct finding){
                .rule = "one-core",
                .lost = episode.seconds * (1 - 1 / run->cores),
                .advice =
                    "Make that part parallel, or check the number of threads, such as OMP_NUM_THREADS."},
            "%s one of %s cores, and saturated it, %s",
            run->tree_count ? "The job used only" : "The machine used only",
            humanize_number(run->cores).text, episode.words);
    episode_free(&episode);
    return found && episode.seconds > 0.8 * run_seconds(run);
}

static void check_unused(struct findings *findings, const struct run *run)
{
    double needed = run_needed_cores(run, run_cores(run));
    double mean = extent_mean(run_extent(run, run_cores(run)));

    if (run_was_granted_cores(run) && needed <= run->cores / 2 && mean >= 0 &&
        rules_matter(run, run_seconds(run)))
        findings_add(
            findings, run, NULL,
            (struct finding){
                .rule = "cores-unused",
                .lost = run->used_gpu_count ? NAN : run_seconds(run) * (1 - needed / run->cores),
                .advice = "Ask for fewer cores, or start more threads or processes."},
            "The job was granted %s cores. It used %s on average, and no more than %.0f for 95%% of the time",
            humanize_number(run->cores).text, humanize_number(mean).text, needed);
}

static bool check_shared(struct findings *findings, const struct run *run)
{
    struct episode episode = episode_find(run, is_crowded, NULL, SHORTEST);
    double job = episode_mean(&episode, run, &run->tracks[TRACK_JOB_CORES]);
    double others = fmax(episode_mean(&episode, run, &run->tracks[TRACK_BUSY_CORES]) - job, 0);
    double stolen = episode_mean(&episode, run, &run->tracks[TRACK_STOLEN_CORES]);
    bool found = rules_matter(run, episode.seconds);

    if (found)
        findings_add(
            findings, run, &episode,
            (struct finding){
                .rule = "cpu-shared",
                .lost = episode.seconds * (1 - job / (job + others + stolen)),
                .advice =
                    "The job may have had to wait for them. Use cores of your own for timings."},
            "%s took %s of the job's %s core%s %s, and left none free",
            stolen > others ? "Other virtual machines" : "Processes outside the job",
            humanize_number(others + stolen).text, humanize_number(run->listed_cores).text,
            run->listed_cores > 1 ? "s" : "", episode.words);
    episode_free(&episode);
    return found;
}

/* The kernel books I/O wait to idle CPUs, whoever waits; so the job must have used a disk then. */
double rules_waits_for_disk(const struct run *run, size_t bin, const void *subject)
{
    double waiting = track_mean(&run->tracks[TRACK_WAITING_CORES], bin);

    (void)subject;
    return waiting >= 0.25 && waiting >= track_mean(run_cores(run), bin) / 2 &&
           !(track_mean(&run->tracks[TRACK_JOB_DISK_MIB_PER_S], bin) < 0.05);
}

static void check_io_wait(struct findings *findings, const struct run *run)
{
    struct episode episode = episode_find(run, rules_waits_for_disk, NULL, 0);
    double waiting = episode_mean(&episode, run, &run->tracks[TRACK_WAITING_CORES]);
    double working = episode_mean(&episode, run, run_cores(run));

    if (rules_matter(run, episode.seconds))
        findings_add(
            findings, run, &episode,
            (struct finding){
                .rule = "io-wait",
                .lost = episode.seconds * waiting / (waiting + working),
                .advice =
                    "Read and write in larger pieces, sync less often, or use a faster disk."},
            "CPUs waited for a disk %s: %s cores waiting, %s working", episode.words,
            humanize_number(waiting).text, humanize_number(working).text);
    episode_free(&episode);
}

void rules_for_cpus(struct findings *findings, const struct run *run)
{
    bool crowded = check_shared(findings, run), serial = check_one_core(findings, run, crowded);

    /* Either says better why cores went unused. */
    if (!serial && !crowded)
        check_unused(findings, run);
    check_io_wait(findings, run);
}
