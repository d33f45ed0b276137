/* Reads nvidia-smi stats: "0, gpuUtil , 1580930970350480, 7", a GPU, a metric, Unix time in
 * microseconds and a value. Each metric has its own clock and comes in batches, so where there are
 * several, their samples are put in order of time, and those of one instant share a row. */
#include <math.h>
#include <stdlib.h>

#include "base/csv.h"
#include "base/memory.h"
#include "formats/dialect.h"
#include "formats/gpu/smi_family.h"

constexpr int LOOK_AHEAD = 3000;          /* lines in which every metric will have come */
constexpr int INSTANT = 1000;             /* microseconds */
constexpr int LONGEST_WAIT = 30 * MICROS; /* for a metric that has fallen silent */
constexpr int MOST_PENDING = 1024;
constexpr int MOST_QUEUES = 64;

struct layout {
    enum smi_kind kind;
    const char *fault;
    enum smi_column metric;
    struct span gpu, stamp;
    struct cell value;
};

struct pending_row {
    int64_t time;
    double values[SMI_VALUES];
};

/* The rows of one GPU that a slower metric may still add to or come before. */
struct queue {
    int64_t latest[SMI_VALUES];
    size_t first, count;
    struct pending_row rows[MOST_PENDING];
};

struct reader {
    struct filter *filter;
    uint32_t metrics;
    struct queue *queues[MOST_QUEUES];
};

static void parse_line(struct text line, bool cut, struct layout *layout)
{
    struct text fields[5];
    struct smi_row aside = {0};
    size_t count = csv_split(line, csv_separator(line), fields, COUNT(fields));
    bool whole;

    count -= count == 5 && !fields[4].length;
    *layout = (struct layout){.kind = SMI_DAMAGED, .fault = "not a GPU, metric, time and value"};
    if (count == 4 && text_ends(fields[0], "GPU_id") && text_is(fields[2], "us")) {
        *layout =
            (struct layout){.kind = SMI_HEADING, .metric = smi_column_named(SMI_STATS, fields[1])};
    } else if (smi_learn_aside(line, &aside)) {
        layout->kind = SMI_IGNORED;
    } else if (count == 4 && text_is_digits(fields[0]) && fields[0].length <= 4 &&
               fields[1].length && is_letter(*fields[1].at) && text_is_digits(fields[2]) &&
               fields[2].length == 16) {
        layout->metric = smi_column_named(SMI_STATS, fields[1]);
        layout->gpu = text_span(line.at, fields[0]);
        layout->stamp = text_span(line.at, fields[2]);
        layout->fault =
            layout->metric == SMI_UNKNOWN || cut
                ? NULL
                : smi_value_parse(layout->metric, line.at, fields[3], &layout->value, &whole);
        layout->kind = layout->fault ? SMI_DAMAGED : SMI_ROW;
    }
}

static unsigned recognise(struct text line)
{
    struct layout layout;

    parse_line(line, false, &layout);
    return layout.kind >= SMI_HEADING ? FAMILY_GPU : 0;
}

static uint32_t find_metrics(struct input *input)
{
    struct layout layout;
    struct text line;
    size_t offset = 0;
    uint32_t metrics = 0;

    for (int i = 0; i < LOOK_AHEAD; i++) {
        if (!input_peek(input, &offset, &line, metrics ? INPUT_BRIEFLY : INPUT_FOREVER))
            break;
        parse_line(line, false, &layout);
        if (layout.kind >= SMI_HEADING && layout.metric != SMI_UNKNOWN)
            metrics |= 1U << layout.metric;
    }
    return metrics;
}

static void declare(struct filter *filter, uint32_t metrics)
{
    smi_declare(filter,
                &(struct smi_header){.present = metrics | SMI_BIT(SMI_TIME) | SMI_BIT(SMI_INDEX)});
}

static void learn(void *state, struct text line, void *learnt)
{
    struct reader *reader = state;
    struct filter *filter = reader->filter;
    struct layout *layout = learnt;

    parse_line(line, filter->input.cut, layout);
    if (layout->kind != SMI_ROW)
        return;
    if (layout->metric != SMI_UNKNOWN && !(reader->metrics >> layout->metric & 1))
        declare(filter, reader->metrics | 1U << layout->metric);
    if (layout->metric == SMI_UNKNOWN || !(reader->metrics >> layout->metric & 1))
        layout->kind = SMI_IGNORED;
    else if (filter->input.cut)
        input_damage(&filter->input, "the last line has no newline, so its value is nan");
}

