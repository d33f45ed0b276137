#include "report/headline.h"

#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "base/zone.h"
#include "report/advice.h"
#include "runs/pile/pile_listing.h"

struct usage {
    double cores, peak_cores;
    double read_mib, written_mib, rchar_mib, wchar_mib;
};

static struct usage usage_of(const struct run *run)
{
    double none = run->tree_count ? 0 : NAN;
    struct usage usage = {
        /* A run of 2020 has the job's CPU time, though it has no samples of that. */
        isnan(run_cpu_seconds(run)) ? run_figure(run, FIGURE_CORES) : run_mean_cores(run),
        extent_peak(run_extent(run, &run->tracks[METRIC_JOB_CORES])),
        none,
        none,
        none,
        none};

    FOR_EACH (tree, run->trees, run->tree_count) {
        usage.read_mib += tree->read_mib;
        usage.written_mib += tree->written_mib;
        usage.rchar_mib += tree->rchar_mib;
        usage.wchar_mib += tree->wchar_mib;
    }
    return usage;
}

static void tell_ending(struct headline *headline, const struct run *run)
{
    const struct facts *facts = run->facts;
    double status = facts_number(facts, "status"), signal = facts_number(facts, "signal");
    struct phrase time =
        humanize_seconds(period_seconds((struct period){run->origin, run->period.end}));
    struct phrase age = humanize_seconds(round(facts_number(facts, "age_s")));
    char **ending = &headline->ending;

    headline->mood = facts_tell_of_failure(run->facts) ? ENDING_BAD
                     : status == 0                     ? ENDING_GOOD
                                                       : ENDING_OPEN;
    if (facts_is(facts, "state", "running")) {
        headline->mood = ENDING_OPEN;
        *ending = memory_format("Running for %s; the last sample is %s old", time.text, age.text);
    } else if (facts_is(facts, "state", "killed") && !(status > 0)) {
        *ending = memory_format("Killed, or its recorder was, after %s; the last sample is %s old",
                                time.text, age.text);
    } else if (signal > 0) {
        *ending = memory_format("Ended by signal %.0f (%s) after %s", signal,
                                strsignal((int)fmin(signal, 255)), time.text);
    } else if (status >= 0) {
        *ending = memory_format("%s with status %.0f after %s", status > 0 ? "Failed" : "Finished",
                                status, time.text);
    } else if (facts_are_of_pile(facts)) {
        *ending = memory_format(facts_text(facts, "guessed_interval") &&
                                        facts_is(facts, "timing", "counted")
                                    ? "Logs with no times"
                                    : "Logs of %s",
                                time.text);
    } else {
        *ending = memory_format("Recorded for %s; no exit status is known", time.text);
    }
    if (facts_text(facts, "failed_rank"))
        memory_append(ending, "; ", "rank %s failed first", facts_text(facts, "failed_rank"));
    if (facts_is(facts, "state", "killed") && status > 0)
        memory_append(ending, ", ", "and others were killed");
}

static void tell_place(struct headline *headline, const struct run *run)
{
    static const char *const notes[][2] = {
        {"label", ""}, {"slurm_job", "Slurm job "}, {"host", "on "}};
    const struct facts *facts = run->facts;
    double ranks = facts_number(facts, "ranks"), hosts = facts_number(facts, "hosts");
    const char *client = run_find_client(run);
    char start[40] = "";
    struct tm local;

    for (size_t i = 0; i < COUNT(notes); i++)
        if (facts_text(facts, notes[i][0]))
            memory_append(&headline->place, ", ", "%s%s", notes[i][1],
                          facts_text(facts, notes[i][0]));
    if (ranks >= 1)
        memory_append(&headline->place, ", ", "%.0f rank%s", ranks, ranks > 1 ? "s" : "");
    if (hosts >= 1)
        memory_append(&headline->place, " ", "on %.0f host%s", hosts, hosts > 1 ? "s" : "");
    if (facts_text(facts, "zone"))
        zone_set(facts_text(facts, "zone"));
    if (localtime_r(&(time_t){run->origin / MICROS}, &local))
        strftime(start, sizeof start, "%Y-%m-%d %H:%M:%S %z", &local);
    memory_append(&headline->place, ", ", run_has_date(run) ? "started %s" : "with no date", start);
    if (facts_text(facts, "gpu_model"))
        memory_append(&headline->place, "; ", "%s", facts_text(facts, "gpu_model"));
    if (facts_text(facts, "guessed_interval"))
        memory_append(
            &headline->place, "; ",
            "durations rest on a guess at the time between samples, which --interval replaces");
    if (facts_number(facts, "slowed_interval_s") > 0)
        memory_append(&headline->place, "; ", "to save space, samples came to be %s apart",
                      humanize_seconds(facts_number(facts, "slowed_interval_s")).text);
    if (facts_number(facts, "tree_interval_s") > 2)
        memory_append(&headline->place, "; ",
                      "to spare the CPU, its processes were sampled up to %s apart",
                      humanize_seconds(facts_number(facts, "tree_interval_s")).text);
    if (facts_number(facts, "output_ended_at") > 0)
        memory_append(
            &headline->place, "; ", "the stamped output, and so the phases, end after %s",
            humanize_seconds(facts_number(facts, "output_ended_at") - (double)run->origin / MICROS)
                .text);
    else if (facts_text(facts, "output_cut_at"))
        memory_append(&headline->place, "; ",
                      "to save space, the middle of the output is not kept");
    if (facts_number(facts, "output_lost_bytes") > 0)
        memory_append(&headline->place, "; ", "%s of output are missing from the logs",
                      humanize_mib(facts_number(facts, "output_lost_bytes") / (1 << 20)).text);
    if (facts_text(facts, "marks_left_out"))
        memory_append(&headline->place, "; ", "phases or steps are left out: %s",
                      facts_text(facts, "marks_left_out"));
    if (client && strcmp(client, "srun") == 0)
        memory_append(
            &headline->place, "; ",
            "the figures are of srun alone: to see its tasks, put the recorder after srun");
    else if (client)
        memory_append(&headline->place, "; ",
                      "the figures lack the work that %s has had done elsewhere", client);
    if (facts_text(facts, "steps_note"))
        memory_append(&headline->place, "; ", "%s", facts_text(facts, "steps_note"));
    if (run->period.start > run->origin)
        memory_append(&headline->place, "; ", "figures are of the last %s",
                      humanize_seconds(run_seconds(run)).text);
}

