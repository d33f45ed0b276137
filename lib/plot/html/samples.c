#include "plot/html/samples.h"

#include <inttypes.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/zone.h"
#include "plot/draw/heat_map.h"
#include "plot/layout/colours.h"
#include "plot/layout/panel_labels.h"
#include "plot/output/encoding.h"

constexpr size_t MOST_BYTES = 690000;   /* before base64 */
constexpr size_t MOST_BUCKETS = 130000; /* of one panel */
constexpr size_t FEWEST_COLUMNS = 16;
constexpr int SAMPLE_DIGITS = 6;
constexpr int MEAN_DIGITS = 3;

struct part {
    const struct placed_panel *placed; /* or NULL for the marks */
    size_t columns;
    struct text packed;
};

struct encoder {
    struct output json;
    const struct layout *layout;
    size_t columns;
    int64_t tick; /* the microseconds in a unit of the times that are written */
};

static double seconds_of(const struct encoder *encoder, int64_t time)
{
    return (double)(time - encoder->layout->axis.origin) / MICROS;
}

/* Writes `digits` significant digits, or more if differences as small as `step` need them. */
static void put_number(struct output *json, double value, int digits, double step)
{
    char *to = output_reserve(json, NUMBER_ROOM + 1);
    double decimals = fmax(digits - 1 - floor(log10(fabs(value))), -floor(log10(step)));

    if (value == 0 || (decimals <= 6 && fabs(value) < 1e12))
        to = number_put_rounded(to, value, value == 0 || decimals < 0 ? 0 : (unsigned)decimals);
    else
        to += sprintf(to, "%.*g", (int)fmin(decimals + 1 + floor(log10(fabs(value))), 15), value);
    *to++ = ',';
    json->at = to;
}

/* Each list is written with a comma after every item. */
static void end_list(struct output *json, const char *closing)
{
    json->at -= json->at[-1] == ',';
    output_text(json, text_of(closing));
}

/* For each bucket: how long after the last it starts, or -1 less than that after a gap; and its
 * length. */
static void write_times(struct encoder *encoder, const struct trace *trace)
{
    int64_t origin = encoder->layout->axis.from, last = 0;

    output_format(&encoder->json, "\"times\":[");
    FOR_EACH (bucket, trace->buckets, trace->count) {
        int64_t end = (bucket->last - origin) / encoder->tick;
        int64_t start = trace->has_means && !bucket->after_gap
                            ? last
                            : (bucket_start(bucket) - origin) / encoder->tick;

        start = start < last ? last : start;
        end = end < start ? start : end;
        put_number(&encoder->json, (double)(bucket->after_gap ? last - start - 1 : start - last), 0,
                   1);
        put_number(&encoder->json, (double)(end - start), 0, 1);
        last = end;
    }
    end_list(&encoder->json, "],");
}

static bool have_same_times(const struct trace *a, const struct trace *b)
{
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (bucket_start(&a->buckets[i]) != bucket_start(&b->buckets[i]) ||
            a->buckets[i].last != b->buckets[i].last ||
            a->buckets[i].after_gap != b->buckets[i].after_gap)
            return false;
    return a->count == b->count && a->has_means == b->has_means;
}

enum statistic { MEANS, LEAST, GREATEST };

/* A sample by itself keeps the digits of its log. A cell of a heat map may be a spike. */
static void write_values(struct output *json, const struct trace *trace,
                         const struct placed_panel *placed, enum statistic statistic)
{
    const struct panel *panel = placed->panel;
    double least_spike = panel->heat_map ? heat_map_least_spike(trace, &placed->frame) : NAN;
    double step = (panel->axis.high - panel->axis.low) / 100;

    output_format(json, "\"%s\":[", (const char *[]){"means", "least", "greatest"}[statistic]);
    for (size_t i = 0; i < trace->count; i++) {
        const struct bucket *bucket = &trace->buckets[i];
        double spike = panel->heat_map ? trace_spike(trace, i, least_spike) : NAN;
        double value = statistic == LEAST      ? bucket->min
                       : statistic == GREATEST ? bucket->max
                       : isnan(spike)          ? bucket_mean(bucket)
                                               : spike;

        put_number(json, value * panel->scale, bucket->count == 1 ? SAMPLE_DIGITS : MEAN_DIGITS,
                   step);
    }
    end_list(json, "],");
}

/* By these a finding marks the line. */
static void write_keys(struct output *json, const struct line *line, const struct dataset *dataset)
{
    static const char *const keys[] = {"host", "rank", "gpu"};
    const char *source = catalogue_key(&dataset->catalogue, line->entity, "source");

    output_format(json, "\"keys\":{");
    for (size_t i = 0; i < COUNT(keys); i++) {
        const char *value = catalogue_key(&dataset->catalogue, line->entity, keys[i]);

        if (!value && source && strcmp(keys[i], "rank") == 0 &&
            text_starts(text_of(source), "rank "))
            value = source + strlen("rank ");
        if (value) {
            output_format(json, "\"%s\":", keys[i]);
            json_write_string(json, value);
            output_format(json, ",");
        }
    }
    end_list(json, "},");
}

