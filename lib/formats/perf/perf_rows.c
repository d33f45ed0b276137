#include "formats/perf/perf_rows.h"

constexpr int LONGEST_COUNT = 60;
constexpr int LONGEST_SEPARATOR = 3;

/* What is left of a line. An empty separator stands for any run of blanks. */
struct fields {
    const char *line;
    struct text rest, separator;
};

static struct text take_digits(struct text *rest)
{
    struct text digits = {rest->at, text_count_digits(*rest)};

    *rest = text_after(*rest, digits.length);
    return digits;
}

static bool take_separator(struct fields *fields)
{
    struct text rest = fields->rest, separator = fields->separator;

    if (!separator.length)
        fields->rest = text_trim_start(rest);
    else if (rest.length >= separator.length &&
             memcmp(rest.at, separator.at, separator.length) == 0)
        fields->rest = text_after(rest, separator.length);
    return fields->rest.length < rest.length;
}

/* The time has nine decimals and a point in any locale. What follows it shows the separator. */
static bool take_time(struct fields *fields, struct perf_row *row)
{
    struct text rest = text_trim_start(fields->rest), seconds = take_digits(&rest);

    if (!seconds.length || seconds.length > 9 || !text_skip(&rest, "."))
        return false;
    struct text fraction = take_digits(&rest), separator = {rest.at, 0};

    while (separator.length < rest.length && !is_letter(rest.at[separator.length]) &&
           !is_digit(rest.at[separator.length]) && !strchr("<(", rest.at[separator.length]))
        separator.length++;
    row->seconds = text_span(fields->line, seconds);
    row->fraction = text_span(fields->line, fraction);
    fields->rest = rest;
    if (fraction.length != 9 || !separator.length)
        return false;
    /* A thread's name may start with punctuation, so shorten the separator until it occurs again in
     * the line. */
    while (separator.length > 1 && separator.length <= LONGEST_SEPARATOR &&
           !memmem(text_end(separator), rest.length - separator.length, separator.at,
                   separator.length))
        separator.length--;
    fields->separator = is_blank(*separator.at) ? (struct text){rest.at, 0} : separator;
    return take_separator(fields);
}

/* The length of a thousands or decimal mark that has a digit after it, or 0. */
static size_t mark_length(struct text rest, bool grouped)
{
    size_t length = 0;

    while (grouped && length < rest.length && rest.at[length] & 0x80)
        length++;
    if (!length && rest.length && *rest.at && strchr(grouped ? ".,' " : ".,", *rest.at))
        length = 1;
    size_t digits = text_count_digits(text_after(rest, length));

    return digits && (*rest.at != ' ' || digits == 3) ? length : 0;
}

/* Counts have no decimals, two, or in old versions six, so three digits after a mark are thousands.
 * With -x, a decimal comma differs from the separator in that a digit follows it: no unit starts
 * with one. */
static bool take_count(struct fields *fields, struct perf_row *row)
{
    struct text *rest = &fields->rest;
    const char *start = rest->at;

    if (text_skip(rest, "<not counted>") || text_skip(rest, "<not supported>")) {
        row->form = start[5] == 'c' ? PERF_NOT_COUNTED : PERF_NOT_SUPPORTED;
        return true;
    }
    size_t digits = take_digits(rest).length;

    if (!digits)
        return false;
    row->form = digits <= 16 ? PERF_DIGITS : PERF_MARKED;
    row->decimals = 0;
    for (size_t mark; (mark = mark_length(*rest, !fields->separator.length));) {
        *rest = text_after(*rest, mark);
        digits = take_digits(rest).length;
        row->form = PERF_MARKED;
        row->decimals = digits == 3 && !fields->separator.length ? 0 : (unsigned)digits;
    }
    row->count = text_span(fields->line, text_between(start, rest->at));
    return row->count.length <= LONGEST_COUNT;
}

static bool has_count(struct fields fields)
{
    struct perf_row row;

    return take_count(&fields, &row) && take_separator(&fields);
}

