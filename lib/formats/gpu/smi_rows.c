#include "formats/gpu/smi_rows.h"

#include <ctype.h>

bool smi_learn_aside(struct text line, struct smi_row *row)
{
    struct text date = stamp_alone(line);

    if (date.length) {
        row->kind = SMI_DATE_LINE;
        row->stamp = text_span(line.at, date);
        return true;
    }
    line = text_trim(line);
    if (text_starts(line, "#") || text_is(line, "No running processes found"))
        return true;
    for (size_t i = 0; i < line.length; i++)
        if (!strchr("-=+|,;\" \t", line.at[i]))
            return false;
    return true;
}

static const char *learn_stamp(const char *line, struct text field, bool may_be_cut,
                               struct smi_row *row)
{
    struct stamp stamp;

    if (row->stamp.length) /* the date, from a field of its own */
        field = text_between(line + row->stamp.at, text_end(field));
    row->stamp = text_span(line, stamp_take(&field, &stamp));
    if (!row->stamp.length || field.length || (may_be_cut && stamp.fraction.length != 3))
        return "the time is not a whole stamp";
    return NULL;
}

/* Whether a name has a stamp in it. If a killed log is appended to, a new row continues half of an
 * old one. */
static bool holds_a_stamp(struct text name)
{
    for (size_t i = 4; i + 10 < name.length; i++)
        if (name.at[i] == '/' && name.at[i + 3] == '/' && name.at[i + 6] == ' ' &&
            name.at[i + 9] == ':' && is_digit(name.at[i - 1]))
            return true;
    return false;
}

/* pandas writes 4100.0 for 4100; but 4.100 is a spreadsheet's thousands. */
static bool parse_whole_number(const char *line, struct text field, struct cell *cell)
{
    if (!cell_parse(line, field, cell) || cell->form == CELL_OTHER || cell->decimals > 2)
        return false;
    cell->length = cell->point;
    cell->decimals = 0;
    return true;
}

static bool is_identity(struct text field)
{
    for (size_t i = 0; i < field.length; i++)
        if (field.at[i] < ' ')
            return false;
    return field.length && field.length <= GPU_LONGEST_NAME;
}

/* nvidia-smi writes sixteen digits, so a mask that has them is whole. */
static void learn_reasons(const char *line, struct text field, bool may_be_cut, struct smi_row *row)
{
    bool is_mask = field.length > 2 && is_digit(*field.at) && (field.at[1] | 0x20) == 'x';

    for (size_t i = 2; i < field.length; i++)
        is_mask &= isxdigit((unsigned char)field.at[i]) != 0;
    if (may_be_cut && field.length != 18 && !text_ends(field, "]"))
        row->cut = true;
    else if (is_mask)
        row->reasons = text_span(line, text_after(field, field.length > 3 ? field.length - 2 : 2));
}

static const char *learn_field(enum smi_column column, const char *line, struct text field,
                               bool may_be_cut, struct smi_row *row)
{
    struct cell index;
    bool whole;
    const char *fault;

    switch (column) {
    case SMI_DATE:
        row->stamp = row->stamp.length ? row->stamp : text_span(line, field);
        return NULL;
    case SMI_TIME:
        return learn_stamp(line, field, may_be_cut, row);
    case SMI_INDEX:
        if (may_be_cut || !parse_whole_number(line, field, &index) || !index.form ||
            index.length > 4)
            return "the row names no GPU";
        row->gpu = (struct span){index.at, index.length};
        return NULL;
    case SMI_IDENTITY:
        row->gpu = text_span(line, field);
        return may_be_cut || !is_identity(field) ? "the row names no GPU" : NULL;
    case SMI_PID:
        return may_be_cut || !parse_whole_number(line, field, &row->pid) ? "the pid is not a number"
                                                                         : NULL;
    case SMI_NAME:
        row->name = text_span(line, field);
        row->name_quoted = field.at > line && field.at[-1] == '"';
        return may_be_cut || holds_a_stamp(field) ? "two rows run together" : NULL;
    case SMI_OWNER:
        row->belonging = text_is(field, "job")             ? BELONGING_JOB
                         : text_among(field, "user|other") ? BELONGING_OTHERS
                                                           : BELONGING_UNKNOWN;
        return NULL;
    case SMI_REASONS:
        learn_reasons(line, field, may_be_cut, row);
        return NULL;
    case SMI_HOST:
        /* The "hostname" of nvidia-smi is that of a rack's tray, which most cards lack. */
        if (!text_is(field, "[N/A]"))
            row->host = text_span(line, field);
        return may_be_cut ? "the host may be cut" : NULL;
    case SMI_GPU_COUNT:
    case SMI_UNKNOWN:
        return NULL;
    default:
        fault = smi_value_parse(column, line, field, &row->values[column], &whole);
        if (!fault && (whole || !may_be_cut))
            return NULL;
        row->values[column] = (struct cell){0};
        if (!may_be_cut) {
            row->bad_cell = fault;
            return NULL;
        }
        row->cut = true;
        /* A field that does not start as a value does may be a header, or the rest of a name with a
         * comma in it. */
        return (field.length ? !strchr("0123456789[-", *field.at) : row->name.length)
                   ? "not a value"
                   : NULL;
    }
}

