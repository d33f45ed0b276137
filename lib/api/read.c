/* telemetry_read: a log goes through its filter into memory, and is read from there as a series. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "api/call.h"
#include "api/tables.h"
#include "base/csv.h"
#include "base/message.h"
#include "formats/dialects.h"
#include "formats/gpu/gpus.h"
#include "series/columns.h"
#include "series/reader.h"

enum { LINES_AFTER_BANNER = 5 };

_Static_assert(FAMILY_PERF == 1 << (TELEMETRY_PERF - 1), "the kinds are the families, in order");

struct owned_table {
    struct telemetry_table table;
    struct allocation_tracker tracker; /* of all that it points to, and of itself */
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

/* A log's header can have a column "time" too, but none whose name ends in one of our units. */
static bool names_a_unit(struct text header)
{
    struct text names[SERIES_MOST_COLUMNS];
    size_t count = csv_split(header, csv_separator(header), names, COUNT(names));

    for (size_t i = 0; i < count && i < COUNT(names); i++)
        if (column_unit(names[i]))
            return true;
    return false;
}

static unsigned first_of(unsigned families)
{
    return families & -families;
}

/* The banner of sar fits several families, and the header after it says which comes first. */
static unsigned narrow_down(struct input *input, size_t offset, unsigned families)
{
    struct text line;
    unsigned next;

    for (int i = 0; i < LINES_AFTER_BANNER && input_peek(input, &offset, &line, INPUT_FOREVER); i++)
        if (line.length && dialect_of(line, &next) && next == first_of(next) && next & families)
            return next;
    return first_of(families);
}

/* Returns 0 for a series, and if the input fails. */
static unsigned find_family(struct input *input, const struct telemetry_read_options *options)
{
    unsigned wanted = options->kind ? 1U << (options->kind - 1) : 0, families;
    struct text line;
    size_t offset = 0;

    while (input_peek(input, &offset, &line, INPUT_FOREVER)) {
        bool is_log = line.length && dialect_of(line, &families);

        if (series_is_header(line) && (!is_log || names_a_unit(line)))
            return 0;
        if (is_log)
            return wanted ? wanted : narrow_down(input, offset, families);
    }
    if (wanted)
        return wanted;
    if (options->fields)
        return strstr(options->fields, "pid") ? FAMILY_PROCESSES : FAMILY_GPU;
    input_fail(input, offset ? "is neither a series nor a log of a known kind" : "is empty");
    return 0;
}

static bool read_series(struct reading *reading, struct input *input)
{
    reading->result = memory_new(1, sizeof *reading->result);
    tables_read(&reading->result->table, input, reading->options.key);
    input_close(input);
    return !input->failed && !(reading->options.strict && input->damaged);
}

static bool read_log(struct reading *reading, struct input *input,
                     const struct filter_settings *settings)
{
    struct filter filter;

    filter_open(&filter, settings, OUTPUT_KEPT);
    filter.input = *input;
    filter_read(&filter);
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
