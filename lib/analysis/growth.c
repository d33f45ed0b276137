#include "analysis/growth.h"

#include "analysis/fit.h"
#include "base/memory.h"

enum { PARTS = 6, SHORTEST_SECONDS = 6, LONGEST_EXIT = 10 /* seconds */, LEAST_MIB = 32 };

/* A job fills its memory at the start, and frees it or gathers its results at the very end. In a
 * short run, either takes a good part of the time. */
static const double warm_ups[] = {0.2, 0.35, 0.5}, wind_downs[] = {0.97, 0.85};
static const double least_share = 0.05, least_quality = 0.9;

static struct growth growth_within(const struct track *memory, const struct grid *grid,
                                   struct period period)
{
    struct growth growth = {.period = period};
    double means[PARTS];
    struct fit fit = {0};

    for (int i = 0; i < PARTS; i++) {
        struct period part = period_part(period, (double)i / PARTS, (i + 1.0) / PARTS);

        means[i] = extent_mean(track_extent(memory, grid, part));
        fit_add(&fit, period_seconds(part) * i, means[i]);
    }
    double gain = means[PARTS - 1] - means[0];
    bool steady = period_seconds(period) >= SHORTEST_SECONDS && gain >= LEAST_MIB &&
                  gain >= least_share * means[0] && fit_quality(&fit) >= least_quality;

    /* A few large allocations also fit a line, so each part must have its share of the gain. */
    for (int i = 1; i < PARTS; i++)
        steady &= means[i] - means[i - 1] >= gain / (PARTS - 1) / 3;
    if (steady) {
        growth.mib_per_s = fit_slope(&fit);
        growth.first_mib = track_mean(memory, grid_find(grid, period.start));
        growth.last_mib = track_mean(memory, grid_find(grid, period.end));
    }
    return growth;
}

struct growth growth_find(const struct track *memory, const struct grid *grid, struct period run)
{
    struct growth growth = {0};

    for (size_t i = 0; i < COUNT(wind_downs) * COUNT(warm_ups) && !(growth.mib_per_s > 0); i++) {
        double end = wind_downs[i / COUNT(warm_ups)];

        if (end == *wind_downs || (1 - end) * period_seconds(run) <= LONGEST_EXIT)
            growth =
                growth_within(memory, grid, period_part(run, warm_ups[i % COUNT(warm_ups)], end));
    }
    return growth;
}