uint32_t smi_find_doubtful(const struct cell values[SMI_VALUES], uint32_t present)
{
    /* A number of so many digits is within its range in series/metrics.c. The default is two. */
    static const uint8_t safe_digits[SMI_VALUES] = {
        [SMI_MEM_USED] = 6,    [SMI_MEM_TOTAL] = 6, [SMI_MEM_FREE] = 6, [SMI_POWER] = 4,
        [SMI_POWER_LIMIT] = 4, [SMI_SM_CLOCK] = 4,  [SMI_MEM_CLOCK] = 4};
    uint32_t doubtful = 0;

    for (; present; present &= present - 1) {
        int column = __builtin_ctz(present);
        struct cell cell = values[column];
        struct cell whole = column == SMI_POWER      ? values[SMI_POWER_LIMIT]
                            : column == SMI_MEM_USED ? values[SMI_MEM_TOTAL]
                                                     : (struct cell){0};
        int digits = safe_digits[column] ? safe_digits[column] : 2;

        if (cell.form == CELL_OTHER ||
            (cell.form && (cell.point > digits || (whole.form && cell.point >= whole.point))))
            doubtful |= 1U << column;
    }
    return doubtful;
}

static bool has_value(const struct smi_row *row)
{
    for (int i = 0; i < SMI_VALUES; i++)
        if (row->values[i].form)
            return true;
    return false;
}

void smi_learn_row(const struct smi_header *header, const struct input *input, const char *line,
                   const struct text *fields, size_t count, struct smi_row *row)
{
    if (count > header->count || (count < header->count && (!input->cut || count < 2)))
        row->fault = "not as many fields as the header has";
    for (size_t i = 0; i < header->count && !row->fault; i++) {
        struct text field = i < count ? fields[i] : (struct text){line, 0};

        row->fault =
            learn_field(header->columns[i], line, field, input->cut && i + 1 >= count, row);
    }
    for (size_t i = 0; header->has_twins && !row->fault && i + input->cut < count; i++)
        if (header->twins[i] != SMI_UNKNOWN && !row->values[header->twins[i]].form &&
            header->columns[i] == SMI_UNKNOWN)
            learn_field(header->twins[i], line, fields[i], false, row);
    if (!smi_header_has(header, SMI_TIME))
        row->stamp.length = 0;
    /* With no good value, and nothing else to show that it is a row, it may be any text. */
    if (row->bad_cell && !row->fault && !has_value(row) && (!row->stamp.length || row->name.length))
        row->fault = row->bad_cell;
    row->is_lost = count && text_starts(fields[0], SMI_LOST);
    row->fault = row->is_lost ? "a GPU is lost" : row->fault;
    row->doubtful = smi_find_doubtful(row->values, (uint32_t)(SMI_BIT(SMI_VALUES) - 1));
    row->kind = row->fault ? SMI_DAMAGED : SMI_ROW;
}
