#include "formats/cpu/mpstat_json.h"

#include "base/json.h"
#include "base/layouts.h"
#include "base/memory.h"
#include "formats/cpu/cpus.h"

constexpr int FIELD_ROOM = 64;

/* A key is an enum cpu_value, or one of these. */
enum {
    KEY_OTHER = CPU_VALUES,
    KEY_CPU,
    KEY_CPU_LOAD,
    KEY_TIMESTAMP,
    KEY_DATE,
    KEY_HOST,
    KEY_CPU_COUNT
};

/* mpstat gives each row a line, "{...},", which leaves the parser as it found it. So once the
 * parser has read one, the lines of its shape need not go through it. */
struct layout {
    bool is_row;
    struct span label;
    struct cell values[CPU_VALUES];
};

struct reader {
    struct filter *filter;
    yajl_handle parser; /* NULL after damage, until the next sample or report */
    int key;
    bool in_cpu_load, has_time;
    struct date date;        /* held until the first stamp hints at its order */
    struct text source;      /* the line being parsed */
    struct layout in_source; /* where the row lies in `source`, if all of it does */
    int rows_in_source;
    bool in_row;
    struct text label;
    struct cell values[CPU_VALUES];
    char line[(CPU_VALUES + 2) * FIELD_ROOM]; /* a field for each value, and one for a text */
};

static struct text keep(struct reader *reader, int field, const void *text, size_t length)
{
    char *copy = reader->line + (size_t)field * FIELD_ROOM;

    length = length < FIELD_ROOM ? length : FIELD_ROOM;
    return (struct text){memcpy(copy, text, length), length};
}

static int on_key(void *context, const unsigned char *name, size_t length)
{
    static const char *const others[] = {"cpu",  "cpu-load", "timestamp",
                                         "date", "nodename", "number-of-cpus"};
    struct reader *reader = context;
    struct text key = {(const char *)name, length};
    int next = reader->key < CPU_VALUES - 1 ? reader->key + 1 : 0;

    /* mpstat writes the values in this order, so the search starts after the previous key. */
    for (int i = 0; reader->in_cpu_load && i < CPU_VALUES; i++) {
        reader->key = (next + i) % CPU_VALUES;
        if (length && *name == (unsigned char)*cpu_value_names[reader->key] &&
            text_among(key, cpu_value_names[reader->key]))
            return true;
    }
    for (reader->key = KEY_CPU_COUNT; reader->key > KEY_OTHER; reader->key--)
        if (text_is(key, others[reader->key - KEY_CPU]))
            break;
    return true;
}

static void read_timestamp(struct reader *reader, struct text text)
{
    struct timeline *timeline = &reader->filter->timeline;
    struct text rest = text;
    struct stamp stamp;

    if (reader->date.order && stamp_take(&rest, &stamp).length) {
        if (reader->date.order == DATE_EITHER && !reader->date.short_year)
            timeline_suggest_order(timeline, !stamp.twelve_hour, stamp.twelve_hour);
        timeline_set_date(timeline, reader->date);
        reader->date.order = DATE_NONE;
    }
    reader->has_time = timeline_read(timeline, text);
}

static void note_position(struct reader *reader, struct text value)
{
    struct layout *layout = &reader->in_source;
    const char *line = reader->source.at;

    if (reader->key >= CPU_VALUES && reader->key != KEY_CPU)
        return;
    if ((uintptr_t)value.at - (uintptr_t)line >= reader->source.length)
        layout->is_row = false;
    else if (reader->key < CPU_VALUES)
        cell_parse(line, value, &layout->values[reader->key]);
    else if (cpus_is_label(value))
        layout->label = text_span(line, value);
}

static int on_scalar(void *context, const char *text, size_t length)
{
    struct reader *reader = context;
    int key = reader->key;
    struct text value =
        keep(reader, key < CPU_VALUES ? key : CPU_VALUES, text, key == KEY_OTHER ? 0 : length);

    note_position(reader, (struct text){text, length});
    if (key < CPU_VALUES)
        return cell_parse(reader->line, value, &reader->values[key]);
    if (key == KEY_CPU) /* until version 12.1.4, all CPUs together were "-1" */
        reader->label = text_is(value, "-1") ? keep(reader, CPU_VALUES, "all", 3) : value;
    else if (key == KEY_TIMESTAMP)
        read_timestamp(reader, value);
    else if (key == KEY_HOST)
        filter_note_host(reader->filter, value);
    else if (key == KEY_DATE)
        stamp_take_date(&value, &reader->date);
    else if (key == KEY_CPU_COUNT && text_is_digits(value) && value.length < 8)
        cpus_expect(reader->filter, (int)number_of_digits(value));
    return true;
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    return on_scalar(context, (const char *)text, length);
}