static struct headline_figure *add_figure(struct headline *headline, const char *label, double used,
                                          double had, struct phrase (*humanize)(double),
                                          const char *detail)
{
    struct headline_figure *figure = &headline->figures[headline->count++];

    *figure = (struct headline_figure){label, .share = used / had};
    figure->figure = memory_format("%s", isnan(used) ? "not measured" : humanize(used).text);
    figure->detail = memory_format("%s", isnan(used) ? "" : detail);
    if (isfinite(figure->share)) {
        figure->had = humanize(had);
        memory_append(&figure->detail, " ", "(%s)", humanize_share(figure->share).text);
    }
    return figure;
}

static void tell_coverage(struct headline_figure *figure, const struct run *run, enum figure of)
{
    double share = run_coverage(run, of);
    size_t parts = of == FIGURE_CORES || of == FIGURE_PEAK ? run->tree_count : run->job_gpu_count;

    if (share < WELL_COVERED && !isnan(run_figure(run, of)))
        memory_append(&figure->detail, "; ", "%ssampled for only %s of the run",
                      parts > 1 ? "some " : "", humanize_share(share).text);
}

static void tell_cores(struct headline *headline, const struct run *run, const struct usage *usage)
{
    bool is_own = run->tree_count || !isnan(run_cpu_seconds(run));
    double share = extent_mean(run_extent(run, &run->tracks[METRIC_BUSY_PCT])) / 100;
    /* vmstat and top do not say how many cores there are. */
    bool is_share = !is_own && !isnan(share) &&
                    (isnan(usage->cores) ||
                     run->tracks[METRIC_BUSY_CORES].parts < run->tracks[METRIC_BUSY_PCT].parts);
    struct headline_figure *figure =
        is_share ? add_figure(headline, "CPUs", share, NAN, humanize_share,
                              "busy on average, by all processes")
                 : add_figure(headline, "Cores", usage->cores, run->cores, humanize_number,
                              is_own ? "on average" : "on average, by all processes");

    figure->share = is_share ? share : figure->share;

    if (usage->peak_cores > usage->cores)
        memory_append(&figure->detail, ", ", "at most %s",
                      humanize_number(fmin(usage->peak_cores, run->cores)).text);
    if (run->tree_count || !is_own)
        tell_coverage(figure, run, FIGURE_CORES);
    if (run_misses_cpu_time(run))
        memory_append(&figure->detail, "; ", "more by children that nobody waited for");
}

