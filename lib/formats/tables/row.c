#include "formats/tables/row.h"

#include "base/memory.h"
#include "base/numeral.h"
#include "formats/cpu/cpus.h"

constexpr int MOST_ROWS = 1 << 17;
constexpr int LONGEST_KEY = 200;
constexpr int LONGEST_NAME = 4096;
constexpr int FIRST_ROOM = 64;

static const char all[TEXT_PADDING] = "all";

/* A slot is in use only if its row says so, so the table needs no clearing. */
static inline uint32_t find_slot(const struct tool_sample *sample, struct text key)
{
    uint32_t mask = 2 * (uint32_t)sample->room - 1, slot = (uint32_t)names_hash(key) & mask;

    for (;; slot = (slot + 1) & mask) {
        uint32_t at = sample->slots[slot];

        if (at >= sample->count || sample->rows[at].slot != slot ||
            padded_equal(text_at(sample->text.buffer, sample->rows[at].key), key))
            return slot;
    }
}

RARE static void make_room(struct tool_sample *sample)
{
    size_t count = sample->count;

    sample->room = sample->room ? 2 * sample->room : FIRST_ROOM;
    sample->rows = memory_resize(sample->rows, sample->room, sizeof *sample->rows);
    free(sample->slots);
    sample->slots = memory_new(2 * sample->room, sizeof *sample->slots);
    for (sample->count = 0; sample->count < count; sample->count++) {
        struct row *row = &sample->rows[sample->count];

        row->slot = find_slot(sample, text_at(sample->text.buffer, row->key));
        sample->slots[row->slot] = (uint32_t)sample->count;
    }
}

/* Gives a key as our series have it. False if it is none of the family's. */
static inline bool adopt_key(enum family family, struct text *key)
{
    if (!key->length ||
        (family & (FAMILY_CPU | FAMILY_CLOCKS) && (text_is(*key, "-") || text_is(*key, "-1"))))
        *key = text_of(all);
    if (family == FAMILY_GPU) {
        text_skip(key, "card");
        return text_is_digits(*key) && key->length <= 4;
    }
    if (family & (FAMILY_CPU | FAMILY_CLOCKS)) {
        text_skip(key, "cpu");
        return cpus_is_label(*key);
    }
    return family == FAMILY_TASKS ? text_is_digits(*key) : key->length <= LONGEST_KEY;
}

struct row *sample_row(struct tool_sample *sample, struct text key)
{
    if (!adopt_key(sample->filter->settings.family, &key))
        return NULL;
    if (sample->count == MOST_ROWS) {
        input_fail(&sample->filter->input, "a sample has more than the limit of %d rows",
                   MOST_ROWS);
        return NULL;
    }
    if (sample->count == sample->room)
        make_room(sample);
    uint32_t slot = find_slot(sample, key), at = sample->slots[slot];

    if (at < sample->count && sample->rows[at].slot == slot)
        return &sample->rows[at];
    sample->slots[slot] = (uint32_t)sample->count;
    struct row *row = &sample->rows[sample->count++];

    row->key = sample_keep(sample, key);
    row->name = (struct span){0};
    row->slot = slot;
    row->named = row->known = row->scaled = 0;
    return row;
}

static bool is_placeholder(struct text field)
{
    return cell_parse(field.at, field, &(struct cell){0}) || text_is(field, "--");
}

/* Returns the MiB in a unit such as "k", "MB" or "GiB", or 0 if it is none. */
static double size_of(struct text unit, bool has_si_sizes)
{
    static const char prefixes[] = "bkmgtpe";
    const char *prefix = is_letter(*unit.at) ? strchr(prefixes, *unit.at | 0x20) : NULL;
    double size = BYTES;

    struct text rest = text_after(unit, 1);

    text_skip(&rest, "i");
    if (!prefix || rest.length > 1 || (rest.length && (*rest.at | 0x20) != 'b'))
        return 0;
    for (; prefix > prefixes; prefix--)
        size *= has_si_sizes && unit.length == 2 ? 1000 : 1024;
    return size;
}

static bool is_unit(struct text unit)
{
    return text_is(unit, "%") || text_among(unit, "c|°c|w|mw|mhz|mhz)|kb/s");
}

bool sample_is_value(struct text field)
{
    struct text rest = field;
    struct numeral numeral;

    if (cell_take(field.at, &rest, &(struct cell){0}) && (!rest.length || text_is(rest, "%")))
        return true;
    text_skip(&field, "(");
    if (!numeral_parse(field, 0, &numeral))
        return is_placeholder(field);
    struct text unit = text_word(&numeral.unit);

    return !unit.length || is_unit(unit) || size_of(unit, false) > 0;
}

