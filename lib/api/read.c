/* telemetry_read: a log goes through its filter into memory, and is read from there as a series. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "api/call.h"
#include "api/tables.h"
#include "base/message.h"
#include "formats/convert.h"
#include "formats/detect.h"

static_assert(FAMILY_PERF == 1 << (TELEMETRY_PERF - 1), "the kinds are the families, in order");

struct owned_table {
    struct telemetry_table table;
    struct allocation_tracker tracker; /* holds this struct, and all that `table` points to */
};

struct reading {
    const char *path;
    struct telemetry_read_options options;
    int descriptor;
    struct owned_table *result;
};

static struct filter_settings settings_of(const struct telemetry_read_options *options)
{
    struct filter_settings settings = {
        .strict = options->strict, .fields = options->fields, .gpus = options->gpus};

    if ((unsigned)options->kind > TELEMETRY_PERF)
        report_fatal("there is no kind %d", (int)options->kind);
    if (options->date && !timeline_parse_start(options->date, &settings.time))
        report_fatal("date takes YYYY-MM-DD, 'YYYY-MM-DD HH:MM:SS' or @SECONDS, not '%s'",
                     options->date);
    if (!(options->interval >= 0 && options->interval <= 1e6))
        report_fatal("interval takes a number from 0 to 1e6, not %g", options->interval);
    if (options->gpus < 0 || options->gpus > MOST_GPUS)
        report_fatal("gpus takes a number from 0 to %d, not %d", MOST_GPUS, options->gpus);
    settings.time.interval = llround(options->interval * MICROS);
    return settings;
}

/* Returns 0 for a series, and if the input fails. */
static unsigned find_family(struct input *input, const struct telemetry_read_options *options)
{
    struct content content = detect_content(input);

    if (content.type == CONTENT_SERIES)
        return 0;
    if (options->kind)
        return 1U << (options->kind - 1);
    if (content.type == CONTENT_LOG)
        return content.family;
    if (options->fields)
        return strstr(options->fields, "pid") ? FAMILY_PROCESSES : FAMILY_GPU;
    detect_refuse(input);
    return 0;
}

static bool read_series(struct reading *reading, struct input *input)
{
    char *key = (char *)reading->options.key;

    reading->result = memory_new(1, sizeof *reading->result);
    series_read(input, &key, key != NULL, tables_read, &reading->result->table);
    return input_close(input) && !(reading->options.strict && input->damaged);
}

static bool read_log(struct reading *reading, struct input *input,
                     const struct filter_settings *settings)
{
    struct filter filter;

    filter_open(&filter, settings, OUTPUT_KEPT);
    filter.input = *input;
    convert_input(&filter);
    if (!filter_end(&filter))
        return false;
    input_of_bytes(input, output_held(&filter.output), reading->path);
    return read_series(reading, input) && output_finish(&filter.output);
}

static bool read_file(void *context)
{
    struct reading *reading = context;
    struct filter_settings settings = settings_of(&reading->options);
    struct input input;

    if ((reading->descriptor = open(reading->path, O_RDONLY | O_CLOEXEC | O_NOCTTY)) < 0)
        report_fatal("%s: %s", reading->path, strerror(errno));
    input_borrow(&input, reading->descriptor, reading->path);
    settings.family = find_family(&input, &reading->options);
    return settings.family ? read_log(reading, &input, &settings) : read_series(reading, &input);
}

struct telemetry_table *telemetry_read(const char *path,
                                       const struct telemetry_read_options *options,
                                       struct telemetry_messages *messages)
{
    struct reading reading = {.path = path, .descriptor = -1};
    struct allocation_tracker tracker = {0};

    if (options)
        reading.options = *options;
    bool ok = call_run(read_file, &reading, &tracker, messages);

    if (reading.descriptor >= 0)
        close(reading.descriptor);
    if (!ok) {
        allocation_tracker_free(tracker);
        return NULL;
    }
    reading.result->tracker = tracker;
    return &reading.result->table;
}

void telemetry_free(struct telemetry_table *table)
{
    if (table)
        allocation_tracker_free(((struct owned_table *)table)->tracker);
}