static void tell_memory(struct headline *headline, const struct run *run)
{
    const struct tree *limited = run_ulimited_tree(run);
    double peak = run_figure(run, FIGURE_PEAK), doubt = run_memory_doubt(run);
    double possible = run_possible_mib(run, run->period, peak);
    struct headline_figure *figure =
        add_figure(headline, "Memory", peak, run_memory_limit(run), humanize_mib,
                   run->tree_count ? "at most" : "at most, by all processes");

    tell_coverage(figure, run, FIGURE_PEAK);
    if (doubt > 0)
        memory_append(&figure->detail, "; ",
                      run->tree_count && run->trees->sums_rss
                          ? "up to %s of it may be shared pages that count twice"
                          : "may be off by %s, which could not be measured",
                      humanize_mib(doubt).text);
    if (possible > 0)
        memory_append(&figure->detail, "; ", "or up to %s, if brief peaks of ranks came together",
                      humanize_mib(possible).text);
    else if (run_possible_mib(run, run->period,
                              extent_peak(run_extent(run, &run->tracks[METRIC_JOB_MIB]))) > 0)
        memory_append(&figure->detail, "; ", "in a brief process, at a time that is not known");
    if (limited)
        memory_append(
            &figure->detail, "; ", "a process had %s of the %s of address space that ulimit allows",
            humanize_mib(limited->ulimit_used_mib).text, humanize_mib(limited->ulimit_mib).text);
}

static void tell_gpus(struct headline *headline, const struct run *run)
{
    struct headline_figure *figure = &headline->figures[headline->count];
    double util = run_figure(run, FIGURE_GPU_UTIL), joules = run_figure(run, FIGURE_ENERGY);
    double watts = extent_mean(run_extent(run, &run->tracks[METRIC_GPU_WATTS]));
    size_t gauged = run->tracks[METRIC_GPU_UTIL_PCT].parts,
           metered = run->tracks[METRIC_GPU_WATTS].parts;
    size_t unused = run->job_gpu_count - run->used_gpu_count - run->outside_gpu_count;

    if (!run->used_gpu_count && !isnan(run->outside_util)) {
        headline->figures[headline->count++] = (struct headline_figure){
            "GPUs", memory_format("%s busy", humanize_share(run->outside_util / 100).text),
            memory_format(
                "for processes that were not recorded, such as a container's, an MPS server or another job"),
            .share = NAN};
        return;
    }
    if (!run->used_gpu_count) {
        if (!run->gpu_count && !run->job_gpu_count && !facts_text(run->facts, "visible_gpus"))
            return;
        /* Where processes are not known, a burst of load may have been the job's. */
        bool has_burst = run_is_bare(run) && track_highest(&run->tracks[METRIC_GPU_UTIL_PCT]) >= 50;

        headline->figures[headline->count++] = (struct headline_figure){
            "GPUs",
            memory_format("%s", has_burst                              ? "hardly used"
                                : run->gpu_count || run->job_gpu_count ? "none used"
                                                                       : "not measured"),
            run->job_gpu_count ? memory_format("of %zu", run->job_gpu_count)
                               : memory_format("%s", ""),
            .share = NAN};
        tell_coverage(figure, run, FIGURE_GPU_UTIL);
        return;
    }
    headline->count++;
    *figure = (struct headline_figure){
        "GPUs",
        isnan(util) ? memory_format("load not measurable")
                    : memory_format("%s busy", humanize_share(util / 100).text),
        memory_format(gauged ? "on average, of %zu" : "of %zu",
                      gauged ? gauged : run->job_gpu_count),
        .share = util / 100};
    if (unused)
        memory_append(&figure->detail, "; ", "%zu unused", unused);
    if (run->outside_gpu_count)
        memory_append(&figure->detail, "; ", "%zu busy for processes that were not recorded",
                      run->outside_gpu_count);
    if (gauged && gauged < run->job_gpu_count)
        memory_append(&figure->detail, "; ", "%zu not measured", run->job_gpu_count - gauged);
    tell_coverage(figure, run, FIGURE_GPU_UTIL);
    figure = add_figure(headline, "GPU memory", run_figure(run, FIGURE_GPU_PEAK),
                        track_highest(&run->tracks[METRIC_GPU_TOTAL_MIB]), humanize_mib, "at most");
    tell_coverage(figure, run, FIGURE_GPU_PEAK);
    figure = add_figure(headline, "GPU energy", joules, NAN, humanize_joules, "");
    if (run->tracks[METRIC_GPU_WATTS].bins && !isnan(watts))
        memory_append(&figure->detail, "",
                      isnan(joules) ? "as the interval is not known; %s W on average"
                                    : "at %s W on average",
                      humanize_number(watts < 10 ? watts : round(watts)).text);
    if (!isnan(joules) && metered < run->job_gpu_count)
        memory_append(&figure->detail, "; ", "only %zu of %zu told their power", metered,
                      run->job_gpu_count);
    tell_coverage(figure, run, FIGURE_ENERGY);
}

/* No counter tells one job's share of it. */
static void tell_host_energy(struct headline *headline, const struct run *run)
{
    struct extent node = run_extent(run, &run->tracks[METRIC_NODE_WATTS]);
    struct extent packages = run_extent(run, &run->tracks[METRIC_PACKAGE_WATTS]);
    double dram = extent_integral(run_extent(run, &run->tracks[METRIC_DRAM_WATTS]));

    if (node.covered >= WELL_COVERED * run_seconds(run))
        add_figure(headline, "Host energy", extent_integral(node), NAN, humanize_joules,
                   "of the whole node, by all processes");
    else if (packages.covered >= WELL_COVERED * run_seconds(run))
        add_figure(headline, "CPU energy", extent_integral(packages) + fmax(dram, 0), NAN,
                   humanize_joules,
                   isnan(dram) ? "by all processes" : "with that of memory, by all processes");
}