/* S0, S0-D0-C1, S0-D0-L3-ID0 or N0, and then how many CPUs that is. */
static bool take_part_of_machine(struct fields *fields, struct text *key)
{
    struct fields after = *fields;
    struct text *rest = &after.rest;

    if (!(text_skip(rest, "S") || text_skip(rest, "N")) || !take_digits(rest).length)
        return false;
    while (rest->length > 1 && *rest->at == '-' && is_letter(rest->at[1])) {
        do
            *rest = text_after(*rest, 1);
        while (rest->length && is_letter(*rest->at));
        take_digits(rest);
    }
    *key = text_between(fields->rest.at, rest->at);
    if (!take_separator(&after) || !take_digits(rest).length || !take_separator(&after))
        return false;
    *fields = after;
    return true;
}

static bool take_cpu(struct fields *fields, struct text *key)
{
    struct fields after = *fields;

    if (!text_skip(&after.rest, "CPU") || !(*key = take_digits(&after.rest)).length ||
        !take_separator(&after))
        return false;
    *fields = after;
    return true;
}

/* A thread's name may hold anything, so it ends at the first "-PID" that a count follows. */
static bool take_thread(struct fields *fields, struct text *key)
{
    for (struct fields after = *fields; text_split(&after.rest, '-', key) && after.rest.at;) {
        struct fields count = after;

        if (!take_digits(&count.rest).length)
            continue;
        *key = text_between(fields->rest.at, count.rest.at);
        if (take_separator(&count) && has_count(count)) {
            *fields = count;
            return true;
        }
    }
    return false;
}

static void take_key(struct fields *fields, struct perf_row *row)
{
    struct text key;

    if (has_count(*fields))
        return;
    if (take_cpu(fields, &key) || take_part_of_machine(fields, &key))
        row->scope = PERF_CPUS;
    else if (take_thread(fields, &key))
        row->scope = PERF_THREADS;
    if (row->scope)
        row->key = text_span(fields->line, key);
}

/* Reads "time counted, share" if that comes next, after the variance that --repeat adds. */
static bool take_share(struct fields *fields, struct perf_row *row)
{
    struct fields after = *fields, variance;
    struct cell cell;

    if (!take_separator(&after))
        return false;
    variance = after;
    if (cell_take(after.line, &variance.rest, &cell) && text_skip(&variance.rest, "%") &&
        take_separator(&variance))
        after = variance;
    if (!take_digits(&after.rest).length || !take_separator(&after) ||
        !cell_take(after.line, &after.rest, &cell) || cell.decimals != 2)
        return false;
    row->running = cell;
    *fields = after;
    return true;
}

/* Skips the unit. In the plain form it stands one blank after the count, and blanks fill its place
 * if there is none. The oldest versions have no such field. */
static bool take_unit(struct fields *fields)
{
    bool may_have_unit =
        fields->separator.length || (fields->rest.length > 1 && !is_blank(fields->rest.at[1]));

    if (!take_separator(fields))
        return false;
    struct fields after = *fields;

    while (may_have_unit && after.rest.length && !take_separator(&after))
        after.rest = text_after(after.rest, 1);
    if (after.rest.length && !strchr("#(", *after.rest.at))
        *fields = after;
    return true;
}

static bool starts_remark(const struct fields *fields)
{
    return !fields->separator.length &&
           (text_starts(fields->rest, " #") || text_starts(fields->rest, " ("));
}

/* Whether an event's text has a numeric field in it. Only old versions end a row with the event; in
 * others, such a field is the rest of a damaged share. */
static bool has_number_field(struct fields fields, struct text event)
{
    for (fields.rest = event; fields.rest.length;)
        if (!take_separator(&fields))
            fields.rest = text_after(fields.rest, 1);
        else if (fields.rest.length && (is_digit(*fields.rest.at) || *fields.rest.at == '"'))
            return true;
    return false;
}

