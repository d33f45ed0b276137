#include "formats/tables/json_rows.h"

#include "base/json.h"
#include "base/memory.h"
#include "formats/cpu/cpus.h"
#include "formats/tables/glossary.h"

constexpr int MOST_DEPTH = 16;
constexpr int LONGEST = 120;
constexpr int MOST_HELD = 64;

/* A padded copy of a short text. */
struct word {
    char at[LONGEST + TEXT_PADDING];
    size_t length;
};

/* An object or array that is open. */
struct level {
    struct word name; /* for an element, that of its array */
    bool is_array, is_sample, in_section;
};

struct reader {
    struct filter *filter;
    const struct json_tool *tool;
    struct tool_sample *sample;
    struct glossary glossary;
    yajl_handle parser; /* NULL after damage, until a document or a sample starts */
    struct level levels[MOST_DEPTH];
    size_t depth;
    struct word name; /* of the next value */

    /* The row under way. Its key may come last, so its values are held until its object ends. */
    struct word key, row_name;
    int key_rank;
    size_t row_depth, held;
    struct {
        struct binding binding;
        struct word text;
    } values[MOST_HELD];

    struct word date, time, interval; /* of sadf's "timestamp" */
    bool is_stamped;                  /* the timeline is at the time of the sample to come */
    bool is_first;                    /* of its document */
    bool has_begun;                   /* the sample of the open object */
};

static struct text text_in(const struct word *word)
{
    return (struct text){word->at, word->length};
}

static inline void keep(struct word *word, const void *text, size_t length)
{
    word->length = length < LONGEST ? length : LONGEST;
    memcpy(word->at, text, word->length);
}

static void append(struct word *word, char separator, struct text text)
{
    if (word->length + 1 + text.length > LONGEST)
        return;
    word->at[word->length++] = separator;
    memcpy(word->at + word->length, text.at, text.length);
    word->length += text.length;
}

unsigned json_rows_recognise(const struct json_tool *tool, struct text line)
{
    unsigned families = 0;
    struct text name;

    for (bool is_quoted = false; text_split(&line, '"', &name) && line.at; is_quoted = !is_quoted)
        if (is_quoted && text_starts(text_trim_start(line), ":"))
            families |= glossary_families(tool->vocabularies, name);
    return families;
}

static struct level *level_of(struct reader *reader)
{
    return &reader->levels[reader->depth < MOST_DEPTH ? reader->depth : MOST_DEPTH - 1];
}

static void begin_sample(struct reader *reader)
{
    sample_begin(reader->sample, reader->is_stamped);
    reader->has_begun = true;
}

static void end_row(struct reader *reader)
{
    struct tool_sample *sample = reader->sample;
    size_t held = reader->held;
    struct text key = text_in(&reader->key);

    reader->held = reader->row_depth = reader->key.length = 0;
    reader->key_rank = 0;
    if (!held)
        return;
    struct row *row = sample->is_open ? sample_row(sample, key) : NULL;

    if (!sample->is_open || (!reader->tool->samples && row && row->named)) {
        begin_sample(reader);
        row = sample_row(sample, key);
    }
    for (size_t i = 0; i < held && row; i++)
        row_take(sample, row, &reader->values[i].binding, text_in(&reader->values[i].text));
    if (row && reader->row_name.length)
        row_take_name(sample, row, text_in(&reader->row_name));
    reader->row_name.length = 0;
}

static void take_stamp(struct reader *reader, struct text stamp)
{
    struct timeline *timeline = &reader->filter->timeline;
    struct word padded = {0};

    keep(&padded, stamp.at, stamp.length);
    reader->is_stamped = timeline_read(timeline, text_in(&padded));
    timeline->awaits_mark |= !reader->is_stamped;
    if (moment_micros(&timeline->now) != moment_micros(&reader->sample->time) &&
        !reader->tool->samples)
        sample_end(reader->sample, false);
}

