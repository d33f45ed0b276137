#include "analysis/run_breakdown.h"

#include "base/memory.h"

enum { MPI_COUNT = STATES, THROTTLED, IO_BYTES, VALUES };

/* A rank that spins has a stray sample or two in its own code, and so up to this share. */
static const double most_idle_computing = 0.05;

/* Those of one source: "all", or "rank 3". */
struct rows {
    struct cadence cadence;
    struct rank rank;
};

static void add_to_rank(struct rank *rank, struct period period, const double *values)
{
    double seconds = period_seconds(period);
    bool is_idle = values[STATE_COMPUTING] + values[STATE_UNSAMPLED] <= 100 * most_idle_computing &&
                   !(values[IO_BYTES] > 0);

    if (is_idle && rank->idle.end != period.start) {
        rank->idle.start = period.start;
        rank->idle_times = (struct times){0};
    }
    /* What a rank does once it is told to end does not undo a long wait. */
    if (is_idle)
        rank->idle.end = period.end;
    for (enum state state = 0; state < STATES; state++) {
        rank->times.in[state] += seconds * values[state] / 100;
        rank->idle_times.in[state] += is_idle ? seconds * values[state] / 100 : 0;
    }
    rank->has_mpi |= values[MPI_COUNT] > 0;
}

/* A state that the job is never in needs no track. */
static void add_to_tracks(const struct run *run, struct track tracks[METRICS], struct period period,
                          const double *values)
{
    for (enum state state = 0; state < STATES; state++)
        if (values[state] > 0 || tracks[metric_of_state(state)].bins)
            track_add(&tracks[metric_of_state(state)], &run->grid, period, values[state] / 100);
    track_add(&tracks[METRIC_STATE_TREES], &run->grid, period, 1);
    track_add(&tracks[METRIC_THROTTLED], &run->grid, period, values[THROTTLED] / 100);
}

void run_breakdown_read(struct run *run, struct series_reader *reader)
{
    static const char *const more[] = {"mpi_count", "throttled_pct", "io_bytes"};
    const char *own_rank = reader->origin.keys[ORIGIN_RANK];
    size_t places[VALUES], key = series_find(reader, text_of("source")), count = 0;
    AUTO_FREE struct rows *sources = NULL;
    struct track tracks[METRICS] = {0};
    struct names names = {0};

    for (size_t i = 0; i < VALUES; i++)
        places[i] =
            series_find(reader, text_of(i < STATES ? state_kinds[i].column : more[i - STATES]));
    while (series_next(reader)) {
        struct text name = series_text(reader, key);
        size_t number = names_number(&names, name);
        double values[VALUES], sum = 0;

        if (number == count)
            (void)APPEND(sources, count);
        struct period period =
            period_within(cadence_step(&sources[number].cadence, reader->time), run->period);

        for (size_t i = 0; i < VALUES; i++) {
            values[i] = series_value_or_nan(reader, places[i]);
            sum += i < STATES ? values[i] : 0;
        }
        if (!(sum > 0) || period.end <= period.start)
            continue;
        add_to_rank(&sources[number].rank, period, values);
        if (text_is(name, "all"))
            add_to_tracks(run, tracks, period, values);
    }
    for (size_t i = 0; i < count; i++) {
        struct text name = names.texts[i];

        if (own_rank ? !text_is(name, "all") : !text_skip(&name, "rank "))
            continue;
        sources[i].rank.name = text_copy(own_rank ? text_of(own_rank) : name);
        *APPEND(run->activity.ranks, run->activity.rank_count) = sources[i].rank;
    }
    tracks_add_part(run->tracks, &run->grid, tracks, &run->grid);
    tracks_free(tracks, METRICS);
    names_free(&names);
}

void run_add_times(const struct run *run, struct period period, struct times *times)
{
    for (enum state state = 0; state < STATES; state++)
        times->in[state] +=
            track_extent(&run->tracks[metric_of_state(state)], &run->grid, period).integral;
}

double run_state_share(const struct run *run, enum state state, size_t bin)
{
    const struct track *track = &run->tracks[metric_of_state(state)];
    const struct track *trees = &run->tracks[METRIC_STATE_TREES];

    return trees->bins ? (track->bins ? track->bins[bin].integral : 0) / trees->bins[bin].integral
                       : NAN;
}
