#include "traces/proj_load.h"

#include "base/memory.h"
#include "base/message.h"
#include "series/writer.h"
#include "traces/proj_replay.h"

constexpr int CHOSEN_BINS = 1000;
constexpr int MOST_BINS = 10 * 1000 * 1000;
constexpr int WIDENING = 10;

/* The columns of a row, and then UNTRACED, which does not count towards their 100%. */
enum share { BUSY, IDLE, OVERHEAD, COMPUTE, COMMUNICATION, UNTRACED, SHARES };

/* Bin number n starts at n times the width. */
struct bin {
    double time[SHARES];
};

/* The bins of a PE. */
struct track {
    int pe;
    int64_t first;
    struct bin *bins;
    size_t count;
};

struct load {
    int64_t width;
    bool may_widen, too_fine;
    int64_t start, end;   /* of all tracks */
    struct track *tracks; /* the last is that of the current log */
    size_t count;
    int64_t last_bin, last_bin_start; /* saves a division for most spans */
};

static struct bin *bin_of(struct track *track, int64_t number)
{
    while (track->first + (int64_t)track->count <= number)
        (void)APPEND(track->bins, track->count);
    return &track->bins[number - track->first];
}

static void add_bin(struct bin *to, const struct bin *bin)
{
    for (int i = 0; i < SHARES; i++)
        to->time[i] += bin->time[i];
}

static void widen_track(struct track *track)
{
    struct track wide = {track->pe, .first = track->first / WIDENING};

    for (size_t i = 0; i < track->count; i++)
        add_bin(bin_of(&wide, (track->first + (int64_t)i) / WIDENING), &track->bins[i]);
    free(track->bins);
    *track = wide;
}

static void widen(struct load *load)
{
    for (size_t i = 0; i < load->count; i++)
        widen_track(&load->tracks[i]);
    load->width *= WIDENING;
    load->last_bin = load->last_bin_start = 0;
}

/* Makes the bins fit the trace with this span in it. False if they cannot. */
static bool fit_bins(struct load *load, struct proj_span span)
{
    load->start = span.start < load->start ? span.start : load->start;
    load->end = span.end > load->end ? span.end : load->end;
    while (load->may_widen && load->end - load->start > load->width * CHOSEN_BINS)
        widen(load);
    load->too_fine |= (load->end - load->start) / MOST_BINS >= load->width;
    return !load->too_fine;
}

static void add_time(struct bin *bin, struct proj_span span, double time)
{
    static const enum share shares[PROJ_ACTIVITIES] = {
        [PROJ_BUSY] = BUSY,
        [PROJ_IDLE] = IDLE,
        [PROJ_OVERHEAD] = OVERHEAD,
        [PROJ_UNTRACED] = UNTRACED,
        [PROJ_COMMUNICATING] = COMMUNICATION,
    };

    bin->time[shares[span.activity]] += time;
    if (span.entry != PROJ_NO_ENTRY)
        bin->time[COMPUTE] += span.activity == PROJ_BUSY ? time : -time;
}

static void add_span(void *context, struct proj_span span)
{
    struct load *load = context;
    struct track *track = &load->tracks[load->count - 1];

    if ((span.activity > PROJ_UNTRACED && span.activity != PROJ_COMMUNICATING) ||
        !fit_bins(load, span))
        return;
    if (!track->count) {
        track->first = span.start / load->width;
        bin_of(track, track->first);
    }
    /* Only a log whose time goes back has anything before its first bin. */
    if (span.start < track->first * load->width)
        span.start = track->first * load->width;
    while (span.start < span.end) {
        if ((uint64_t)(span.start - load->last_bin_start) >= (uint64_t)load->width) {
            load->last_bin = span.start / load->width;
            load->last_bin_start = load->last_bin * load->width;
        }
        int64_t limit = load->last_bin_start + load->width;
        int64_t end = span.end < limit ? span.end : limit;

        add_time(bin_of(track, load->last_bin), span, (double)(end - span.start));
        span.start = end;
    }
}

static void end_log(void *context, const struct proj_log *log)
{
    struct load *load = context;

    load->tracks[load->count - 1].pe = log->pe;
    (void)APPEND(load->tracks, load->count);
}

/* `length` is the bin's width times the number of PEs that it sums up. */
static void write_row(struct series_writer *writer, const struct moment *time, int pe,
                      const struct bin *bin, double length)
{
    char *to = series_begin_row(writer, time, NUMBER_ROOM);
    double traced = length - bin->time[UNTRACED];

    to = pe == PROJ_UNKNOWN ? mempcpy(to, "\tall", 4) : series_put_rounded(to, pe, 0);
    for (int i = 0; i < UNTRACED; i++)
        to = series_put_rounded(to, traced > 0 ? 100 * bin->time[i] / traced : NAN, 2);
    series_end_row(writer, to);
}

static const struct bin *find_bin(const struct track *track, int64_t number)
{
    return (uint64_t)(number - track->first) < track->count ? &track->bins[number - track->first]
                                                            : NULL;
}

static void write_sample(const struct load *load, const struct proj_trace *trace, int64_t number,
                         struct series_writer *writer, const struct moment *time)
{
    const struct track *end = load->tracks + load->count;
    const struct bin *bin;
    struct bin all = {0};
    double length = 0;

    for (const struct track *track = load->tracks; track < end; track++) {
        if ((bin = find_bin(track, number)) && proj_is_worker(trace, track->pe)) {
            add_bin(&all, bin);
            length += (double)load->width;
        }
    }
    if (length > 0)
        write_row(writer, time, PROJ_UNKNOWN, &all, length);
    for (const struct track *track = load->tracks; track < end; track++)
        if ((bin = find_bin(track, number)))
            write_row(writer, time, track->pe, bin, (double)load->width);
}

static void write_series(const struct load *load, const struct proj_trace *trace, int64_t origin,
                         struct output *output)
{
    struct series_writer writer = {.output = output};
    struct moment time = {0};
    unsigned digits = 6;

    for (int64_t unit = 10; digits && load->width % unit == 0 && origin % unit == 0; unit *= 10)
        digits--;
    series_start(&writer, "\tpe\tbusy_pct\tidle_pct\toverhead_pct\tcompute_pct\tcomm_pct");
    for (int64_t number = load->start / load->width; number <= load->end / load->width; number++) {
        moment_set(&time, origin + (number + 1) * load->width, digits);
        write_sample(load, trace, number, &writer, &time);
    }
}

bool proj_load_write(struct proj_trace *trace, const struct timeline_settings *time,
                     struct output *output)
{
    static const struct proj_listener listener = {.add_span = add_span, .end_log = end_log};
    struct load load = {time->interval ? time->interval : 1, !time->interval, .start = INT64_MAX};

    (void)APPEND(load.tracks, load.count);
    bool ok = proj_replay(trace, &listener, &load) && !load.too_fine;

    if (load.too_fine)
        report("the trace is longer than the limit of %d intervals; give a longer --interval",
               MOST_BINS);
    if (ok)
        write_series(&load, trace, proj_origin(trace, time), output);
    for (size_t i = 0; i < load.count; i++)
        free(load.tracks[i].bins);
    free(load.tracks);
    return ok;
}
