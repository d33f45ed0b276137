#include "rules/episode.h"

#include "analysis/humanize.h"
#include "analysis/run_breakdown.h"
#include "base/memory.h"

/* A phase is named if it has this share of an episode. */
static const double least_phase_share = 0.2;

bool episode_matters(const struct run *run, double seconds)
{
    return (seconds >= 5 && seconds >= 0.1 * run_seconds(run)) ||
           (seconds >= 10 * MINUTE && seconds >= 0.02 * run_seconds(run));
}

static double seconds_in(const struct episode *episode, const struct grid *grid,
                         struct period period)
{
    double seconds = 0;

    for (struct slice slice = slice_start(grid, period, 0); slice_next(&slice);)
        seconds += episode->shares[slice.bin] * slice.seconds;
    return seconds;
}

/* Phases say it best, and failing those the outermost blocks of one process. */
static double *seconds_by_name(const struct episode *episode, const struct run *run)
{
    const struct marks *marks = run->marks;
    double *seconds = memory_new(marks->names.count + 1, sizeof *seconds);
    const struct mark *model = NULL;

    for (size_t i = 0; i < marks->count; i++)
        if ((!model || marks->all[i].kind < model->kind) &&
            !(marks->all[i].kind == MARK_STEP && run_has_found_steps(run)))
            model = &marks->all[i];
    for (size_t i = 0; model && i < marks->count; i++) {
        const struct mark *mark = &marks->all[i];

        if (mark->kind == model->kind && mark->pid == model->pid && !mark->depth &&
            mark->calls == 1)
            seconds[mark->name] +=
                seconds_in(episode, &run->grid, (struct period){mark->start, mark->end});
    }
    return seconds;
}

static void name_phases(struct episode *episode, const struct run *run)
{
    const struct names *names = &run->marks->names;
    AUTO_FREE double *seconds = seconds_by_name(episode, run);
    AUTO_FREE char *list = NULL;
    double named = 0;

    for (int place = 0; place < 2; place++) {
        size_t best = names->count;

        for (size_t i = 0; i < names->count; i++)
            best = seconds[i] > seconds[best] ? i : best;
        if (seconds[best] <= least_phase_share * episode->seconds)
            break;
        memory_append(&list, " and ", "'%s'", names->texts[best].at);
        episode->phase = episode->phase ? episode->phase : names->texts[best].at;
        named += seconds[best];
        seconds[best] = 0;
    }
    if (list)
        memory_append(&episode->phrase, "", "%s during %s",
                      named >= 0.9 * episode->seconds  ? ""
                      : named > 0.5 * episode->seconds ? ", mostly"
                                                       : ", partly",
                      list);
}

struct episode episode_find(const struct run *run, condition *holds, const void *subject,
                            double shortest)
{
    const struct grid *grid = &run->grid;
    struct episode episode = {.shares = memory_new(grid->count + 1, sizeof *episode.shares)};
    double most = 0;

    for (size_t bin = 0; bin < grid->count; bin++)
        episode.shares[bin] = (float)smaller(larger(holds(run, bin, subject), 0), 1);
    for (size_t first = 0, end; first < grid->count; first = end + 1) {
        for (end = first; episode.shares[end] > 0;)
            end++;
        struct period stretch = {grid->edges[first], grid->edges[end]};
        double seconds = end > first ? seconds_in(&episode, grid, stretch) : 0;

        if (seconds < shortest) {
            memset(episode.shares + first, 0, (end - first) * sizeof *episode.shares);
            continue;
        }
        episode.seconds += seconds;
        episode.longest = seconds > most ? stretch : episode.longest;
        most = larger(most, seconds);
    }
    episode.phrase = memory_format("for %s (%s)", humanize_seconds(episode.seconds).text,
                                   humanize_share(episode.seconds / run_seconds(run)).text);
    if (episode.seconds > 0)
        name_phases(&episode, run);
    return episode;
}

static double mean_of(const struct episode *episode, const struct run *run, condition *value_at,
                      const void *subject)
{
    double sum = 0, weight = 0;

    for (size_t bin = 0; bin < run->grid.count; bin++) {
        double seconds = episode->shares[bin] * period_seconds(grid_bin(&run->grid, bin));
        double value = seconds > 0 ? value_at(run, bin, subject) : NAN;

        sum += isnan(value) ? 0 : value * seconds;
        weight += isnan(value) ? 0 : seconds;
    }
    return sum / weight;
}

static double mean_in_bin(const struct run *run, size_t bin, const void *track)
{
    (void)run;
    return track_mean(track, bin);
}

double episode_mean(const struct episode *episode, const struct run *run, const struct track *track)
{
    return mean_of(episode, run, mean_in_bin, track);
}

double episode_share(const struct episode *episode, const struct run *run, condition *holds)
{
    return mean_of(episode, run, holds, NULL);
}

static double state_share(const struct run *run, size_t bin, const void *state)
{
    return run_state_share(run, *(const enum state *)state, bin);
}

double episode_state_share(const struct episode *episode, const struct run *run, enum state state)
{
    return mean_of(episode, run, state_share, &state);
}

void episode_free(struct episode *episode)
{
    free(episode->shares);
    free(episode->phrase);
}
