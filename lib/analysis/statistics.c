#include "analysis/statistics.h"

#include <float.h>
#include <stdlib.h>

#include "analysis/cadence.h"
#include "analysis/fit.h"
#include "analysis/sketch.h"
#include "base/memory.h"
#include "base/message.h"
#include "series/router.h"

enum { MOST_MIB = 512, MOST_MEMORY = MOST_MIB << 20 };

/* Values, each times the microseconds that it stands for. */
struct weighted {
    double sum, weight;
};

/* One line in one scope. */
struct tally {
    double min, max;
    struct fit fit;
    struct weighted between; /* from the line's first sample on */
    struct weighted before;  /* what that one stands for, which is known only by the next */
    struct sketch sketch;
};

struct measured_line {
    const struct segment *segment; /* of the last sample */
    int64_t time, usual;
    int64_t covered; /* by the samples at `time`; 0 while those are the first */
    double value;    /* their mean */
    int shared;      /* and how many they are, if more than one */
    struct tally **tallies;
    const struct quantity *quantity;
    const struct entity *entity;
};

static void *make_line(void *state, const struct quantity *quantity, const struct entity *entity)
{
    struct statistics *statistics = state;
    struct measured_line *line = memory_new(1, sizeof *line);

    *line = (struct measured_line){
        .segment = statistics->scopes.segments,
        .time = INT64_MAX,
        .tallies = memory_new(statistics->scopes.count, sizeof(struct tally *)),
        .quantity = quantity,
        .entity = entity,
    };
    statistics->memory += statistics->scopes.count * sizeof(void *);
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

/* Adds `value` for the time from `from` to `to`, and counts that time `times` times. */
static void spread(struct statistics *statistics, struct measured_line *line, int64_t from,
                   int64_t to, double value, int times)
{
    for (const struct segment *segment = scopes_find(&statistics->scopes, from + 1);
         segment->start < to && !isnan(value); segment++) {
        double length = (double)((segment[1].start < to ? segment[1].start : to) -
                                 (segment->start > from ? segment->start : from));

        for (size_t i = 0; i < segment->count; i++) {
            struct tally *tally = tally_of(statistics, line, segment->scopes[i]);
            struct weighted *total = line->covered ? &tally->between : &tally->before;

            total->sum += value * length;
            total->weight += times * length;
        }
    }
}

/* Samples with one stamp share the time before it. */
static void share_time(struct statistics *statistics, struct measured_line *line, double value)
{
    bool is_first = isnan(line->value);

    if (isnan(value))
        return;
    line->shared = is_first ? 1 : line->shared ? line->shared + 1 : 2;
    double change = is_first ? value : (value - line->value) / line->shared;

    line->value = is_first ? value : line->value + change;
    spread(statistics, line, line->time - line->covered, line->time, change, is_first);
}

/* Gives a sample its time, where that is not simply the last interval within one segment. */
RARE static void weigh(struct statistics *statistics, struct measured_line *line, int64_t time,
                       double value)
{
    if (time == line->time) {
        share_time(statistics, line, value);
        return;
    }
    if (time > line->time) {
        int64_t covered = cadence_cover(&line->usual, time - line->time);

        if (!line->covered)
            spread(statistics, line, line->time - covered, line->time, line->value, 1);
        line->covered = covered;
        spread(statistics, line, time - covered, time, value, 1);
    } else {
        statistics->disordered |= line->time != INT64_MAX;
        line->covered = 0;
    }
    line->segment = scopes_find(&statistics->scopes, time);
    line->time = time;
    line->value = value;
    line->shared = 0;
}

static inline void add_sample(struct statistics *statistics, struct measured_line *line,
                              int64_t time, double value)
{
    double weight = 0;

    value = fabs(value) <= FLT_MAX ? value : NAN;
    if (time > line->time && time <= line->segment[1].start && line->covered) {
        line->covered = cadence_cover(&line->usual, time - line->time);
        line->time = time;
        line->value = value;
        line->shared = 0;
        weight = (double)line->covered;
    } else {
        weigh(statistics, line, time, value);
    }
    for (size_t i = 0; i < line->segment->count && !isnan(value); i++) {
        struct tally *tally = tally_of(statistics, line, line->segment->scopes[i]);

        tally->min = value < tally->min ? value : tally->min;
        tally->max = value > tally->max ? value : tally->max;
        tally->between.sum += value * weight;
        tally->between.weight += weight;
        fit_add(&tally->fit, (double)time, value);
        sketch_add(&tally->sketch, (float)value, &statistics->memory);
    }
}

RARE static void set_scopes(struct statistics *statistics, int64_t first)
{
    int64_t start = statistics->start.kind ? instant_resolve(statistics->start, first) : first;

    scopes_open(&statistics->scopes, statistics->marks, statistics->start.kind ? start : INT64_MIN,
                statistics->end.kind ? instant_resolve(statistics->end, start) : INT64_MAX);
}

void statistics_read(struct statistics *statistics, struct input *input)
{
    struct router router;

    statistics->catalogue.tables = TABLES_BY_OWN_KEYS;
    if (!router_open(&router, input, &statistics->catalogue, make_line, statistics))
        return;
    statistics->file_count++;
    while (statistics->memory < MOST_MEMORY && series_next(&router.reader)) {
        if (!statistics->scopes.segments)
            set_scopes(statistics, router.reader.time);
        const struct route *route = router_route(&router);

        for (struct feed *feed = route->feeds; feed != route->end; feed++)
            add_sample(statistics, feed->line, router.reader.time, router_value(&router, feed));
    }
    if (statistics->memory >= MOST_MEMORY)
        input_fail(input,
                   "its lines and phases need more than the limit of %d MiB; choose with -y "
                   "and --where",
                   MOST_MIB);
    else if (statistics->disordered)
        input_damage(input, "some rows are not in time order, so what time they stand for is not "
                            "known; sort the series by time");
    statistics->disordered = false;
    router_close(&router);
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

static void add_figures(struct table *table, struct tally *tally, int digits)
{
    /* What a float holds. */
    int fewer = digits < FLT_DIG ? digits : FLT_DIG;
    double weight = tally->between.weight + tally->before.weight;

    table_add_number(table, tally->fit.count, 1);
    table_add_number(table,
                     weight > 0 ? (tally->between.sum + tally->before.sum) / weight
                                : fit_mean(&tally->fit),
                     digits);
    table_add_number(table, tally->min, digits);
    table_add_number(table, sketch_quantile(&tally->sketch, 0.5), fewer);
    table_add_number(table, sketch_quantile(&tally->sketch, 0.95), fewer);
    table_add_number(table, tally->max, digits);
    table_add_number(table, fit_slope(&tally->fit) * MICROS, fewer);
    table_add_number(table, tally->between.weight > 0 ? tally->between.sum / MICROS : NAN, digits);
    table_add_number(table, tally->between.weight / MICROS, digits);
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
    if (!table->cell_count)
        report("no row has the chosen keys and a number, within the chosen time");
    return table->cell_count > 0;
}

void statistics_free(struct statistics *statistics)
{
    for (size_t i = 0; i < statistics->line_count; i++) {
        struct tally **tallies = statistics->lines[i]->tallies;

        for (size_t scope = 0; scope < statistics->scopes.count; scope++) {
            if (tallies[scope])
                sketch_free(&tallies[scope]->sketch);
            free(tallies[scope]);
        }
        free(tallies);
        free(statistics->lines[i]);
    }
    free(statistics->lines);
    scopes_close(&statistics->scopes);
    catalogue_free(&statistics->catalogue);
}
