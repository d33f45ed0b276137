#include "analysis/statistics.h"

#include <float.h>
#include <stddef.h>

#include "analysis/fit.h"
#include "analysis/sketch.h"
#include "base/memory.h"

constexpr int MOST_MIB = 512;
constexpr int MOST_MEMORY = MOST_MIB << 20;

/* Stamps are cut to milliseconds, so a sample that reaches no further into a phase is not in it. */
#define LEAST_SLICE 0.001

/* A process tree is sampled at uneven times, so its samples count once for each of these
 * microseconds that they stand for. */
constexpr int WEIGHT_UNIT = MICROS / 50;

/* One line in one scope. */
struct tally {
    double min, max;
    struct fit fit;
    struct extent between; /* from the line's first sample on */
    struct extent before;  /* what that one stands for, which is known only by the next */
    double count;          /* of samples; that in `fit` is of their weights */
    struct sketch sketch;
};

constexpr int BATCH = 32;

/* A line's latest samples, all of one bin. They go to the tallies of its scopes together. */
struct batch {
    double min, max;
    struct fit fit;
    double integral, seconds; /* of those that weigh() has not spread */
    size_t count;
    struct sketch_bin values[BATCH];
};

struct measured_line {
    struct cadence cadence;
    size_t bin;      /* of the last sample */
    int64_t covered; /* by the samples at its time; 0 while those are the first */
    double value;    /* their mean */
    int shared;      /* and how many they are, if more than one */
    int64_t bin_end;
    struct batch batch;
    struct tally **tallies;
    const struct quantity *quantity;
    const struct entity *entity;
};

static void *make_line(void *state, const struct quantity *quantity, const struct entity *entity)
{
    struct statistics *statistics = state;
    struct measured_line *line = memory_new(1, sizeof *line);

    *line = (struct measured_line){
        .batch = {.min = INFINITY, .max = -INFINITY},
        .tallies = memory_new(statistics->scopes.count, sizeof(struct tally *)),
        .quantity = quantity,
        .entity = entity,
    };
    statistics->memory += sizeof *line + statistics->scopes.count * sizeof(void *);
    return *APPEND(statistics->lines, statistics->line_count) = line;
}

RARE static struct tally *new_tally(struct statistics *statistics)
{
    struct tally *tally = memory_new(1, sizeof *tally);

    statistics->memory += sizeof *tally;
    tally->min = INFINITY;
    tally->max = -INFINITY;
    return tally;
}

static inline struct tally *tally_of(struct statistics *statistics, struct measured_line *line,
                                     uint32_t scope)
{
    return line->tallies[scope] ? line->tallies[scope]
                                : (line->tallies[scope] = new_tally(statistics));
}

static bool has_scope(const struct segment *segment, uint32_t scope)
{
    for (size_t i = 0; i < segment->count; i++)
        if (segment->scopes[i] == scope)
            return true;
    return false;
}

/* Adds a value for a period. If that has been counted already, the value is a correction.
 *
 * A mean belongs to all phases that it reaches into, also as their least or greatest. A reading
 * belongs only to those in which it was taken. */
static inline void spread(struct statistics *statistics, struct measured_line *line,
                          struct period period, double value, bool is_counted)
{
    const struct scopes *scopes = &statistics->scopes;
    const struct segment *own = &scopes->segments[grid_find(&scopes->grid, period.end - 1)];
    bool is_reading = line->quantity->sample == SAMPLE_READING;

    for (struct slice slice = slice_start(&scopes->grid, period, line->bin);
         !isnan(value) && slice_next(&slice);) {
        const struct segment *segment = &scopes->segments[slice.bin];

        for (size_t i = 0; i < segment->count; i++) {
            if (is_reading && segment->scopes[i] && !has_scope(own, segment->scopes[i]))
                continue;
            struct tally *tally = tally_of(statistics, line, segment->scopes[i]);
            struct extent *total = line->covered ? &tally->between : &tally->before;

            extent_add(total, value, slice.seconds);
            total->covered -= is_counted ? slice.seconds : 0;
            if (!is_counted && slice.seconds > LEAST_SLICE) {
                tally->min = fmin(tally->min, value);
                tally->max = fmax(tally->max, value);
            }
        }
    }
}

static void flush(struct statistics *statistics, struct measured_line *line)
{
    const struct segment *segment = &statistics->scopes.segments[line->bin];
    struct batch *batch = &line->batch;

    for (size_t i = 0; i < segment->count && batch->count; i++) {
        struct tally *tally = tally_of(statistics, line, segment->scopes[i]);

        tally->min = batch->min < tally->min ? batch->min : tally->min;
        tally->max = batch->max > tally->max ? batch->max : tally->max;
        tally->between.integral += batch->integral;
        tally->between.covered += batch->seconds;
        tally->count += (double)batch->count;
        fit_merge(&tally->fit, &batch->fit);
        statistics->memory += sketch_add(&tally->sketch, batch->values, batch->count);
    }
    memset(batch, 0, offsetof(struct batch, values));
    batch->min = INFINITY;
    batch->max = -INFINITY;
}

