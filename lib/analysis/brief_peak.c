#include "analysis/brief_peak.h"

/* A peak is taken for the top of the highest sample if that has this share of it. */
static const double near_share = 0.9;

/* A sample may hide a peak if its faults were enough for this share of what is missing. */
static const double least_share = 0.25;

void brief_peak_add(struct brief_peak *peak, const struct grid *grid, struct period period,
                    double transient_mib)
{
    track_add(&peak->transient, grid, period, transient_mib);
    if (isnan(transient_mib))
        return;
    peak->next_most = fmax(peak->next_most, fmin(peak->most, transient_mib));
    if (transient_mib > peak->most) {
        peak->most = transient_mib;
        peak->likeliest = period;
    }
}

static size_t highest_bin(const struct track *track, const struct grid *grid)
{
    size_t highest = 0;

    for (size_t at = 0; at < grid->count; at++)
        highest = track->bins[at].peak > track->bins[highest].peak ? at : highest;
    return highest;
}

/* Whether a period has some time, and all of that in one phase. */
static bool is_in_one_phase(const struct grid *grid, struct period period)
{
    for (struct slice slice = slice_start(grid, period, 0); slice_next(&slice);)
        if (grid->parts[slice.bin] && grid->edges[slice.bin] > period.start)
            return false;
    return period.end > period.start;
}

void brief_peak_place(const struct brief_peak *peak, const struct grid *grid, double mib,
                      struct track tracks[METRICS])
{
    struct track *memory = &tracks[METRIC_JOB_MIB];

    if (!memory->bins)
        return;
    struct extent *top = &memory->bins[highest_bin(memory, grid)];
    double needed = least_share * (mib - top->peak);
    bool is_placed = !(top->peak < near_share * mib);

    if (is_placed) {
        top->peak = fmax(top->peak, mib);
    } else if (peak->most >= needed && peak->next_most < needed &&
               is_in_one_phase(grid, peak->likeliest)) {
        for (struct slice slice = slice_start(grid, peak->likeliest, 0); slice_next(&slice);)
            memory->bins[slice.bin].peak = mib;
        is_placed = true;
    }
    for (size_t at = 0; at < grid->count && !isnan(mib); at++) {
        bool may_be_here =
            !is_placed && (peak->most < needed || track_peak(&peak->transient, at) >= needed);

        track_add(&tracks[METRIC_JOB_POSSIBLE_MIB], grid, grid_bin(grid, at),
                  may_be_here ? mib : track_peak(memory, at));
    }
}