static struct text part_of(struct text field, int part)
{
    const char *slash = memchr(field.at, '/', field.length);

    if (!slash || slash == field.at || slash[-1] != ' ')
        return part == 1 ? field : text_after(field, field.length);
    return text_trim(part == 1 ? text_between(field.at, slash)
                               : text_between(slash + 1, text_end(field)));
}

/* Reads what has a unit, a sign or marks of thousands. */
static double value_of(struct tool_sample *sample, const struct binding *binding, struct text field)
{
    struct input *input = &sample->filter->input;
    struct text unit = field = binding->part ? part_of(field, binding->part) : field;
    struct numeral numeral = {0};
    struct cell cell;

    text_skip(&unit, "(");
    bool is_number = sample->decimal_mark == ' '
                         ? cell_take(field.at, &unit, &cell)
                         : numeral_parse(unit, sample->decimal_mark, &numeral);

    if (is_number && sample->decimal_mark == ' ')
        numeral = (struct numeral){cell_value(field.at, cell), .unit = text_trim(unit)};
    if (numeral.is_ambiguous)
        numeral_refuse(input, field);
    double size = binding->is_size && numeral.unit.length
                      ? size_of(numeral.unit, sample->quirks.has_si_sizes)
                      : 0;

    if (size > 0)
        return numeral.value * size;
    /* pidstat writes -1 for what it may not read. */
    if (is_number && (!numeral.unit.length || is_unit(numeral.unit)))
        return numeral.value == -1 ? NAN : numeral.value * binding->unit;
    if (!is_placeholder(field))
        input_damage(input, "%s of '%.*s' is no number; it is nan",
                     sample->columns.names[binding->column], TEXT_SHOWN(field));
    return NAN;
}

static inline bool is_possible(struct tool_sample *sample, unsigned column, double value)
{
    const struct column_group *range = &sample->ranges[column];

    /* For CPUs that is a matter of the whole row. */
    if ((value >= range->least && value <= range->most) ||
        sample->filter->settings.family == FAMILY_CPU)
        return true;
    input_impossible(&sample->filter->input, sample->columns.names[column], value);
    return false;
}

void row_take_general(struct tool_sample *sample, struct row *row, const struct binding *binding,
                      struct text field, struct cell cell)
{
    unsigned column = binding->column;
    uint32_t bit = 1U << column;

    row->named |= bit;
    if (row->known & bit && row->ranks[column] < binding->rank)
        return;
    bool is_plain = cell.form && !binding->part &&
                    (cell.decimals != 3 || sample->decimal_mark == ' ' ||
                     sample->decimal_mark == field.at[cell.point]);

    if (is_plain && binding->unit == 1) {
        if (cell.point > sample->safe_digits[column] &&
            !is_possible(sample, column, cell_value(field.at, cell)))
            return;
        cell.at = sample_keep(sample, field).at;
        row->values[column].cell = cell;
        row->known |= bit;
        row->scaled &= ~bit;
    } else {
        double value = is_plain ? cell_value(field.at, cell) * binding->unit
                                : value_of(sample, binding, field);

        if (isnan(value) || !is_possible(sample, column, value))
            return;
        row_set_value(row, column, value);
    }
    row->ranks[column] = binding->rank;
}

void row_take_name(struct tool_sample *sample, struct row *row, struct text name)
{
    name.length = name.length < LONGEST_NAME ? name.length : LONGEST_NAME;
    if (sample->filter->settings.family != FAMILY_GPU)
        row->name = sample_keep(sample, name);
    else if (sample->filter->samples < MOST_GPUS)
        filter_note_gpu_model(sample->filter, name);
}

static unsigned column_named(const struct tool_sample *sample, const char *name)
{
    unsigned column = 0;

    while (column < sample->columns.count && (*sample->columns.names[column] != *name ||
                                              strcmp(sample->columns.names[column], name) != 0))
        column++;
    return column;
}

double row_get(const struct tool_sample *sample, const struct row *row, const char *column)
{
    unsigned place = column_named(sample, column);

    return place < sample->columns.count ? row_value(sample, row, place) : NAN;
}

void row_set(struct tool_sample *sample, struct row *row, const char *column, double value)
{
    unsigned place = column_named(sample, column);

    if (place < sample->columns.count)
        row_set_value(row, place, value);
}
