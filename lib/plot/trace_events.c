#include "plot/trace_events.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/atomic_write.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/message.h"
#include "plot/layout/lanes.h"
#include "plot/operands.h"
#include "series/router.h"

/* Above any pid of Linux, so that the events can be joined with those of a real process. */
constexpr int PROCESS = 5000000;

struct counter {
    char *opening; /* of each of its events, up to the value */
    struct cadence cadence;
    double value; /* that was written last, or NaN */
    bool is_mean, is_idle_when_absent;
};

struct exporter {
    struct output output;
    struct dataset dataset; /* which gets marks, but no lines */
    const struct series_reader *reader;
    struct counter **counters;
    size_t count;
};

/* A viewer names a track by the event and then by its argument. */
static void *make_counter(void *context, const struct quantity *quantity,
                          const struct entity *entity)
{
    struct exporter *exporter = context;
    const struct subject *subject = exporter->reader->subject;
    struct output opening;

    if (quantity->asked->adds_up_ranks)
        return NULL;
    AUTO_FREE char *label =
        memory_format("%s%s%s", entity->label, *entity->label ? ": " : "", quantity->name);
    struct counter *counter = *APPEND(exporter->counters, exporter->count) =
        memory_new(1, sizeof *counter);

    output_open(&opening, OUTPUT_KEPT);
    output_format(&opening, ",\n{\"ph\":\"C\",\"pid\":%d,\"name\":", PROCESS);
    json_write_string(&opening, quantity->asked->label ? quantity->asked->label
                                : subject              ? subject->title
                                                       : quantity->file);
    output_format(&opening, ",\"args\":{");
    json_write_string(&opening, label);
    *counter = (struct counter){text_copy(output_held(&opening)), .value = NAN,
                                .is_mean = quantity->sample == SAMPLE_MEAN,
                                .is_idle_when_absent = subject && subject->is_idle_when_absent};
    output_close(&opening);
    return counter;
}

static void write_value(struct output *output, struct counter *counter, int64_t time, double value)
{
    output_text(output, text_of(counter->opening));
    char *to = output_reserve(output, 3 * (size_t)NUMBER_ROOM);

    to = stpcpy(number_put(stpcpy(to, ":"), counter->value = value),
                time < 0 ? "},\"ts\":-" : "},\"ts\":");
    output->at = stpcpy(number_put_integer(to, (uint64_t)imaxabs(time)), "}");
}

/* A viewer holds a value until the next. So a mean goes at the start of its interval, and a value
 * that repeats is left out. */
static void add_sample(struct output *output, struct counter *counter, int64_t time, double value)
{
    int64_t start = cadence_step(&counter->cadence, time).start;

    if (isfinite(value) && value != counter->value)
        write_value(output, counter, counter->is_mean ? start : time, value);
}

static void export_series(struct series_reader *reader, void *context)
{
    struct exporter *exporter = context;
    struct dataset *dataset = &exporter->dataset;
    struct router router;

    exporter->reader = reader;
    router_open(&router, reader, &dataset->catalogue, make_counter, exporter);
    if (series_is_table(reader))
        input_fail(reader->input, "is a table with no time, which a trace cannot hold");
    else if (load_holds_marks(&router))
        marks_read(reader, &dataset->runs->marks);
    while (router_has_use(&router) && !reader->input->failed && series_next(reader)) {
        dataset_start_run(dataset, 0, reader->time);
        if (reader->time < dataset->from || reader->time > dataset->to)
            continue;
        const struct route *route = router_route(&router);
        bool was_absent = router_was_absent(&router);

        for (struct feed *feed = route->feeds; feed != route->end; feed++) {
            struct counter *counter = feed->line;

            if (was_absent)
                add_sample(&exporter->output, counter, router.time_before,
                           counter->is_idle_when_absent && counter->cadence.started ? 0 : NAN);
            add_sample(&exporter->output, counter, reader->time, router_value(&router, feed));
        }
    }
    router_close(&router);
}

/* Spans on one thread must nest, so each lane is a thread. */
static void write_lane(struct output *output, const struct lane *lane, size_t thread)
{
    output_format(
        output,
        ",\n{\"ph\":\"M\",\"pid\":%d,\"tid\":%zu,\"name\":\"thread_name\",\"args\":{\"name\":",
        PROCESS, thread);
    json_write_string(output, lane->label);
    output_format(output, "}}");
    for (size_t i = 0; i < lane->count; i++) {
        const struct mark *mark = lane->marks[i];

        output_format(output,
                      ",\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%zu,\"ts\":%" PRId64 ",\"dur\":%" PRId64
                      ",\"cat\":\"%s\",\"name\":",
                      PROCESS, thread, mark->start, mark->end - mark->start,
                      mark_kind_names[mark->kind]);
        json_write_string(output, lane_name(lane, i));
        output_format(output,
                      lane->done ? ",\"args\":{\"step\":%zu}}" : ",\"args\":{\"calls\":%zu}}",
                      lane->done ? lane->done[i] : mark->calls);
    }
}

static void write_marks(struct output *output, struct dataset *dataset)
{
    const struct marks *marks = &dataset->runs->marks;
    struct period all = {INT64_MAX, INT64_MIN};
    struct lanes lanes;

    if (!marks->count)
        return;
    FOR_EACH (mark, marks->all, marks->count)
        all = period_around(all, (struct period){mark->start, mark->end});
    dataset_start_run(dataset, 0, all.start);
    all = period_within(all, (struct period){dataset->from, dataset->to});
    lanes_arrange(&lanes, dataset, all.start, all.end, (struct lane_room){SIZE_MAX, SIZE_MAX});
    for (size_t i = 0; i < lanes.count; i++)
        write_lane(output, &lanes.all[i], PROCESS + 1 + i);
    lanes_free(&lanes);
}

static bool write_events(const struct request *request, int descriptor)
{
    struct exporter exporter = {0};
    struct output *output = &exporter.output;
    bool ok = true;

    output_open(output, descriptor);
    dataset_open(&exporter.dataset, request);
    output_format(
        output,
        "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
        "{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",\"args\":{\"name\":\"Telemetry\"}}",
        PROCESS);
    FOR_EACH (file, request->files, request->file_count)
        ok &= operands_read(&exporter.dataset, file, export_series, &exporter);
    for (size_t i = 0; i < exporter.count; i++) {
        struct counter *counter = exporter.counters[i];

        if (!isnan(counter->value))
            write_value(output, counter, counter->cadence.last,
                        counter->is_idle_when_absent ? 0 : counter->value);
        free(counter->opening);
        free(counter);
    }
    write_marks(output, &exporter.dataset);
    output_format(output, "\n]}\n");
    ok = ok && catalogue_check(&exporter.dataset.catalogue);
    dataset_close(&exporter.dataset);
    free(exporter.counters);
    return output_finish(output) && ok;
}

/* A trace can be too large for atomic_write, which composes a file in memory. */
bool trace_events_save(const struct request *request, const char *path)
{
    struct stat status;

    if (strcmp(path, "-") == 0)
        return write_events(request, STDOUT_FILENO);
    bool is_plain = lstat(path, &status) != 0 || S_ISREG(status.st_mode);
    int descriptor = is_plain ? atomic_begin(path) : open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    int error = descriptor < 0 ? errno : 0;
    bool ok = !error && write_events(request, descriptor);

    if (is_plain && !error)
        error = atomic_end(path, ok);
    if (error)
        report("%s: %s", path, strerror(error));
    return ok && !error;
}
