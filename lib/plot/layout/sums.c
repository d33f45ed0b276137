#include "plot/layout/sums.h"

#include "base/memory.h"
#include "plot/layout/frame.h"

/* It has as many columns as the lines have buckets. */
static struct frame frame_of(const struct dataset *dataset)
{
    return (struct frame){
        {.right = (int)dataset->capacity}, dataset->from, dataset->to + 1, .grain = 1};
}

/* Returns a new array with the sum in each column, or NaN where no line has a value. */
static double *add_up(struct line *const *lines, size_t count, const struct frame *frame)
{
    double *sums = frame_means(frame, &lines[0]->trace);

    for (size_t i = 1; i < count; i++) {
        AUTO_FREE double *means = frame_means(frame, &lines[i]->trace);

        for (int x = 0; x < box_width(frame->box); x++)
            sums[x] = number_sum(sums[x], means[x]);
    }
    return sums;
}

double sums_highest(struct line *const *lines, size_t count, const struct dataset *dataset)
{
    struct frame frame = frame_of(dataset);
    AUTO_FREE double *sums = add_up(lines, count, &frame);
    double highest = 0;

    for (int x = 0; x < box_width(frame.box); x++)
        highest = fmax(highest, sums[x]);
    return highest;
}

/* Columns with one value make one bucket. */
static struct trace trace_of_columns(const double *values, const struct frame *frame)
{
    struct trace trace = {.has_means = true};
    int width = box_width(frame->box);

    for (int first = 0, end; first < width; first = end) {
        double value = values[first];

        for (end = first + 1; end < width && values[end] == value;)
            end++;
        if (isnan(value))
            continue;
        struct period period = period_part((struct period){frame->from, frame->to},
                                           (double)first / width, (double)end / width);
        float length = (float)(period.end - period.start);
        struct bucket bucket = {period.end, period.end,
                                value,      value,
                                value,      value * length,
                                length,     length,
                                1,          .after_gap = !first || isnan(values[first - 1])};

        *APPEND(trace.buckets, trace.count) = bucket;
        bucket_merge(&trace.whole, &bucket);
    }
    return trace;
}

static void make_line_of_host(struct line *line, const char *host, struct catalogue *catalogue)
{
    struct entity *entity = catalogue_own(catalogue, memory_new(1, sizeof *entity));
    size_t key = names_number_of_string(&catalogue->keys, "host");

    *entity = (struct entity){
        .label = catalogue_own(catalogue, memory_format("host %.200s", host)),
        .brief = (char *)host,
        .keys = "host",
        .values = catalogue_own(catalogue, memory_new(key + 1, sizeof *entity->values)),
        .value_count = key + 1,
    };
    entity->values[key] = (char *)host;
    line->entity = entity;
}

static const char *host_of(const struct line *line, const struct dataset *dataset)
{
    const char *host = catalogue_key(&dataset->catalogue, line->entity, "host");

    return host ? host : "";
}

static int compare_hosts(const void *left, const void *right, void *dataset)
{
    return strcmp(host_of(*(struct line *const *)left, dataset),
                  host_of(*(struct line *const *)right, dataset));
}

size_t sums_by_host(struct line **lines, size_t count, struct dataset *dataset)
{
    struct frame frame = frame_of(dataset);
    size_t hosts = 0;

    qsort_r(lines, count, sizeof(struct line *), compare_hosts, dataset);
    for (size_t first = 0, end; first < count; first = end) {
        struct line *line = lines[first];

        for (end = first + 1; end < count && !compare_hosts(&line, &lines[end], dataset);)
            end++;
        AUTO_FREE double *sums = add_up(lines + first, end - first, &frame);
        struct trace sum = trace_of_columns(sums, &frame);

        if (!sum.count)
            continue;
        trace_free(&line->trace);
        line->trace = sum;
        make_line_of_host(line, host_of(line, dataset), &dataset->catalogue);
        lines[first] = lines[hosts];
        lines[hosts++] = line;
    }
    return hosts;
}
