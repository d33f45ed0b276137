/* How many floating-point operations each routine did. */
#include <stdlib.h>

#include "base/csv.h"
#include "base/last_word.h"
#include "base/memory.h"
#include "base/number.h"
#include "formats/profile.h"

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
    double each = 1;

    for (size_t i = 0; i < COUNT(widths); i++)
        if (has_part(events->event, widths[i].kind))
            each = widths[i].operations;
    profile_merge(operations, events, each);
}

/* Takes the events whose names say what they are, or else the first that is not time. */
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

enum { NAME, CALLS, OPERATIONS, FIELDS };

/* Splits a line, and reads its counts. Names have blanks and commas, so it starts from the end, and
 * takes the line for CSV only if that fails. */
static bool parse_row(struct text line, struct text fields[FIELDS], double counts[FIELDS])
{
    struct text rest = line;

    fields[OPERATIONS] = text_last_word(&rest);
    fields[CALLS] = text_last_word(&rest);
    fields[NAME] = rest;
    if (!rest.length || !parse_count(fields[CALLS], &counts[CALLS])) {
        struct text separated[FIELDS];

        if (csv_split(line, csv_separator(line), separated, FIELDS) != FIELDS)
            return false;
        memcpy(fields, separated, sizeof separated);
    }
    return fields[NAME].length && parse_count(fields[CALLS], &counts[CALLS]) &&
           parse_count(fields[OPERATIONS], &counts[OPERATIONS]);
}

static void read_table(struct profile *operations, struct input *input)
{
    struct text line, fields[FIELDS];
    bool swapped = false, started = false;

    while (input_line(input, &line)) {
        double counts[FIELDS];

        line = text_trim(line);
        if (!line.length || *line.at == '#')
            continue;
        if (parse_row(line, fields, counts)) {
            profile_add(operations, fields[NAME],
                        (struct routine){counts[swapped ? OPERATIONS : CALLS],
                                         counts[swapped ? CALLS : OPERATIONS], NAN});
            started = true;
        } else if (started || is_digit(line.at[line.length - 1])) {
            input_skip(input, "not a name, calls and operations", line);
        } else {
            swapped = text_among(fields[OPERATIONS], "calls|calls_count");
        }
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