/* What tells of the log or its times, and not of a row. */
static void take_remark(struct reader *reader, struct text name, struct text value)
{
    struct filter *filter = reader->filter;
    bool in_stamp = text_is(text_in(&level_of(reader)->name), "timestamp");

    if (text_is(name, "timestamp"))
        take_stamp(reader, value);
    else if (in_stamp && text_among(name, "date|time"))
        keep(text_is(name, "date") ? &reader->date : &reader->time, value.at, value.length);
    else if (in_stamp && text_is(name, "interval"))
        keep(&reader->interval, value.at, value.length);
    else if (in_stamp && (text_is(name, "tz") || (text_is(name, "utc") && text_is(value, "1"))))
        timeline_set_zone(&filter->timeline, text_is(name, "tz") ? value : text_of("UTC"));
    else if (text_is(name, "nodename"))
        filter_note_host(filter, value);
    else if (text_is(name, "number-of-cpus") && text_is_digits(value) && value.length < 8)
        cpus_expect(filter, (int)strtol(value.at, NULL, 10));
}

static const struct entry *look_up(struct reader *reader)
{
    const struct level *level = level_of(reader);
    const struct word *name = &reader->name;

    if (reader->tool->nests && reader->depth != reader->row_depth) {
        bool is_parents = text_is(text_in(name), "value") && level > reader->levels;
        struct word nested = level[-is_parents].name;

        name = is_parents ? &level->name : name;
        append(&nested, '/', text_in(name));
        const struct entry *entry = glossary_find(&reader->glossary, text_in(&nested));

        if (entry->vocabulary)
            return entry;
    }
    return glossary_find(&reader->glossary, text_in(name));
}

static int on_scalar(void *context, const char *text, size_t length)
{
    struct reader *reader = context;
    const struct level *level = level_of(reader);

    if (level->is_array)
        return true;
    const struct entry *entry = look_up(reader);

    reader->filter->traits.families |= entry->families;
    if (!entry->vocabulary || (entry->vocabulary->sections && !level->in_section)) {
        if (!level->in_section)
            take_remark(reader, text_in(&reader->name), (struct text){text, length});
        return true;
    }
    if (entry->key_rank && (!reader->key_rank || entry->key_rank < reader->key_rank)) {
        keep(&reader->key, text, length);
        reader->key_rank = entry->key_rank;
        reader->row_depth = reader->depth;
    }
    if (entry->is_name)
        keep(&reader->row_name, text, length);
    for (size_t i = 0; i < entry->count && reader->held < MOST_HELD; i++) {
        reader->values[reader->held].binding = entry->bindings[i];
        keep(&reader->values[reader->held++].text, text, length);
    }
    return true;
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    return on_scalar(context, (const char *)text, length);
}

static int on_key(void *context, const unsigned char *name, size_t length)
{
    keep(&((struct reader *)context)->name, name, length);
    return true;
}

static bool is_section(const struct reader *reader, struct text name)
{
    for (const struct vocabulary *vocabulary = reader->tool->vocabularies; vocabulary->terms;
         vocabulary++)
        if (vocabulary->families & reader->glossary.family && vocabulary->sections &&
            text_among(name, vocabulary->sections))
            return true;
    return false;
}

static void open_level(struct reader *reader, bool is_array)
{
    const struct json_tool *tool = reader->tool;
    const struct level *parent = level_of(reader);
    struct text name =
        reader->depth ? text_in(parent->is_array ? &parent->name : &reader->name) : text_of("");
    bool is_element = parent->is_array, in_section = parent->in_section;

    reader->depth++;
    struct level *level = level_of(reader);

    if (level != parent)
        keep(&level->name, name.at, name.length);
    level->is_array = is_array;
    level->is_sample = is_element && tool->samples && text_is(name, tool->samples);
    level->in_section = in_section || (!is_element && is_section(reader, name));
    if (level->in_section && !is_array && !reader->row_depth)
        reader->row_depth = reader->depth;
    /* rocm-smi names the object after its GPU. */
    if (reader->depth == 2 && text_starts(name, "card")) {
        keep(&reader->key, name.at, name.length);
        reader->key_rank = 1;
        reader->row_depth = reader->depth;
    }
    if (level->is_sample) {
        reader->is_stamped = reader->has_begun = false;
        reader->sample->next_is_since_boot =
            reader->is_first && tool->begins_since_boot && !reader->filter->settings.keeps_first;
    }
}