/* Samples with one stamp share the time before it. */
static void share_time(struct statistics *statistics, struct measured_line *line, double value)
{
    int64_t time = line->cadence.last;
    bool is_first = isnan(line->value);

    if (isnan(value))
        return;
    line->shared = is_first ? 1 : line->shared ? line->shared + 1 : 2;
    double change = is_first ? value : (value - line->value) / line->shared;

    line->value = is_first ? value : line->value + change;
    spread(statistics, line, (struct period){time - line->covered, time}, change, !is_first);
}

/* Gives a sample its time, where that is not simply the last interval within one bin. The first
 * sample stands for as long as the second. */
RARE static void weigh(struct statistics *statistics, struct measured_line *line, int64_t time,
                       double value)
{
    struct cadence before = line->cadence;

    if (before.started && time == before.last) {
        share_time(statistics, line, value);
        return;
    }
    struct period period = cadence_step(&line->cadence, time);
    int64_t covered = period.end - period.start;

    if (!line->covered)
        spread(statistics, line, (struct period){before.last - covered, before.last}, line->value,
               false);
    line->covered = covered;
    spread(statistics, line, period, value, false);
    statistics->disordered |= before.started && time < before.last;
    flush(statistics, line);
    line->bin = grid_find(&statistics->scopes.grid, time - 1);
    line->bin_end = statistics->scopes.grid.edges[line->bin + 1];
    line->value = value;
    line->shared = 0;
}

static uint32_t weight_of(int64_t covered)
{
    constexpr int MOST_WEIGHT = 1000000;
    int64_t count = (covered + WEIGHT_UNIT / 2) / WEIGHT_UNIT;

    return count < 1 ? 1 : count < MOST_WEIGHT ? (uint32_t)count : MOST_WEIGHT;
}

static inline void add_sample(struct statistics *statistics, struct measured_line *line,
                              int64_t time, double value)
{
    struct batch *batch = &line->batch;
    double seconds = 0;

    value = fabs(value) <= FLT_MAX ? value : NAN;
    if (line->covered && time > line->cadence.last && time <= line->bin_end) {
        line->covered = time - cadence_step(&line->cadence, time).start;
        line->value = value;
        line->shared = 0;
        seconds = (double)line->covered * 1e-6;
    } else {
        weigh(statistics, line, time, value);
    }
    if (isnan(value))
        return;
    uint32_t weight = statistics->is_uneven ? weight_of(line->covered) : 1;

    batch->min = value < batch->min ? value : batch->min;
    batch->max = value > batch->max ? value : batch->max;
    batch->integral += value * seconds;
    batch->seconds += seconds;
    if (weight == 1)
        fit_add(&batch->fit, (double)time, value);
    else
        fit_add_weighted(&batch->fit, (double)time, value, weight);
    batch->values[batch->count++] = (struct sketch_bin){weight, (float)value};
    if (batch->count == BATCH)
        flush(statistics, line);
}

/* Makes an entity's next sample stand for no more than `next`. Its first stands for as long. */
RARE static void skip_absence(struct statistics *statistics, const struct route *route,
                              struct period next)
{
    for (struct feed *feed = route->feeds; feed != route->end; feed++) {
        struct measured_line *line = feed->line;
        int64_t last = line->cadence.last;

        if (feed->recipe->is_rate)
            continue;
        if (line->cadence.started && !line->covered)
            spread(statistics, line, (struct period){last - (next.end - next.start), last},
                   line->value, false);
        line->value = NAN;
        line->cadence.last = next.start;
        line->cadence.started = true;
    }
}

RARE static void set_scopes(struct statistics *statistics, int64_t first)
{
    int64_t start = statistics->start.kind ? instant_resolve(statistics->start, first) : first;

    scopes_open(&statistics->scopes, statistics->marks, statistics->most_names,
                statistics->start.kind ? start : INT64_MIN,
                statistics->end.kind ? instant_resolve(statistics->end, start) : INT64_MAX);
}

static bool open_series(struct series_reader *reader, void *context)
{
    struct statistics *statistics = context;

    statistics->is_uneven = series_find(reader, text_of("peak_memory_mib")) < reader->count;
    router_open(&statistics->router, reader, &statistics->catalogue, make_line, statistics);
    statistics->file_count += router_has_use(&statistics->router);
    return router_has_use(&statistics->router);
}

static void take_row(void *context)
{
    struct statistics *statistics = context;
    struct router *router = &statistics->router;
    int64_t time = router->reader->time;

    if (!statistics->scopes.segments)
        set_scopes(statistics, time);
    const struct route *route = router_route(router);

    if (router_was_absent(router))
        skip_absence(statistics, route, (struct period){router->time_before, time});
    for (struct feed *feed = route->feeds; feed != route->end; feed++)
        add_sample(statistics, feed->line, time, router_value(router, feed));
    if (statistics->memory >= MOST_MEMORY && !router->reader->input->failed)
        input_fail(router->reader->input,
                   "its lines and phases need more than the limit of %d MiB; choose with -y "
                   "and --where",
                   MOST_MIB);
}

