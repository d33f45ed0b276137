#include "analysis/growth.h"

#include "analysis/fit.h"

enum { PARTS = 6, SHORTEST_SECONDS = 8, LEAST_MIB = 32 };

/* A job fills its memory at the start, and frees it or gathers its results at the very end. */
static const double warm_up = 0.2, wind_down = 0.97;
static const double least_share = 0.05, least_quality = 0.9;

struct growth growth_find(const struct track *memory, const struct grid *grid, struct period run)
{
    struct growth growth = {.period = period_part(run, warm_up, wind_down)};
    double means[PARTS];
    struct fit fit = {0};

    for (int i = 0; i < PARTS; i++) {
        struct period part = period_part(growth.period, (double)i / PARTS, (i + 1.0) / PARTS);

        means[i] = extent_mean(track_extent(memory, grid, part));
        fit_add(&fit, period_seconds(part) * i, means[i]);
    }
    double gain = means[PARTS - 1] - means[0];
    bool steady = period_seconds(run) >= SHORTEST_SECONDS && gain >= LEAST_MIB &&
                  gain >= least_share * means[0] && fit_quality(&fit) >= least_quality;

    /* A few large allocations also fit a line, so each part must have its share of the gain. */
    for (int i = 1; i < PARTS; i++)
        steady &= means[i] - means[i - 1] >= gain / (PARTS - 1) / 3;
    if (steady) {
        growth.mib_per_s = fit_slope(&fit);
        growth.first_mib = track_mean(memory, grid_find(grid, growth.period.start));
        growth.last_mib = track_mean(memory, grid_find(grid, growth.period.end));
    }
    return growth;
}
