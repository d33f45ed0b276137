#include "formats/tables/rows.h"

#include "base/memory.h"
#include "base/numeral.h"
#include "formats/tables/header.h"

/* More kinds of header than any log has, and more words than a date line has. */
constexpr int MOST_HEADERS = 500;
constexpr int MOST_WORDS_OF_A_DATE = 10;

unsigned rows_recognise(const struct tool *tool, struct text line)
{
    struct text names[ROWS_MOST_FIELDS];
    char separator;
    size_t count = header_split(tool, line, names, &separator);
    const struct vocabulary *vocabulary = header_vocabulary(tool, names, count);

    return vocabulary ? vocabulary_families(vocabulary, names, count) : 0;
}

bool rows_wants_table(const struct rows *rows)
{
    return rows->header && rows->header->feed_count;
}

static void forget_headers(struct rows *rows)
{
    for (size_t i = 0; i < rows->header_lines.count; i++)
        free(rows->headers[i]);
    free(rows->headers);
    names_free(&rows->header_lines);
    rows->headers = NULL;
    rows->header = rows->leader = NULL;
}

static void use_header(struct rows *rows, const struct header *header)
{
    rows->filter->traits.families |= header->families;
    rows->header = header;
    rows->since_header = 0;
    if (!header->feed_count)
        return;
    if (!rows->leader && header->separator != SEPARATOR_BLANKS &&
        header->separator != SEPARATOR_GAPS)
        rows->sample->decimal_mark = numeral_find_mark(&rows->filter->input, header->separator);
    /* iostat -h spreads a sample over several tables. Its first comes again with the next. */
    if (!rows->leader || rows->leader->feeds->binding.column == header->feeds->binding.column) {
        rows->leader = header;
        if (rows->tool->heads_samples && header->time == header->count) {
            sample_begin(rows->sample, false);
            rows->is_whole = false;
        } else if (rows->tool->heads_samples) {
            sample_end(rows->sample, false);
        }
    }
}

static void add_header(struct rows *rows, struct text line, const struct text *names,
                       const struct text *keys, size_t count, char separator)
{
    struct header *header =
        header_bind(rows->tool, rows->filter->settings.family, names, keys, count);

    header->separator = separator;
    if (rows->header_lines.count == MOST_HEADERS)
        forget_headers(rows);
    size_t number = names_number(&rows->header_lines, line);

    *APPEND(rows->headers, number) = header;
    use_header(rows, header);
}

void rows_set_header(struct rows *rows, const struct text *names, const struct text *keys,
                     size_t count, char separator)
{
    static const char no_line[TEXT_PADDING] = "\n";

    forget_headers(rows);
    add_header(rows, text_of(no_line), names, keys, count, separator);
}

/* Whether a line starts as the last stamp did, but for its digits. */
static inline bool has_like_stamp(const struct rows *rows, struct text line)
{
    size_t length = rows->stamp_length;
    unsigned differences = 0;

    for (size_t at = 0; at < 32; at += 16) {
        bytes16 now = bytes16_load(line.at + at), last = bytes16_load(rows->stamp + at);

        differences |=
            bytes16_bits((bytes16)(now != last) & (bytes16)((now - '0' > 9) | (last - '0' > 9)))
            << at;
    }
    return length && length < 32 && length < line.length && !(differences << (31 - length));
}

/* Takes the stamp with which a line starts. It does not move the timeline, as the tables that sar
 * lists one after the other each start the day anew. */
static inline struct text take_stamp(struct rows *rows, struct text *line, bool looks_closely)
{
    struct text rest = text_trim_start(*line), stamp = {rest.at, rows->stamp_length};

    if (has_like_stamp(rows, rest)) {
        *line = text_after(rest, stamp.length);
        return stamp;
    }
    stamp = looks_closely ? stamp_take(&rest, &(struct stamp){0}) : (struct text){0};
    if (!stamp.length || !rest.length || !is_blank(*rest.at))
        return (struct text){0};
    rows->stamp_length = stamp.length < TEXT_PADDING ? stamp.length : 0;
    memcpy(rows->stamp, stamp.at, rows->stamp_length + 1);
    *line = rest;
    return stamp;
}

/* amd-smi writes a list such as [0, 0] with no quotes around it. */
RARE static size_t join_lists(struct text *fields, size_t count)
{
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        struct text *last = kept ? &fields[kept - 1] : NULL;

        if (last && text_starts(*last, "[") && !text_ends(*last, "]"))
            *last = text_between(last->at, text_end(fields[i]));
        else
            fields[kept++] = fields[i];
    }
    return kept;
}

