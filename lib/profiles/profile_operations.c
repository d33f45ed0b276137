/* How many floating-point operations each routine did. */
#include "base/csv.h"
#include "base/memory.h"
#include "base/number.h"
#include "profiles/profile.h"

/* Intel's FP_ARITH_INST_RETIRED events count instructions, which do an operation in each lane. */
static const struct {
    const char *kind;
    double operations;
} widths[] = {
    {"128b_packed_double", 2}, {"128b_packed_single", 4}, {"256b_packed_double", 4},
    {"256b_packed_single", 8}, {"512b_packed_double", 8}, {"512b_packed_single", 16},
    {".4_flops", 4},           {".8_flops", 8},
};

static bool has_part(const char *event, const char *part)
{
    return event && strcasestr(event, part);
}

static void add_events(struct profile *operations, const struct profile *events)
{
    double operations_per_event = 1;

    for (size_t i = 0; i < COUNT(widths); i++)
        if (has_part(events->event, widths[i].kind))
            operations_per_event = widths[i].operations;
    profile_merge(operations, events, operations_per_event);
}

/* Takes the events with "fp_" or "flop" in their names, or else the first that is not time. */
static void read_report(struct profile *operations, struct input *input)
{
    struct profiles profiles = {0};
    const struct profile *first = NULL;
    bool found = false;

    profile_perf_read(&profiles, input);
    for (size_t i = 0; i < profiles.count; i++) {
        const struct profile *events = &profiles.all[i];

        if (has_part(events->event, "fp_") || has_part(events->event, "flop")) {
            add_events(operations, events);
            found = true;
        }
        first = first || !events->event ? first : events;
    }
    if (!found && first) {
        input_note(input, "each event of %s is taken for one operation", first->event);
        add_events(operations, first);
    } else if (!found) {
        input_fail(input, "counts no operations; record an event such as fp_arith_inst_retired");
    }
    profiles_free(&profiles);
}

/* Reads a count, which may have commas between its thousands, or an exponent. */
static bool parse_count(struct text field, double *count)
{
    char digits[NUMBER_ROOM + TEXT_PADDING] = "";
    size_t length = 0;
    struct cell cell;

    if (field.length >= NUMBER_ROOM)
        return false;
    bool has_exponent = text_find(field, "E") || text_find(field, "e");

    for (size_t i = 0; i < field.length; i++)
        if (field.at[i] != ',' || (field.length - i) % 4 != 0 || has_exponent)
            digits[length++] = field.at[i];
    if (!cell_parse(digits, (struct text){digits, length}, &cell))
        return false;
    *count = cell_value(digits, cell);
    return !(*count < 0);
}

enum { NAME, CALLS, OPERATIONS, FIELDS, MOST_FIELDS = 64 };

/* Where the fields of a table are. A header may change that. */
struct column_order {
    size_t places[FIELDS];
    size_t count;
};

/* Names may hold blanks and commas, so the two numbers are taken from the end of the line. If that
 * fails, the line is split as CSV. */
static size_t split(struct text line, const struct column_order *columns, struct text *fields)
{
    struct text rest = line, last = text_last_word(&rest), middle = text_last_word(&rest);
    double count;

    if (columns->count != FIELDS || !rest.length || !parse_count(middle, &count))
        return csv_split(line, csv_separator(line), fields, MOST_FIELDS);
    memcpy(fields, (struct text[]){rest, middle, last}, FIELDS * sizeof *fields);
    return FIELDS;
}

static void read_header(struct column_order *columns, struct text line)
{
    static const char *const names[FIELDS] = {"name|routine|function|symbol", "calls|calls_count",
                                              "operations|operations_count|ops|flop|flops"};
    struct text fields[MOST_FIELDS];
    struct column_order found = {.count =
                                     csv_split(line, csv_separator(line), fields, MOST_FIELDS)};

    if (found.count == 1)
        found.count = text_words(line, fields, MOST_FIELDS);
    for (size_t i = 0; i < FIELDS; i++) {
        size_t *place = &found.places[i];

        while (*place < found.count && *place < MOST_FIELDS &&
               !text_among(fields[*place], names[i]))
            ++*place;
        if (*place == found.count || *place == MOST_FIELDS)
            return;
    }
    *columns = found;
}

static bool read_row(struct profile *operations, const struct column_order *columns,
                     struct text line)
{
    struct text fields[MOST_FIELDS];
    struct routine routine = {.total = NAN};

    if (split(line, columns, fields) != columns->count || !fields[columns->places[NAME]].length ||
        !parse_count(fields[columns->places[CALLS]], &routine.calls) ||
        !parse_count(fields[columns->places[OPERATIONS]], &routine.self))
        return false;
    profile_add(operations, fields[columns->places[NAME]], routine);
    return true;
}

static void read_table(struct profile *operations, struct input *input)
{
    struct column_order columns = {{NAME, CALLS, OPERATIONS}, FIELDS};
    struct text line;
    bool started = false;

    while (input_line(input, &line)) {
        line = text_trim(line);
        if (!line.length || (*line.at == '#' && started))
            continue;
        if (*line.at != '#' && read_row(operations, &columns, line))
            started = true;
        else if (started || (*line.at != '#' && is_digit(text_end(line)[-1])))
            input_skip(input, "not a name, calls and operations", line);
        else
            read_header(&columns, text_after(line, *line.at == '#'));
    }
    if (!started)
        input_fail(input, "is no perf report, nor a table of name, calls and operations");
}

void profile_read_operations(struct profile *operations, struct input *input)
{
    struct text line;
    bool is_report = false;

    for (size_t offset = 0; !is_report && input_peek(input, &offset, &line, INPUT_FOREVER);)
        is_report = profile_perf_recognise(line);
    (is_report ? read_report : read_table)(operations, input);
}