/* An event's name may hold the separator, so it runs up to what can only come after it. */
static bool take_event(struct fields *fields, bool cut, struct perf_row *row)
{
    struct text event = {fields->rest.at, 0};

    while (fields->rest.length && !starts_remark(fields) && !take_share(fields, row)) {
        fields->rest = text_after(fields->rest, 1);
        event.length++;
    }
    if (cut && !row->running.form && (fields->separator.length || !fields->rest.length))
        return false;
    if (!row->running.form && has_number_field(*fields, event))
        return false;
    event = text_trim(event);
    /* An event without a cgroup leaves that field empty. */
    if (fields->separator.length && event.length > fields->separator.length &&
        text_equal(text_after(event, event.length - fields->separator.length), fields->separator))
        event.length -= fields->separator.length;
    row->event = text_span(fields->line, event);
    return event.length > 0;
}

/* "#  1.25  insn per cycle  (16.60%)", or the same metric in fields. */
static void take_remarks(struct fields *fields, bool cut, struct perf_row *row)
{
    struct text rest = text_trim(fields->rest);
    const char *open = memrchr(rest.at, '(', rest.length);
    struct text share = open ? text_trim(text_between(open + 1, text_end(rest))) : rest;
    struct cell cell;

    if (open && cell_take(fields->line, &share, &cell) && text_is(share, "%)"))
        row->running = cell;
    row->ran_throughout = !row->running.form && !fields->separator.length && !cut;
    if (!text_find(rest, "insn per cycle") && !text_find(rest, "insns per cycle"))
        return;
    take_separator(fields);
    if (text_skip(&fields->rest, "#"))
        take_separator(fields);
    cell_take(fields->line, &fields->rest, &row->per_cycle);
}

/* "2.500000000 seconds time elapsed" */
static bool is_duration(struct text line)
{
    return text_find(line, " seconds ");
}

static bool is_summary(struct text line)
{
    struct text rest = text_trim_start(line);

    if (text_starts(rest, "summary") || text_find(line, "Performance counter stats") ||
        is_duration(line))
        return true;
    /* What --no-csv-summary and the plain summary write is a row without its time. */
    for (const char *separator = " ,;|"; *separator; separator++) {
        struct fields fields = {line.at, rest, {separator, *separator != ' '}};
        struct perf_row row = {0};

        take_key(&fields, &row);
        if (take_count(&fields, &row) && row.decimals <= 2 && take_unit(&fields) &&
            fields.rest.length && is_letter(*fields.rest.at))
            return true;
    }
    return false;
}

enum perf_line perf_row_parse(struct text line, bool cut, struct perf_row *row)
{
    struct fields fields = {.line = line.at, .rest = line};

    if (!take_time(&fields, row))
        return is_summary(line) ? PERF_NO_COUNT : PERF_OTHER_LINE;
    /* The empty fields before a further metric look like one long separator. */
    if (fields.separator.length > LONGEST_SEPARATOR)
        return PERF_NO_COUNT;
    take_key(&fields, row);
    if (take_count(&fields, row) && take_unit(&fields) && take_event(&fields, cut, row)) {
        take_remarks(&fields, cut, row);
        return PERF_ROW;
    }
    bool is_metric = text_starts(fields.rest, "#") ||
                     (row->scope && !row->count.length && take_separator(&fields));

    return !cut && (is_metric || is_duration(line)) ? PERF_NO_COUNT : PERF_OTHER_LINE;
}

double perf_row_count(const char *line, const struct perf_row *row)
{
    struct text count = text_at(line, row->count);
    double value = 0, scale = 1;

    if (row->form != PERF_MARKED)
        return row->form == PERF_DIGITS ? (double)number_of_digits(count) : NAN;
    for (size_t i = 0; i < count.length; i++)
        if (is_digit(count.at[i]))
            value = 10 * value + (count.at[i] - '0');
    for (unsigned i = 0; i < row->decimals; i++)
        scale *= 10;
    return value / scale;
}