/* A line with no times has those of the one before it. */
static void write_line(struct encoder *encoder, const struct placed_panel *placed, size_t index,
                       const struct trace *trace, const struct trace *before)
{
    const struct panel *panel = placed->panel;
    struct output *json = &encoder->json;
    AUTO_FREE char *label = panel_line_label(panel, index);

    output_format(json, "{\"label\":");
    json_write_string(json, label);
    output_format(json, ",\"colour\":\"#%06x\",", panel->colours[index]);
    write_keys(json, panel->lines[index], encoder->layout->sheet.dataset);
    if (!index || !have_same_times(trace, before))
        write_times(encoder, trace);
    write_values(json, trace, placed, MEANS);
    if (!panel->heat_map && index >= panel->stacked && trace_mean_spread(trace) > 0) {
        write_values(json, trace, placed, LEAST);
        write_values(json, trace, placed, GREATEST);
    }
    end_list(json, "},");
}

static void write_panel(struct encoder *encoder, const struct placed_panel *placed)
{
    const struct panel *panel = placed->panel;
    const struct frame *frame = &placed->frame;
    struct output *json = &encoder->json;
    AUTO_FREE char *remark =
        memory_format("%s", panel->heat_map ? panel->runs[panel->lines[0]->run].label : "");
    size_t count =
        panel->heat_map ? panel_measured(panel) : placed->legend.count - !!panel->left_out;
    struct trace before = {0};

    if (panel->heat_map && panel->several_entities)
        memory_append(&remark, *remark ? ", " : "", "by %s", panel->lines[0]->entity->keys);
    if (panel->left_out)
        memory_append(&remark, *remark ? ", " : "", "%zu more left out", panel->left_out);
    output_format(json, "{\"label\":");
    json_write_string(json, panel->label);
    output_format(json, ",\"remark\":");
    json_write_string(json, remark);
    output_format(json, ",\"keys\":");
    json_write_string(json, panel->several_entities ? panel->lines[0]->entity->keys : "");
    output_format(
        json,
        ",\"low\":%.15g,\"high\":%.15g,\"isLogarithmic\":%d,\"isMap\":%d,\"stacked\":%zu,\"lines\":[",
        frame->low * panel->scale, frame->high * panel->scale, frame->is_logarithmic,
        panel->heat_map, panel->stacked);
    for (size_t i = 0; i < count; i++) {
        struct trace trace = trace_copy(&panel->lines[i]->trace);

        if (trace.count > encoder->columns)
            trace_merge_columns(&trace, frame->from,
                                (double)(frame->to - frame->from) / (double)encoder->columns);
        write_line(encoder, placed, i, &trace, &before);
        trace_free(&before);
        before = trace;
    }
    trace_free(&before);
    end_list(json, "]}");
}

static void write_span(struct encoder *encoder, const struct lane *lane, size_t index,
                       struct period period)
{
    int64_t shift = encoder->layout->axis.from - lane->frame.from;

    output_format(&encoder->json, "[%.6f,%.6f,", seconds_of(encoder, period.start + shift),
                  seconds_of(encoder, period.end + shift));
    json_write_string(&encoder->json, lane_name(lane, index));
    if (lane->done)
        output_format(&encoder->json, ",%zu],", lane->done[index]);
    else
        output_format(&encoder->json, ",%u],", lane->tints[lane->marks[index]->name]);
}

/* A span is its start, its end, its name, and its tint or, for a step, its number. Of too many
 * marks, only those that win a column are given. */
static void write_lane(struct encoder *encoder, const struct lane *lane)
{
    bool is_thinned = lane->count > encoder->columns;
    AUTO_FREE long *columns = is_thinned ? lane_columns(lane, (int)encoder->columns) : NULL;
    struct period whole = {lane->frame.from, lane->frame.to};

    output_format(&encoder->json, "{\"kind\":\"%s\",\"isThinned\":%d,\"hasLabel\":%d,\"label\":",
                  mark_kind_names[lane->kind], is_thinned, lane->has_label);
    json_write_string(&encoder->json, lane->label);
    output_format(&encoder->json, ",\"spans\":[");
    for (size_t i = 0; !is_thinned && i < lane->count; i++)
        write_span(encoder, lane, i, (struct period){lane->marks[i]->start, lane->marks[i]->end});
    for (size_t x = 0, end; is_thinned && x < encoder->columns; x = end) {
        for (end = x + 1; end < encoder->columns && columns[end] == columns[x];)
            end++;
        if (columns[x] != NO_MARK)
            write_span(encoder, lane, (size_t)columns[x],
                       period_part(whole, (double)x / (double)encoder->columns,
                                   (double)end / (double)encoder->columns));
    }
    end_list(&encoder->json, "]},");
}