static int on_close(void *context)
{
    struct reader *reader = context;
    struct level *level = level_of(reader);

    if (reader->depth == reader->row_depth)
        end_row(reader);
    if (reader->date.length && text_is(text_in(&level->name), "timestamp")) {
        append(&reader->date, ' ', text_in(&reader->time));
        take_stamp(reader, text_in(&reader->date));
        filter_note_interval(reader->filter, text_in(&reader->interval),
                             moment_micros(&reader->sample->time));
        reader->date.length = 0;
    }
    if (level->is_sample) {
        /* iostat -z leaves out idle disks, and the time passes all the same. */
        if (!reader->has_begun && reader->sample->declared && !reader->is_stamped)
            begin_sample(reader);
        sample_end(reader->sample, false);
        reader->is_first = false;
    }
    if (--reader->depth == 0)
        reader->held = 0;
    return true;
}

static int on_object(void *context)
{
    open_level(context, false);
    return true;
}

static int on_array(void *context)
{
    open_level(context, true);
    return true;
}

static bool feed(struct reader *reader, struct text text)
{
    return yajl_parse(reader->parser, (const unsigned char *)text.at, text.length) ==
           yajl_status_ok;
}

/* The sample under way has lost its end. */
static void stop_parser(struct reader *reader)
{
    if (reader->parser)
        yajl_free(reader->parser);
    reader->sample->has_damage |= reader->depth > 0;
    if (reader->tool->samples)
        sample_end(reader->sample, false);
    reader->parser = NULL;
    reader->depth = reader->held = reader->row_depth = reader->key.length = reader->date.length = 0;
    reader->key_rank = 0;
}

static void start_parser(struct reader *reader)
{
    static const yajl_callbacks callbacks = {
        .yajl_number = on_scalar,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_array,
        .yajl_end_array = on_close,
    };

    stop_parser(reader);
    reader->parser = json_open(&callbacks, reader);
}

/* Between documents, a line is a date, the start of the next one, or a message. */
static bool starts_document(struct reader *reader, struct text line)
{
    struct text text = text_trim(line);
    struct text date = text_starts(text, "{") ? (struct text){0} : stamp_alone(line);

    if (date.length) {
        sample_end(reader->sample, false);
        timeline_mark(&reader->filter->timeline, date);
        reader->is_stamped = false;
    }
    return !date.length && (text_starts(line, "{") || text_starts(line, "[") ||
                            (reader->parser && (text_starts(text, "{") || text_starts(text, "["))));
}

static void take_line(struct reader *reader, struct text line)
{
    const char *samples = reader->tool->samples;

    if (!reader->depth || (samples && text_starts(line, "{\"sysstat\""))) {
        if (starts_document(reader, line)) {
            if (!reader->parser || reader->depth)
                start_parser(reader);
            reader->is_first = true;
        } else if (!reader->parser && samples && text_starts(text_trim(line), "\"timestamp\"")) {
            AUTO_FREE char *opening = memory_format("{\"\":{\"\":[{\"%s\":[{", samples);

            start_parser(reader);
            reader->is_first = false;
            feed(reader, text_of(opening));
        } else {
            return;
        }
    }
    if (!feed(reader, line)) {
        input_skip(&reader->filter->input, "not JSON", line);
        stop_parser(reader);
    }
}

void json_rows_read(struct filter *filter, const struct json_tool *tool)
{
    AUTO_FREE struct reader *reader = memory_new(1, sizeof *reader);

    reader->filter = filter;
    reader->tool = tool;
    reader->sample = sample_open(filter, tool->quirks);
    reader->glossary = (struct glossary){tool->vocabularies, .family = filter->settings.family};
    for (struct text line; input_line(&filter->input, &line);)
        take_line(reader, line);
    if (reader->held || (reader->depth && tool->samples && reader->sample->is_open))
        input_damage(&filter->input, "the report stops in the middle of a sample");
    stop_parser(reader);
    sample_close(reader->sample, true);
    glossary_free(&reader->glossary);
}
