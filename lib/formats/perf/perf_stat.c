/* Reads perf stat -I, whose rows have the seconds since it started. */
#include "base/clock.h"
#include "base/layouts.h"
#include "formats/dialect.h"
#include "formats/perf/perf_events.h"

static const char started_on[] = "# started on ";

struct layout {
    enum perf_line kind;
    struct perf_row row;
};

struct reader {
    struct filter *filter;
    int64_t origin;  /* Unix microseconds */
    int64_t elapsed; /* nanoseconds at the end of the last interval, or -1 before a run's first */
    bool has_origin;
    bool starts_midway;
};

static unsigned recognise(struct text line)
{
    struct perf_row row = {0};

    return perf_row_parse(line, false, &row) == PERF_ROW || text_starts(line, "{\"interval\"") ||
                   text_starts(line, " Performance counter stats for ")
               ? FAMILY_PERF
               : 0;
}

static void learn(void *input, struct text line, void *learnt)
{
    struct layout *layout = learnt;

    layout->kind = perf_row_parse(line, ((const struct input *)input)->cut, &layout->row);
}

/* Whether the log has lost its start, so that its first time is not the length of its first
 * interval. The last interval of a run is short, so this needs three to tell. */
static bool starts_midway(struct input *input)
{
    int64_t ends[3];
    size_t count = 0, offset = 0;

    for (struct text line; count < 3 && input_peek(input, &offset, &line, INPUT_BRIEFLY);) {
        struct perf_row row = {0};

        if (text_starts(line, started_on))
            return false;
        if (perf_row_parse(line, input->cut, &row) != PERF_ROW)
            continue;
        ends[count] = perf_row_nanos(line.at, &row);
        count += !count || ends[count] != ends[count - 1];
    }
    return count == 3 && ends[1] > ends[0] && ends[0] / 3 > (ends[1] - ends[0]) / 2;
}

/* A time from --date is more exact than perf's line, which has no zone and no fraction. */
static void begin_run(struct reader *reader, struct text date)
{
    struct filter *filter = reader->filter;
    const struct timeline_settings *given = &filter->settings.time;

    if (filter->input.cut || !timeline_read(&filter->timeline, text_trim(date))) {
        input_skip(&filter->input, "no such time", date);
        return;
    }
    reader->elapsed = -1;
    reader->has_origin = filter->samples || !given->has_start || given->start_is_day;
    reader->origin = moment_micros(&filter->timeline.now);
}

/* A run that has no date of its own follows the one before. */
static void find_origin(struct reader *reader)
{
    struct filter *filter = reader->filter;

    if (filter->samples) {
        reader->origin = perf_events_end(filter);
        input_note(&filter->input, "another run, with no date; it is put right after the last");
    } else if (filter->settings.time.has_start) {
        reader->origin = timeline_start_micros(&filter->settings.time);
    } else {
        input_note(&filter->input, "no date in the log, so time counts from zero; --date sets it");
    }
}

RARE static void begin_interval(struct reader *reader, int64_t elapsed)
{
    bool begins_run = reader->elapsed < 0 || elapsed < reader->elapsed;
    int64_t length = begins_run ? elapsed : elapsed - reader->elapsed;

    if (begins_run && !reader->has_origin)
        find_origin(reader);
    perf_events_begin_interval(reader->filter, reader->origin + elapsed / 1000,
                               length && !reader->starts_midway ? (double)length / NANOS : NAN);
    reader->elapsed = elapsed;
    reader->has_origin = reader->starts_midway = false;
}

static void take_other_line(struct reader *reader, struct text line)
{
    line = text_trim(line);
    if (text_skip(&line, started_on))
        begin_run(reader, line);
    else if (line.length && *line.at != '#')
        input_skip(&reader->filter->input, "not a row of perf stat", line);
}

static void read_log(struct filter *filter, struct text sign)
{
    struct reader reader = {.filter = filter, .elapsed = -1};
    struct layouts layouts;
    struct text line;

    if (perf_row_parse(sign, false, &(struct perf_row){0}) != PERF_ROW) {
        input_fail(&filter->input, *sign.at == '{'
                                       ? "is perf's JSON; give perf stat -x, in the place of -j"
                                       : "has only totals; give perf stat -I 1000 for intervals");
        return;
    }
    reader.starts_midway = starts_midway(&filter->input);
    layouts_open(&layouts, &filter->input, sizeof(struct layout), learn, &filter->input);
    for (const struct layout *layout; (layout = layouts_next(&layouts, &line));) {
        if (layout->kind == PERF_ROW) {
            int64_t elapsed = perf_row_nanos(line.at, &layout->row);

            if (elapsed != reader.elapsed)
                begin_interval(&reader, elapsed);
            perf_events_add(filter, line.at, &layout->row);
        } else if (layout->kind == PERF_OTHER_LINE) {
            take_other_line(&reader, line);
        }
    }
    layouts_close(&layouts);
}

const struct dialect perf_stat_dialect = {"perf stat log", recognise, .read = read_log};