static void close_series(void *context)
{
    struct statistics *statistics = context;

    FOR_EACH (route, statistics->router.routes, statistics->router.entities.count)
        for (struct feed *feed = route->feeds; feed != route->end; feed++)
            flush(statistics, feed->line);
    if (statistics->disordered)
        input_damage(statistics->router.reader->input,
                     "some rows are not in time order, so what time they stand for is not "
                     "known; sort the series by time");
    statistics->disordered = false;
    router_close(&statistics->router);
}

struct series_listener statistics_listener(struct statistics *statistics)
{
    return (struct series_listener){open_series, take_row, close_series, statistics};
}

void statistics_read(struct series_reader *reader, void *context)
{
    series_share(reader, &(struct series_listeners){{statistics_listener(context)}, 1}, NULL, NULL);
}

void statistics_adopt_times(struct statistics *statistics, const struct facts *facts)
{
    struct instant from = instant_of_seconds(facts_number(facts, "from"));

    if (!statistics->start.kind)
        statistics->start = from.kind ? from : instant_of_seconds(facts_number(facts, "start"));
    if (!statistics->end.kind)
        statistics->end = instant_of_seconds(facts_number(facts, "end"));
}

static bool is_name(struct text key)
{
    return text_is(key, "name");
}

static void add_columns(const struct statistics *statistics, struct table *table, bool *has_names)
{
    const struct names *keys = &statistics->catalogue.keys;

    table_add_columns(table, statistics->marks->count ? "phase" : "");
    for (size_t i = 0; i < keys->count; i++) {
        *has_names |= is_name(keys->texts[i]);
        if (!is_name(keys->texts[i]))
            table_add_column(table, keys->texts[i].at);
    }
    table_add_columns(table, "column count mean min median p95 max trend_per_s integral covered_s");
    table_add_columns(table, statistics->file_count > 1 ? "file" : "");
    table_add_columns(table, *has_names ? "name" : "");
}

static void add_figures(struct table *table, const struct tally *tally, int digits)
{
    /* What a float holds. */
    int fewer = digits < FLT_DIG ? digits : FLT_DIG;
    struct extent all = {tally->between.integral + tally->before.integral,
                         tally->between.covered + tally->before.covered, 0};

    table_add_number(table, tally->count, 1);
    table_add_number(table, all.covered > 0 ? extent_mean(all) : fit_mean(&tally->fit), digits);
    table_add_number(table, tally->min, digits);
    table_add_number(table, sketch_quantile(&tally->sketch, 0.5), fewer);
    table_add_number(table, sketch_quantile(&tally->sketch, 0.95), fewer);
    table_add_number(table, tally->max, digits);
    table_add_number(table, fit_slope(&tally->fit) * MICROS, fewer);
    table_add_number(table, extent_integral(tally->between), digits);
    table_add_number(table, tally->between.covered, digits);
}

bool statistics_tabulate(const struct statistics *statistics, struct table *table, int digits)
{
    const struct catalogue *catalogue = &statistics->catalogue;
    bool has_names = false;

    if (!catalogue_check(catalogue))
        return false;
    add_columns(statistics, table, &has_names);
    for (size_t i = 0; i < statistics->scopes.order_count * statistics->line_count; i++) {
        uint32_t scope = statistics->scopes.order[i / statistics->line_count];
        const struct measured_line *line = statistics->lines[i % statistics->line_count];

        if (!line->tallies[scope])
            continue;
        if (statistics->marks->count)
            table_add_text(table, scope ? statistics->marks->names.texts[scope - 1].at : "all");
        for (size_t key = 0; key < catalogue->keys.count; key++)
            if (!is_name(catalogue->keys.texts[key]))
                table_add_text(
                    table, catalogue_key(catalogue, line->entity, catalogue->keys.texts[key].at));
        table_add_text(table, line->quantity->name);
        add_figures(table, line->tallies[scope], digits);
        if (statistics->file_count > 1)
            table_add_text(table, line->quantity->file);
        if (has_names)
            table_add_text(table, catalogue_key(catalogue, line->entity, "name"));
    }
    return true;
}

void statistics_free(struct statistics *statistics)
{
    for (size_t i = 0; i < statistics->line_count; i++) {
        AUTO_FREE struct tally **tallies = statistics->lines[i]->tallies;

        for (size_t scope = 0; scope < statistics->scopes.count; scope++) {
            if (tallies[scope])
                sketch_free(&tallies[scope]->sketch);
            free(tallies[scope]);
        }
        free(statistics->lines[i]);
    }
    free(statistics->lines);
    scopes_close(&statistics->scopes);
    catalogue_free(&statistics->catalogue);
}
