#include "analysis/track.h"

#include "base/memory.h"

constexpr int EVEN_BINS = 8192;
constexpr int SHORTEST_BIN = MICROS / 10;
constexpr int MOST_CUTS = 32768;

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
    int64_t step = llround(larger(period_seconds(run) * MICROS / EVEN_BINS, SHORTEST_BIN));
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
    grid->parts = memory_new(grid->count + 1, sizeof *grid->parts);
    for (size_t i = 0; i < 2 * marks->count; i++) {
        int64_t time = i % 2 ? marks->all[i / 2].end : marks->all[i / 2].start;
        size_t bin = marks->all[i / 2].kind == MARK_STEP ? 0 : grid_find(grid, time);

        grid->parts[bin] |= bin && grid->edges[bin] == time;
    }
}

static void make_bins(struct track *track, const struct grid *grid)
{
    if (track->bins)
        return;
    track->bins = memory_new(grid->count, sizeof *track->bins);
    track->blurs = memory_new(grid->count, sizeof *track->blurs);
}

static inline void add_slice(struct track *track, const struct slice *slice, double value,
                             double peak)
{
    struct extent *bin = &track->bins[track->cursor = slice->bin];
    int64_t edge = slice->grid->edges[slice->bin];

    extent_add(bin, value, slice->seconds);
    bin->peak = peak > bin->peak ? peak : bin->peak;
    if (edge > slice->period.start)
        track->blurs[slice->bin] =
            (float)smaller(period_seconds((struct period){slice->period.start, edge}),
                           period_seconds((struct period){edge, slice->period.end}));
}

/* In a long run, most samples lie in the bin of the one before. */
static inline bool add_within_bin(struct track *track, const struct grid *grid,
                                  struct period period, double value, double peak)
{
    struct extent *bin = &track->bins[track->cursor];

    if (period.start < grid->edges[track->cursor] || period.end > grid->edges[track->cursor + 1] ||
        period.start == period.end)
        return false;
    extent_add(bin, value, (double)(period.end - period.start) * (1.0 / MICROS));
    bin->peak = peak > bin->peak ? peak : bin->peak;
    return true;
}

void track_add_with_peak(struct track *track, const struct grid *grid, struct period period,
                         double value, double peak)
{
    if (!(value >= 0 && value < 1e30))
        return;
    make_bins(track, grid);
    track->highest = value > track->highest ? value : track->highest;
    if (add_within_bin(track, grid, period, value, peak))
        return;
    for (struct slice slice = slice_start(grid, period, track->cursor); slice_next(&slice);)
        add_slice(track, &slice, value, peak);
}

void track_add_reading(struct track *track, const struct grid *grid, struct period period,
                       double value)
{
    if (!(value >= 0 && value < 1e30))
        return;
    double before = track->bins ? track->latest : value;

    make_bins(track, grid);
    track->highest = value > track->highest ? value : track->highest;
    track->latest = value;
    if (add_within_bin(track, grid, period, value, value))
        return;
    struct slice slice = slice_start(grid, period, track->cursor), ahead = slice;
    size_t partings = 0;

    while (slice_next(&ahead))
        partings += grid->parts[ahead.bin] && grid->edges[ahead.bin] > period.start;
    while (slice_next(&slice)) {
        if (grid->parts[slice.bin] && grid->edges[slice.bin] > period.start) {
            before = smaller(before, value);
            partings--;
        }
        add_slice(track, &slice, partings ? before : value, partings ? before : value);
    }
}

double track_blur(const struct track *track, const struct grid *grid, int64_t time)
{
    size_t bin = grid_find(grid, time);

    if (time <= grid->edges[0] || time >= grid->edges[grid->count])
        return 0;
    return track->bins && grid->edges[bin] == time ? track->blurs[bin] : NAN;
}

void track_add(struct track *track, const struct grid *grid, struct period period, double value)
{
    track_add_with_peak(track, grid, period, value, value);
}

/* A part counts in a mean only for the time in which it is known. */
static void add_to_mean(struct extent *bin, float *known, struct extent more, double weight)
{
    double mean = (*known > 0 ? *known * extent_mean(*bin) : 0) +
                  (weight > 0 ? weight * extent_mean(more) : 0);
    double peak = *known * bin->peak + weight * more.peak, all = *known + weight;

    if (!(all > 0))
        return;
    bin->covered = larger(bin->covered, more.covered);
    bin->integral = mean / all * bin->covered;
    bin->peak = peak / all;
    *known = (float)all;
}

/* Both are on one grid. */
static void add_part(struct track *whole, const struct grid *grid, const struct track *part,
                     bool is_mean)
{
    size_t parts = part->parts ? part->parts : 1;

    make_bins(whole, grid);
    if (is_mean && !whole->known)
        whole->known = memory_new(grid->count, sizeof *whole->known);
    whole->parts += parts;
    whole->highest =
        is_mean ? larger(whole->highest, part->highest) : whole->highest + part->highest;
    for (size_t at = 0; at < grid->count; at++) {
        struct extent *bin = &whole->bins[at], more = part->bins[at];

        whole->blurs[at] = (float)larger(whole->blurs[at], part->blurs[at]);
        if (is_mean)
            add_to_mean(bin, &whole->known[at], more, more.covered * (double)parts);
        else
            *bin = (struct extent){bin->integral + more.integral,
                                   larger(bin->covered, more.covered), bin->peak + more.peak};
    }
}

/* Both grids are cut at the same marks, where the blurs are carried over. */
static struct track move_track(const struct track *track, const struct grid *from,
                               const struct grid *to)
{
    struct track moved = {.highest = track->highest, .parts = track->parts};

    make_bins(&moved, to);
    for (size_t at = 0; at < from->count; at++)
        track_add_with_peak(&moved, to, grid_bin(from, at), track_mean(track, at),
                            track_peak(track, at));
    for (size_t at = 0, same = 0; at < to->count; at++) {
        while (same + 1 < from->count && from->edges[same] < to->edges[at])
            same++;
        if (from->edges[same] == to->edges[at])
            moved.blurs[at] = track->blurs[same];
    }
    return moved;
}

void tracks_add_part(struct track whole[METRICS], const struct grid *grid,
                     const struct track part[METRICS], const struct grid *parts_grid)
{
    for (enum metric metric = 0; metric < METRICS; metric++) {
        const struct track *track = &part[metric];

        if (!track->bins || metric_kinds[metric].sum == SUM_NONE)
            continue;
        struct track moved =
            parts_grid == grid ? (struct track){0} : move_track(track, parts_grid, grid);

        add_part(&whole[metric], grid, moved.bins ? &moved : track,
                 metric_kinds[metric].sum == SUM_MEAN);
        tracks_free(&moved, 1);
    }
}

void tracks_free(struct track *tracks, size_t count)
{
    while (count--) {
        free(tracks[count].bins);
        free(tracks[count].blurs);
        free(tracks[count].known);
    }
}

void track_extend(const struct track *track, const struct grid *grid, struct period period,
                  struct extent *extent)
{
    for (struct slice slice = slice_start(grid, period, 0); track->bins && slice_next(&slice);) {
        struct extent bin = track->bins[slice.bin];
        double share = slice.seconds / period_seconds(grid_bin(grid, slice.bin));

        if (bin.covered > 0)
            extent_add(extent, extent_mean(bin), share * bin.covered);
        extent->peak = bin.peak > extent->peak ? bin.peak : extent->peak;
    }
}

struct extent track_extent(const struct track *track, const struct grid *grid, struct period period)
{
    struct extent extent = {0};

    track_extend(track, grid, period, &extent);
    return extent;
}