/* The kernel's counts for disks lack Lustre, GPFS and much of NFS, which only the others show. */
static void tell_io(struct headline *headline, const struct run *run, const struct usage *usage)
{
    struct headline_figure *figure = &headline->figures[headline->count];

    if (!isnan(usage->read_mib + usage->written_mib))
        headline->figures[headline->count++] = (struct headline_figure){
            "Disks", memory_format("%s read", humanize_mib(usage->read_mib).text),
            memory_format("and %s written", humanize_mib(usage->written_mib).text), .share = NAN};
    if (!isnan(usage->rchar_mib + usage->wchar_mib))
        headline->figures[headline->count++] = (struct headline_figure){
            "All I/O", memory_format("%s read", humanize_mib(usage->rchar_mib).text),
            memory_format("and %s written, with pipes, devices and cached or remote files",
                          humanize_mib(usage->wchar_mib).text),
            .share = NAN};
    for (; figure < headline->figures + headline->count; figure++)
        tell_coverage(figure, run, FIGURE_CORES);
}

void headline_make(struct headline *headline, const struct job *job,
                   const struct findings *findings)
{
    const struct run *run = &job->whole;
    const char *title = facts_text(run->facts, "command");
    struct usage usage = usage_of(run);

    title =
        title ? title : facts_text(run->facts, facts_text(run->facts, "title") ? "title" : "name");
    *headline = (struct headline){.title = memory_format("%s", title ? title : "A run")};
    if (!facts_text(run->facts, "command") && facts_text(run->facts, "arguments"))
        memory_append(&headline->title, ": ", "%s", facts_text(run->facts, "arguments"));
    tell_ending(headline, run);
    tell_place(headline, run);
    tell_cores(headline, run, &usage);
    tell_memory(headline, run);
    tell_gpus(headline, run);
    tell_host_energy(headline, run);
    tell_io(headline, run, &usage);
    if (findings && headline->mood == ENDING_GOOD)
        headline->advice = advice_make(job, findings);
}

static double least_coverage(const struct run *run)
{
    double least = 1;

    for (enum figure figure = FIGURE_CORES; figure <= FIGURE_ENERGY; figure++)
        least = fmin(least, run_coverage(run, figure));
    return least;
}

void headline_tabulate(const struct job *job, struct table *table)
{
    const struct run *run = &job->whole;
    struct usage usage = usage_of(run);
    const struct {
        const char *column;
        double value;
    } figures[] = {
        {"status", facts_number(run->facts, "status")},
        {"duration_s", run_seconds(run)},
        {"cores_count", run->cores},
        {"used_cores_count", usage.cores},
        {"limit_mib", run_memory_limit(run)},
        {figure_kinds[FIGURE_PEAK].column, run_figure(run, FIGURE_PEAK)},
        {"gpus_count", (double)run->job_gpu_count},
        {"used_gpus_count", (double)run->used_gpu_count},
        {figure_kinds[FIGURE_GPU_UTIL].column, run_figure(run, FIGURE_GPU_UTIL)},
        {figure_kinds[FIGURE_GPU_PEAK].column, run_figure(run, FIGURE_GPU_PEAK)},
        {figure_kinds[FIGURE_ENERGY].column, run_figure(run, FIGURE_ENERGY)},
        {"read_mib", usage.read_mib},
        {"written_mib", usage.written_mib},
        {"rchar_mib", usage.rchar_mib},
        {"wchar_mib", usage.wchar_mib},
        {"peak_doubt_mib", run_peak_doubt(run)},
        {"covered_pct", round(100 * least_coverage(run))},
    };

    table_add_columns(table, "time state");
    if (run_has_date(run))
        table_add_time(table, run->period.start);
    else
        table_add_text(table, NULL);
    table_add_text(table, facts_text(run->facts, "state"));
    for (size_t i = 0; i < COUNT(figures); i++) {
        table_add_column(table, figures[i].column);
        table_add_number(table, figures[i].value, 5);
    }
    table_add_column(table, "name");
    table_add_text(table, facts_text(run->facts, "command"));
}

void headline_free(struct headline *headline)
{
    for (size_t i = 0; i < headline->count; i++) {
        free(headline->figures[i].figure);
        free(headline->figures[i].detail);
    }
    free(headline->title);
    free(headline->ending);
    free(headline->place);
    free(headline->advice.request);
    free(headline->advice.remark);
}