/* Returns how many whole fields a row has, or 0 if the line does not fit the header. */
static inline size_t split_row(struct rows *rows, struct text line)
{
    const struct header *header = rows->header;
    struct text *fields = rows->fields;
    size_t last = header->count - 1;
    size_t count = fields_split(line, header->separator, fields, ROWS_MOST_FIELDS);

    if (count > header->count && count <= ROWS_MOST_FIELDS) {
        if (header->separator == ',')
            count = join_lists(fields, count);
        while (count > header->count && !fields[count - 1].length)
            count--;
        /* A command and a stamp have blanks in them. */
        if (count > header->count && (header->name == last || header->time == last)) {
            fields[last] = text_between(fields[last].at, text_end(fields[count - 1]));
            count = header->count;
        }
    }
    if (count > header->count || !count)
        return 0;
    if (!rows->filter->input.cut)
        return count == header->count || rows->tool->omits_fields ? count : 0;
    /* The last field of a line with no newline may be cut, but a stamp shows if it is. */
    return count - (header->time != count - 1 || !stamp_is_whole(fields[count - 1]));
}

static bool read_time(struct timeline *timeline, struct text time)
{
    struct cell cell = cell_of_plain(time);

    if (!cell.form || cell.point >= 10)
        return timeline_read(timeline, time);
    timeline_elapse(timeline, llround(cell_value(time.at, cell) * MICROS), cell.decimals);
    return true;
}

/* Finds the sample and the row that a line belongs to. NULL if it belongs to none. */
static inline struct row *place_row(struct rows *rows, struct text time, struct text key)
{
    struct tool_sample *sample = rows->sample;
    struct timeline *timeline = &rows->filter->timeline;
    struct row *row = sample->is_open ? sample_row(sample, key) : NULL;
    bool repeats =
        !sample->is_open || (row && row->named >> rows->header->feeds->binding.column & 1);

    /* Where headers part the samples, the rows of one may have stamps that differ. */
    if (time.length && (repeats || !rows->tool->heads_samples || sample->count == 1)) {
        if (!read_time(timeline, time))
            return NULL;
        if (rows->after_banner && moment_micros(&timeline->now) == rows->header_time)
            sample->next_is_since_boot = true;
        rows->after_banner = false;
        if (rows->tool->heads_samples && !repeats) {
            sample->time = timeline->now;
        } else if (!repeats && moment_micros(&timeline->now) != moment_micros(&sample->time)) {
            sample->count -= row && !row->named;
            repeats = true;
        }
    }
    if (!repeats)
        return row;
    sample_begin(sample, time.length);
    return sample_row(sample, key);
}

static inline void fill_row(struct rows *rows, struct row *row, size_t count)
{
    const struct header *header = rows->header;
    struct tool_sample *sample = rows->sample;
    const char *key = header->feeds->key.at;

    if (header->name < count)
        row_take_name(sample, row, rows->fields[header->name]);
    for (const struct feed_of_field *feed = header->feeds, *end = feed + header->feed_count;
         feed < end; feed++) {
        if (feed->key.at != key)
            row = sample_row(sample, feed->key);
        key = feed->key.at;
        if (row && feed->field < count)
            row_take(sample, row, &feed->binding, rows->fields[feed->field]);
        else if (row)
            row->named |= 1U << feed->binding.column;
    }
}

static inline bool has_values(const struct rows *rows, struct text line, size_t count)
{
    const struct header *header = rows->header;

    if (header->feeds->field < count && cell_of_plain(rows->fields[header->feeds->field]).form)
        return true;
    if (names_has(&rows->header_lines, text_trim(line)))
        return false;
    for (const struct feed_of_field *feed = header->feeds;
         feed < header->feeds + header->feed_count && feed->field < count; feed++) {
        struct text field = rows->fields[feed->field];

        if (cell_of_plain(field).form || (field.length && sample_is_value(field)))
            return true;
    }
    return false;
}

/* Whether a row that stops early still says what it is of, and when. */
static bool is_identified(const struct rows *rows, size_t count)
{
    const struct header *header = rows->header;
    const size_t needed[] = {header->key, header->time,
                             rows->filter->settings.family == FAMILY_TASKS ? header->name : 0};

    for (size_t i = 0; i < COUNT(needed); i++)
        if (needed[i] >= count && needed[i] < header->count)
            return false;
    return true;
}

/* Returns false if the line is no row of the wanted table. */
static inline bool take_row(struct rows *rows, struct text line, bool looks_for_stamp)
{
    const struct header *header = rows->header;
    const struct tool *tool = rows->tool;
    struct text *fields = rows->fields;
    struct filter *filter = rows->filter;
    struct text time = take_stamp(rows, &line, looks_for_stamp);

    if (tool->row_prefix && (line = text_trim_start(line), !text_skip(&line, tool->row_prefix)))
        return false;
    size_t count = time.length || !tool->starts_with_time ? split_row(rows, line) : 0;

    if (!count || !has_values(rows, line, count) ||
        (count < header->count && !is_identified(rows, count)))
        return false;
    struct text key = header->key < count ? fields[header->key] : header->feeds->key;

    /* With pidstat -t, a thread has its process's row above it. */
    if (filter->settings.family == FAMILY_TASKS && text_is(key, "-"))
        return true;
    if (header->host < count && !filter_check_host(filter, fields[header->host]))
        return true;
    if (tool->see_row)
        tool->see_row(rows, fields, count);
    struct row *row = place_row(rows, header->time < count ? fields[header->time] : time, key);

    if (!row)
        return false;
    if (filter->input.cut && count < header->count)
        input_damage(&filter->input, "the last line has no newline; what may be cut is nan");
    fill_row(rows, row, count);
    rows->since_header++;
    rows->is_whole = false;
    /* A live log is not to be written a sample late. */
    if (header->key == header->count && !rows->sample->is_since_boot)
        sample_end(rows->sample, false);
    return true;
}