static void write_first(struct filter *filter, struct queue *queue, size_t gpu)
{
    struct series_writer *series = &filter->series;
    const struct pending_row *row = &queue->rows[queue->first];
    struct moment time = {0};

    moment_set(&time, row->time, 6);
    char *to = series_begin_row(series, &time, 0);

    *to++ = '\t';
    to = number_put_integer(to, gpu);
    for (unsigned i = 0; i < series->count; i++) {
        *to++ = '\t';
        to = number_put(to, row->values[series->chosen[i]]);
    }
    series_end_row(series, to);
    queue->first = (queue->first + 1) % MOST_PENDING;
    queue->count--;
}

static struct pending_row *row_at(struct queue *queue, size_t index)
{
    return &queue->rows[(queue->first + index) % MOST_PENDING];
}

static struct pending_row *row_for(struct queue *queue, int64_t time, enum smi_column metric)
{
    size_t index = queue->count;

    while (index && row_at(queue, index - 1)->time > time)
        index--;
    for (size_t near = index ? index - 1 : 0; near <= index && near < queue->count; near++)
        if (llabs(row_at(queue, near)->time - time) < INSTANT &&
            isnan(row_at(queue, near)->values[metric]))
            return row_at(queue, near);
    for (size_t i = queue->count++; i > index; i--)
        *row_at(queue, i) = *row_at(queue, i - 1);
    struct pending_row *row = row_at(queue, index);

    row->time = time;
    for (int i = 0; i < SMI_VALUES; i++)
        row->values[i] = NAN;
    return row;
}

static void enqueue(struct reader *reader, const char *line, const struct layout *sample)
{
    size_t gpu = (size_t)number_of_digits(text_at(line, sample->gpu));
    int64_t time = number_of_digits(text_at(line, sample->stamp)), settled = time;

    if (gpu >= MOST_QUEUES) {
        input_fail(&reader->filter->input,
                   "has more than the limit of %d GPUs for a stats log of "
                   "several metrics",
                   MOST_QUEUES);
        return;
    }
    if (!reader->queues[gpu])
        reader->queues[gpu] = memory_new(1, sizeof *reader->queues[gpu]);
    struct queue *queue = reader->queues[gpu];

    row_for(queue, time, sample->metric)->values[sample->metric] = cell_value(line, sample->value);
    queue->latest[sample->metric] = time;
    for (uint32_t rest = reader->metrics; rest; rest &= rest - 1)
        if (queue->latest[__builtin_ctz(rest)] < settled)
            settled = queue->latest[__builtin_ctz(rest)];
    if (settled < time - LONGEST_WAIT)
        settled = time - LONGEST_WAIT;
    while (queue->count == MOST_PENDING ||
           (queue->count && row_at(queue, 0)->time < settled - INSTANT))
        write_first(reader->filter, queue, gpu);
}

/* With one metric there is nothing to put in order, and the stamp is copied as text. */
static void write_directly(struct filter *filter, const char *line, const struct layout *sample)
{
    struct series_writer *series = &filter->series;
    const char *stamp = line + sample->stamp.at;
    char *to = output_reserve(series->output, (size_t)3 * NUMBER_ROOM);

    to = mempcpy(to, stamp, 10);
    *to++ = '.';
    to = series_put_text(mempcpy(to, stamp + 10, 6), text_at(line, sample->gpu));
    *to++ = '\t';
    series_end_row(series, cell_put(to, line, sample->value));
}

static void read_log(struct filter *filter, struct text sign)
{
    struct reader reader = {.filter = filter, .metrics = find_metrics(&filter->input)};
    struct layouts layouts;
    struct text line;

    (void)sign;
    declare(filter, reader.metrics);
    reader.metrics &= filter->series.written;
    layouts_open(&layouts, &filter->input, sizeof(struct layout), learn, &reader);
    for (const struct layout *layout; (layout = layouts_next(&layouts, &line));) {
        if (layout->kind == SMI_DAMAGED)
            input_skip(&filter->input, layout->fault, line);
        if (layout->kind != SMI_ROW)
            continue;
        filter->samples++;
        if (filter->series.count == 1)
            write_directly(filter, line.at, layout);
        else
            enqueue(&reader, line.at, layout);
    }
    layouts_close(&layouts);
    for (size_t gpu = 0; gpu < MOST_QUEUES; gpu++) {
        while (reader.queues[gpu] && reader.queues[gpu]->count)
            write_first(filter, reader.queues[gpu], gpu);
        free(reader.queues[gpu]);
    }
}

const struct dialect smi_stats_dialect = {"nvidia-smi stats log", recognise, .read = read_log};
