#include "analysis/growth.h"

#include "analysis/fit.h"
#include "base/memory.h"

constexpr int PARTS = 6;
constexpr int LEAST_MIB = 32;
constexpr int SHORTEST_SECONDS = 6; /* seconds */
constexpr int SHORTEST_PLATEAU = 1; /* seconds */

/* A job fills its memory at the start, and may evaluate or save its results at the end. */
static const double warm_ups[] = {0.2, 0.35, 0.5}, wind_downs[] = {0.97, 0.85, 0.75};
static const double least_share = 0.05, least_quality = 0.9;

/* What stands for the memory of a period. */
struct level {
    struct period period;
    double mib;
};

typedef struct level measure(const struct track *memory, const struct grid *grid,
                             struct period period);

static struct level mean_of(const struct track *memory, const struct grid *grid,
                            struct period period)
{
    return (struct level){period, extent_mean(track_extent(memory, grid, period))};
}

/* Memory that comes and goes can hide a leak from the mean, but not from the floor under it. */
static struct level floor_of(const struct track *memory, const struct grid *grid,
                             struct period period)
{
    struct level least = {period, NAN};

    for (struct slice slice = slice_start(grid, period, 0); slice_next(&slice);)
        if (isnan(least.mib) || track_mean(memory, slice.bin) < least.mib)
            least = (struct level){grid_bin(grid, slice.bin), track_mean(memory, slice.bin)};
    return least;
}

static struct growth growth_within(const struct track *memory, const struct grid *grid,
                                   struct period period, measure *level_of)
{
    struct growth growth = {.period = period};
    double mib[PARTS], seconds[PARTS];
    struct fit fit = {0};

    for (int i = 0; i < PARTS; i++) {
        struct level level =
            level_of(memory, grid, period_part(period, (double)i / PARTS, (i + 1.0) / PARTS));

        mib[i] = level.mib;
        seconds[i] =
            period_seconds((struct period){period.start, period_part(level.period, 0, 0.5).end});
        if (i && !(mib[i] > mib[i - 1]))
            return growth;
        fit_add(&fit, seconds[i], mib[i]);
    }
    double gain = mib[PARTS - 1] - mib[0];
    bool steady = period_seconds(period) >= SHORTEST_SECONDS && gain >= LEAST_MIB &&
                  gain >= least_share * mib[0] && fit_quality(&fit) >= least_quality;

    /* A few large allocations also fit a line, so each part must have its share of the gain. */
    for (int i = 1; i < PARTS; i++)
        steady &= mib[i] - mib[i - 1] >= gain / (PARTS - 1) / 3;
    if (steady) {
        /* The samples at the two ends may be on a spike. */
        growth.mib_per_s = fit_slope(&fit);
        growth.first_mib = fmax(mib[0] - growth.mib_per_s * seconds[0], 0);
        growth.last_mib =
            fmin(mib[PARTS - 1] + growth.mib_per_s * (period_seconds(period) - seconds[PARTS - 1]),
                 track_highest(memory));
    }
    return growth;
}

/* Whether memory has kept to much less than its pace for the last seconds of a period. */
static bool levels_off(const struct track *memory, const struct grid *grid,
                       const struct growth *growth, struct period period)
{
    struct period rest = period_part(period, wind_downs[1], wind_downs[0]);
    double seconds = period_seconds(rest);
    double gain = mean_of(memory, grid, period_part(rest, 0.5, 1)).mib -
                  mean_of(memory, grid, period_part(rest, 0, 0.5)).mib;

    return seconds >= SHORTEST_PLATEAU && fabs(gain) < growth->mib_per_s * seconds / 2 / 5;
}

/* The run up to where most of its memory is freed for good, as when one program of a script ends.
 */
static struct period main_part(const struct track *memory, const struct grid *grid,
                               struct period run)
{
    double peak = extent_peak(track_extent(memory, grid, run));
    struct period part = run;

    for (struct slice slice = slice_start(grid, run, 0); slice_next(&slice);)
        if (track_peak(memory, slice.bin) >= peak / 2)
            part.end = period_within(grid_bin(grid, slice.bin), run).end;
    return period_seconds(part) >= period_seconds(run) / 3 ? part : run;
}

static struct growth find_in(const struct track *memory, const struct grid *grid,
                             struct period whole)
{
    struct growth growth = {0};

    for (size_t i = 0; i < COUNT(wind_downs) * COUNT(warm_ups) && !(growth.mib_per_s > 0); i++) {
        struct period period =
            period_part(whole, warm_ups[i % COUNT(warm_ups)], wind_downs[i / COUNT(warm_ups)]);

        if (period_seconds(period) < period_seconds(whole) / 3)
            continue;
        growth = growth_within(memory, grid, period, mean_of);
        /* The floor of the last part is at its start, and so shows nothing of an early end. */
        if (!(growth.mib_per_s > 0) && i < COUNT(warm_ups))
            growth = growth_within(memory, grid, period, floor_of);
    }
    growth.has_stopped = growth.mib_per_s > 0 && levels_off(memory, grid, &growth, whole);
    return growth;
}

struct growth growth_find(const struct track *memory, const struct grid *grid, struct period run)
{
    struct period part = main_part(memory, grid, run);
    struct growth growth = find_in(memory, grid, part);

    return growth.mib_per_s > 0 || part.end == run.end ? growth : find_in(memory, grid, run);
}