static int on_object_start(void *context)
{
    struct reader *reader = context;

    reader->in_row = true;
    reader->has_time &= reader->in_cpu_load;
    reader->in_source = (struct layout){.is_row = reader->in_cpu_load};
    reader->label.length = 0;
    memset(reader->values, 0, sizeof reader->values);
    return true;
}

static int on_object_end(void *context)
{
    struct reader *reader = context;

    reader->in_row = false;
    if (!reader->in_cpu_load)
        return true;
    reader->rows_in_source++;
    if (!reader->has_time)
        input_damage(&reader->filter->input, "a row with no valid timestamp before it; skipped");
    else if (cpus_is_label(reader->label))
        cpus_add(reader->filter, reader->label, reader->line, reader->values);
    else
        input_damage(&reader->filter->input, "a row that names no CPU; skipped");
    return true;
}

static int on_array_start(void *context)
{
    struct reader *reader = context;

    reader->in_cpu_load = reader->key == KEY_CPU_LOAD;
    reader->in_row = false;
    return true;
}

static int on_array_end(void *context)
{
    struct reader *reader = context;

    if (reader->in_cpu_load)
        reader->in_cpu_load = reader->has_time = false;
    return true;
}

static bool feed(struct reader *reader, struct text text)
{
    reader->source = text;
    reader->rows_in_source = 0;
    return yajl_parse(reader->parser, (const unsigned char *)text.at, text.length) ==
           yajl_status_ok;
}

static void stop_parser(struct reader *reader)
{
    if (reader->parser)
        yajl_free(reader->parser);
    reader->parser = NULL;
}

/* Starts parsing in mid-document. `opening` supplies the brackets that are open at that point. */
static void start_parser(struct reader *reader, const char *opening)
{
    static const yajl_callbacks callbacks = {
        .yajl_number = on_scalar,
        .yajl_string = on_string,
        .yajl_start_map = on_object_start,
        .yajl_map_key = on_key,
        .yajl_end_map = on_object_end,
        .yajl_start_array = on_array_start,
        .yajl_end_array = on_array_end,
    };

    stop_parser(reader);
    reader->parser = json_open(&callbacks, reader);
    reader->key = KEY_OTHER;
    reader->in_cpu_load = reader->has_time = false;
    feed(reader, text_of(opening));
}

static void parse_line(struct reader *reader, struct text line, struct layout *layout)
{
    struct filter *filter = reader->filter;
    const char *report = text_find(line, "\"sysstat\"");
    struct text trimmed = text_trim(line);

    if (report) {
        timeline_restart(&filter->timeline, &filter->input);
        start_parser(reader, "{");
        line = text_between(report, text_end(line));
    } else if (!reader->parser && text_starts(trimmed, "\"timestamp\"")) {
        start_parser(reader, "{\"\":{\"\":[{\"\":[{");
    }
    if (!reader->parser)
        return;
    if (!feed(reader, line)) {
        input_skip(&filter->input, "not JSON as mpstat writes it", line);
        stop_parser(reader);
    } else if (!report && reader->rows_in_source == 1 && reader->in_cpu_load &&
               text_starts(trimmed, "{") && text_ends(trimmed, "},") &&
               reader->in_source.label.length) {
        *layout = reader->in_source;
    }
}

void mpstat_json_read(struct filter *filter)
{
    struct reader reader = {.filter = filter};
    struct layouts layouts;
    struct text line;
    long samples = filter->samples;

    cpus_open(filter);
    layouts_open(&layouts, &filter->input, sizeof(struct layout), NULL, NULL);
    for (struct layout *layout; (layout = layouts_next(&layouts, &line));) {
        if (layout->is_row && reader.parser && reader.in_cpu_load && reader.has_time &&
            !reader.in_row)
            cpus_add(filter, text_at(line.at, layout->label), line.at, layout->values);
        else
            parse_line(&reader, line, layout);
    }
    layouts_close(&layouts);
    if (reader.parser && reader.in_cpu_load)
        input_damage(&filter->input, "the report stops in the middle of a sample");
    stop_parser(&reader);
    if (filter->samples == samples)
        input_fail(&filter->input,
                   "has no \"timestamp\" and then \"cpu-load\", as mpstat -o JSON writes");
}
