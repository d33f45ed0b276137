#include "analysis/track.h"

#include "base/memory.h"

enum { EVEN_BINS = 8192, SHORTEST_BIN = MICROS / 10, MOST_CUTS = 32768 };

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
    SORT(grid->edges, count, compare_micros);
    for (size_t i = 1; i < count; i++)
        if (grid->edges[i] != grid->edges[grid->count])
            grid->edges[++grid->count] = grid->edges[i];
}

static void make_bins(struct track *track, const struct grid *grid)
{
    if (!track->bins)
        track->bins = memory_new(grid->count, sizeof *track->bins);
}

void track_add_with_peak(struct track *track, const struct grid *grid, struct period period,
                         double value, double peak)
{
    if (!(value >= 0 && value < 1e30))
        return;
    make_bins(track, grid);
    track->highest = value > track->highest ? value : track->highest;
    for (struct slice slice = slice_start(grid, period, track->cursor); slice_next(&slice);) {
        struct extent *bin = &track->bins[track->cursor = slice.bin];

        extent_add(bin, value, slice.seconds);
        bin->peak = peak > bin->peak ? peak : bin->peak;
    }
}

void track_add(struct track *track, const struct grid *grid, struct period period, double value)
{
    track_add_with_peak(track, grid, period, value, value);
}

/* Both are on one grid. */
static void add_part(struct track *whole, const struct grid *grid, const struct track *part,
                     bool is_mean)
{
    size_t parts = part->parts ? part->parts : 1;
    double added = is_mean ? (double)parts / (double)(whole->parts + parts) : 1;
    double kept = is_mean ? 1 - added : 1;

    make_bins(whole, grid);
    whole->parts += parts;
    whole->highest = kept * whole->highest + added * part->highest;
    for (size_t at = 0; at < grid->count; at++) {
        struct extent *bin = &whole->bins[at], more = part->bins[at];

        *bin =
            (struct extent){kept * bin->integral + added * more.integral,
                            fmax(bin->covered, more.covered), kept * bin->peak + added * more.peak};
    }
}

void tracks_add_part(struct track whole[METRICS], const struct grid *grid,
                     const struct track part[METRICS], const struct grid *parts_grid)
{
    for (enum metric metric = 0; metric < METRICS; metric++) {
        const struct track *track = &part[metric];
        struct track moved = {.highest = track->highest, .parts = track->parts};

        if (!track->bins || metric_kinds[metric].sum == SUM_NONE)
            continue;
        make_bins(&moved, grid);
        for (size_t at = 0; parts_grid != grid && at < parts_grid->count; at++)
            track_add_with_peak(&moved, grid, grid_bin(parts_grid, at), track_mean(track, at),
                                track_peak(track, at));
        add_part(&whole[metric], grid, parts_grid == grid ? track : &moved,
                 metric_kinds[metric].sum == SUM_MEAN);
        free(moved.bins);
    }
}

void tracks_free(struct track *tracks, size_t count)
{
    while (count--)
        free(tracks[count].bins);
}

void track_extend(const struct track *track, const struct grid *grid, struct period period,
                  struct extent *extent)
{
    for (struct slice slice = slice_start(grid, period, 0); track->bins && slice_next(&slice);) {
        struct extent bin = track->bins[slice.bin];
        double share = slice.seconds / period_seconds(grid_bin(grid, slice.bin));

        if (bin.covered > 0)
            extent_add(extent, extent_mean(bin), share * bin.covered);
        extent->peak = fmax(extent->peak, bin.peak);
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
    const struct extent *a = left, *b = right;

    return (a->peak > b->peak) - (a->peak < b->peak);
}

/* It goes by the peaks of the bins, as their means would hide bursts in a long run. */
double track_quantile(const struct track *track, const struct grid *grid, double share)
{
    double left = 0, value = NAN;

    if (!track->bins)
        return NAN;
    AUTO_FREE struct extent *bins = memory_new(grid->count, sizeof *bins);

    for (size_t at = 0; at < grid->count; at++)
        left += share * (bins[at] = track->bins[at]).covered;
    SORT(bins, grid->count, compare_peaks);
    for (size_t at = 0; at < grid->count && left > 0; left -= bins[at++].covered)
        value = bins[at].peak;
    return value;
}