static bool has_number(const struct text *fields, size_t count)
{
    for (size_t i = count < ROWS_MOST_FIELDS ? count : ROWS_MOST_FIELDS; i-- > 0;)
        if (cell_of_plain(fields[i]).form || (is_digit(*fields[i].at) && text_ends(fields[i], "%")))
            return true;
    return false;
}

static bool take_date_line(struct rows *rows, struct text line)
{
    struct timeline *timeline = &rows->filter->timeline;
    struct text rest = line, stamp;
    struct date date;

    if (rows->filter->input.cut)
        return false;
    if (timeline_read(timeline, line)) {
        timeline->marked = true;
        timeline->awaits_mark = false;
    } else if ((stamp = stamp_alone(line)).length) {
        timeline_mark(timeline, stamp);
    } else {
        return stamp_take_date(&rest, &date) && date.year && !rest.length &&
               timeline_set_date(timeline, date);
    }
    if (!rows->sample->is_since_boot)
        sample_end(rows->sample, false);
    return true;
}

/* A header that is not known is that of some other table, if it looks like the tool's. */
static bool take_header(struct rows *rows, struct text line, struct text names)
{
    char separator;
    size_t count = header_split(rows->tool, line, rows->fields, &separator);

    if (rows->filter->input.cut || !count ||
        !(header_vocabulary(rows->tool, rows->fields, count) || rows->tool->starts_with_time ||
          (rows->tool->hint && *line.at == '#') || text_find(line, "/s ")))
        return false;
    add_header(rows, names, rows->fields, NULL, count, separator);
    return true;
}

/* The banner's date is the first header's, and midnight may pass before the first row. */
static void note_header_time(struct rows *rows, struct text stamp)
{
    struct timeline *timeline = &rows->filter->timeline;
    int64_t last = moment_micros(&timeline->now);

    if (!rows->after_banner || !rows_wants_table(rows) || !timeline->has_day || !stamp.length)
        return;
    sample_end(rows->sample, true);
    if (timeline_read(timeline, stamp)) {
        rows->header_time = moment_micros(&timeline->now);
        filter_note_start(rows->filter, &timeline->now, last);
    }
}

static bool is_ruler(struct text line)
{
    for (size_t i = 0; i < line.length; i++)
        if (!strchr("-=:,;\" \t", line.at[i]))
            return false;
    return true;
}

static void take_other_line(struct rows *rows, struct text line)
{
    const struct tool *tool = rows->tool;
    const struct header *header = rows->header;
    bool is_wanted = rows_wants_table(rows);
    struct text whole = text_trim(line), rest = whole;

    rows->is_whole |= !line.length && !rows->filter->input.cut;
    if (!whole.length || (tool->take_aside && tool->take_aside(rows, line)))
        return;
    struct text stamp = take_stamp(rows, &rest, tool->starts_with_time);

    rest = text_trim(rest);
    if (names_has(&rows->header_lines, rest)) {
        use_header(rows, rows->headers[names_number(&rows->header_lines, rest)]);
        note_header_time(rows, stamp);
        return;
    }
    size_t count = fields_split(rest, header ? header->separator : SEPARATOR_BLANKS, rows->fields,
                                ROWS_MOST_FIELDS);
    bool is_row = has_number(rows->fields, count);

    if (!is_wanted && is_row && count > 1 &&
        (count > MOST_WORDS_OF_A_DATE || !memchr(rest.at, ':', rest.length)))
        return;
    if (!is_row && take_header(rows, line, rest)) {
        note_header_time(rows, stamp);
    } else if (!take_date_line(rows, whole) && is_wanted && !take_row(rows, line, true) &&
               *whole.at != '#' && !is_ruler(whole) &&
               (!tool->row_prefix || text_starts(whole, tool->row_prefix))) {
        rows->sample->has_damage |= is_row || rows->filter->input.cut;
        input_skip(&rows->filter->input, "not a row of the table", line);
    }
}

void rows_read(struct filter *filter, const struct tool *tool, void *state)
{
    AUTO_FREE struct rows *rows = memory_new(1, sizeof *rows);

    rows->filter = filter;
    rows->tool = tool;
    rows->state = state;
    rows->sample = sample_open(filter, tool->quirks);
    rows->sample->next_is_since_boot = tool->begins_since_boot && !filter->settings.keeps_first;
    if (!filter->settings.time.interval) {
        filter->timeline.settings.interval = (int64_t)tool->interval * MICROS;
        filter->timeline.settings.interval_is_guess = tool->interval;
    }
    for (struct text line; input_line(&filter->input, &line);)
        if (!rows_wants_table(rows) || !take_row(rows, line, false))
            take_other_line(rows, line);
    sample_close(rows->sample, rows->is_whole);
    forget_headers(rows);
}