/* Pairs of an elapsed time and, from then on, what to add to it for the local clock. A zone's
 * offset changes on a quarter of an hour. */
static void write_clocks(struct encoder *encoder)
{
    const struct time_axis *axis = &encoder->layout->axis;
    int64_t quarter = (int64_t)15 * MINUTE, last = INT64_MAX;
    int64_t step = quarter * ((axis->to - axis->from) / MICROS / quarter / 40000 + 1);

    output_format(&encoder->json, "\"clocks\":[");
    for (int64_t time = axis->from / MICROS / quarter * quarter;
         time <= axis->to / MICROS && (axis->clock || ticks_is_dated(axis->from)); time += step)
        if (zone_offset(time) != last)
            output_format(&encoder->json, "[%.6f,%.6f],", seconds_of(encoder, time * MICROS),
                          (double)axis->origin / MICROS + (double)(last = zone_offset(time)));
    end_list(&encoder->json, "],");
}

static void write_axis_and_marks(struct encoder *encoder)
{
    const struct layout *layout = encoder->layout;
    const struct time_axis *axis = &layout->axis;
    struct output *json = &encoder->json;
    int64_t markers[2];

    output_format(
        json,
        "{\"origin\":%.6f,\"from\":%.6f,\"to\":%.6f,\"tick\":%g,\"byClock\":%d,\"isDated\":%d,\"runs\":%zu,\"title\":",
        (double)axis->origin / MICROS, seconds_of(encoder, axis->from),
        seconds_of(encoder, axis->to), (double)encoder->tick / MICROS, axis->clock,
        ticks_is_dated(axis->from), layout->sheet.dataset->run_count);
    json_write_string(json, layout->sheet.title ? layout->sheet.title : "");
    output_format(json, ",\"markers\":[");
    for (size_t i = layout_markers(layout, markers); i-- > 0;)
        output_format(json, "%.6f,", seconds_of(encoder, markers[i]));
    end_list(json, "],\"tints\":[");
    for (size_t i = 0; i < TINTS; i++)
        output_format(json, "\"#%06x\",", colour_of_tint(i));
    end_list(json, "],\"shades\":[");
    for (int i = 0; i < 64; i++)
        output_format(json, "\"#%06x\",", heat_map_colour(i, 64));
    end_list(json, "],");
    write_clocks(encoder);
    output_format(json, "\"lanes\":[");
    FOR_EACH (lane, layout->lanes.all, layout->lanes.count)
        write_lane(encoder, lane);
    end_list(json, "]}");
}

static void pack(struct part *part, const struct layout *layout)
{
    int64_t span = layout->axis.to - layout->axis.from;
    struct encoder encoder = {
        .layout = layout, .columns = part->columns, .tick = span < (int64_t)10 * MICROS ? 1 : 1000};

    output_open(&encoder.json, OUTPUT_KEPT);
    if (part->placed)
        write_panel(&encoder, part->placed);
    else
        write_axis_and_marks(&encoder);
    free((char *)part->packed.at);
    part->packed = encoding_deflate(output_held(&encoder.json));
    output_close(&encoder.json);
}

/* Returns the largest that can still shrink, or NULL if they fit. */
static struct part *find_too_large(struct part *parts, size_t count)
{
    struct part *largest = NULL;
    size_t size = 0;

    FOR_EACH (part, parts, count) {
        size += part->packed.length;
        if (part->columns > FEWEST_COLUMNS &&
            (!largest || part->packed.length > largest->packed.length))
            largest = part;
    }
    return size > MOST_BYTES ? largest : NULL;
}

void samples_write(struct output *output, const struct layout *layout)
{
    size_t count = layout->sheet.count + 1;
    AUTO_FREE struct part *parts = memory_new(count, sizeof *parts);

    for (size_t i = 0; i < count; i++) {
        size_t rows = i ? layout->sheet.panels[i - 1].count : 3 * layout->lanes.count;

        parts[i] = (struct part){i ? &layout->placed[i - 1] : NULL, .columns = FULL_CAPACITY};
        while (parts[i].columns > FEWEST_COLUMNS && parts[i].columns * rows > MOST_BUCKETS)
            parts[i].columns /= 2;
        pack(&parts[i], layout);
    }
    for (struct part *part; (part = find_too_large(parts, count)); pack(part, layout))
        part->columns /= 2;
    FOR_EACH (part, parts, count) {
        output_format(output, "<template>");
        encoding_write_base64(output, part->packed);
        output_format(output, "</template>\n");
        free((char *)part->packed.at);
    }
}
