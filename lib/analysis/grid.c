#include "analysis/grid.h"

#include <stdlib.h>

#include "base/memory.h"

enum { EVEN_BINS = 8192, SHORTEST_BIN = MICROS / 10, MOST_CUTS = 32768 };

static int compare_times(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;

    return (a > b) - (a < b);
}

/* Phases have the first claim on the cuts. Marks that get none share bins by their overlap. */
static void add_cuts(int64_t **edges, size_t *count, const struct marks *marks, struct period run)
{
    size_t wanted[MARK_KINDS] = {0}, room = MOST_CUTS;

    for (size_t i = 0; i < marks->count; i++)
        wanted[marks->all[i].kind] += 2;
    for (int kind = 0; kind < MARK_KINDS; kind++) {
        if (wanted[kind] > room)
            continue;
        room -= wanted[kind];
        for (size_t i = 0; i < 2 * marks->count; i++) {
            int64_t time = i % 2 ? marks->all[i / 2].end : marks->all[i / 2].start;

            if (marks->all[i / 2].kind == kind && time > run.start && time < run.end)
                *APPEND(*edges, *count) = time;
        }
    }
}

void grid_open(struct grid *grid, struct period run, const struct marks *marks)
{
    int64_t step = llround(fmax(period_seconds(run) * MICROS / EVEN_BINS, SHORTEST_BIN));
    size_t count = 0;

    *grid = (struct grid){0};
    *APPEND(grid->edges, count) = run.end;
    for (int64_t time = run.start; time < run.end; time += step)
        *APPEND(grid->edges, count) = time;
    add_cuts(&grid->edges, &count, marks, run);
    qsort(grid->edges, count, sizeof *grid->edges, compare_times);
    for (size_t i = 1; i < count; i++)
        if (grid->edges[i] != grid->edges[grid->count])
            grid->edges[++grid->count] = grid->edges[i];
}

size_t grid_find(const struct grid *grid, int64_t time)
{
    size_t low = 0, high = grid->count;

    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;

        *(grid->edges[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static void make_bins(struct track *track, const struct grid *grid)
{
    if (!track->bins)
        track->bins = memory_new(grid->count, sizeof *track->bins);
}

void track_add_with_peak(struct track *track, const struct grid *grid, struct period period,
                         double value, double peak)
{
    size_t at = track->cursor;

    if (!(value >= 0 && value < 1e30))
        return;
    make_bins(track, grid);
    if (period.start < grid->edges[at] || period.start > grid->edges[at + 1])
        at = grid_find(grid, period.start);
    for (; at < grid->count && grid->edges[at] < period.end; at++) {
        float seconds = (float)period_seconds(period_within(period, grid_bin(grid, at)));
        struct bin *bin = &track->bins[at];

        track->cursor = at;
        if (seconds <= 0)
            continue;
        bin->integral += (float)value * seconds;
        bin->covered += seconds;
        bin->peak = (float)peak > bin->peak ? (float)peak : bin->peak;
    }
}

void track_add(struct track *track, const struct grid *grid, struct period period, double value)
{
    track_add_with_peak(track, grid, period, value, value);
}

void track_add_track(struct track *track, const struct grid *grid, const struct track *other,
                     double factor)
{
    if (!other->bins)
        return;
    make_bins(track, grid);
    for (size_t at = 0; at < grid->count; at++) {
        track->bins[at].integral += (float)factor * other->bins[at].integral;
        track->bins[at].covered = fmaxf(track->bins[at].covered, other->bins[at].covered);
        track->bins[at].peak += (float)factor * other->bins[at].peak;
    }
}

void track_add_foreign(struct track *track, const struct grid *grid, const struct track *other,
                       const struct grid *others_grid, double factor)
{
    struct track moved = {0};

    for (size_t at = 0; other->bins && at < others_grid->count; at++)
        track_add_with_peak(&moved, grid, grid_bin(others_grid, at), track_mean(other, at),
                            track_peak(other, at));
    track_add_track(track, grid, &moved, factor);
    free(moved.bins);
}

void track_extend(const struct track *track, const struct grid *grid, struct period period,
                  struct extent *extent)
{
    if (!track->bins)
        return;
    for (size_t at = grid_find(grid, period.start);
         at < grid->count && grid->edges[at] < period.end; at++) {
        struct period bin = grid_bin(grid, at);
        double share = period_seconds(period_within(period, bin)) / period_seconds(bin);

        if (share <= 0)
            continue;
        extent->integral += share * track->bins[at].integral;
        extent->covered += share * track->bins[at].covered;
        extent->peak = fmax(extent->peak, track->bins[at].peak);
    }
}

struct extent track_extent(const struct track *track, const struct grid *grid, struct period period)
{
    struct extent extent = {0};

    track_extend(track, grid, period, &extent);
    return extent;
}

static int compare_peaks(const void *left, const void *right)
{
    const struct bin *a = left, *b = right;

    return (a->peak > b->peak) - (a->peak < b->peak);
}

/* It goes by the peaks of the bins, as their means would hide bursts in a long run. */
double track_quantile(const struct track *track, const struct grid *grid, double share)
{
    double left = 0, value = NAN;

    if (!track->bins)
        return NAN;
    struct bin *bins = memory_new(grid->count, sizeof *bins);

    for (size_t at = 0; at < grid->count; at++)
        left += share * (bins[at] = track->bins[at]).covered;
    qsort(bins, grid->count, sizeof *bins, compare_peaks);
    for (size_t at = 0; at < grid->count && left > 0; left -= bins[at++].covered)
        value = bins[at].peak;
    free(bins);
    return value;
}
