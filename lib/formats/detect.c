#include "formats/detect.h"

#include "base/csv.h"
#include "base/memory.h"
#include "series/columns.h"
#include "series/reader.h"

/* How far to look for a log of our own family after a line of another: one file can hold both. */
enum { MIXED_LOG_LINES = 500 };

enum { LINES_AFTER_BANNER = 5 };

#define DIALECT_ADDRESS(name) &name##_dialect,
static const struct dialect *const dialects[] = {DIALECTS(DIALECT_ADDRESS)};

static const struct {
    const char *command, *reads;
} families_known[] = {
    {"mpstat2parsed", "mpstat or sar -u"},
    {"meminfo2used", "/proc/meminfo, free or sar -r"},
    {"smi2series", "nvidia-smi"},
    {"gpumemfilter", "nvidia-smi --query-compute-apps or pmon"},
    {"io2series", "/proc/diskstats or /proc/net/dev"},
    {"irq2series", "/proc/interrupts or /proc/softirqs"},
    {"perf2series", "perf stat -I"},
    {"tstat or tplot", "a known kind"},
};

static const struct dialect *dialect_of(struct text line, unsigned *families)
{
    for (size_t i = 0; line.length && i < COUNT(dialects); i++)
        if ((*families = dialects[i]->recognise(line)))
            return dialects[i];
    return NULL;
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

    for (int i = 0; families != first_of(families) && i < LINES_AFTER_BANNER &&
                    input_peek(input, &offset, &line, INPUT_FOREVER);
         i++)
        if (dialect_of(line, &next) && next == first_of(next) && next & families)
            return next;
    return first_of(families);
}

struct content detect_content(struct input *input)
{
    struct text line;
    size_t offset = 0;
    bool is_empty = true;
    unsigned families;

    while (input_peek(input, &offset, &line, INPUT_FOREVER)) {
        const struct dialect *dialect = dialect_of(line, &families);

        if (series_is_header(line) ? !dialect || names_a_unit(line)
                                   : !dialect && is_empty && series_is_table_header(line))
            return (struct content){.type = CONTENT_SERIES};
        if (dialect)
            return (struct content){CONTENT_LOG, dialect, narrow_down(input, offset, families)};
        is_empty &= !text_trim(line).length || *line.at == '#' || stamp_alone(line).length;
    }
    return (struct content){.type = is_empty && !input->failed ? CONTENT_EMPTY : CONTENT_UNKNOWN};
}

/* What the lines that showed no dialect of ours looked like. */
struct clues {
    const struct dialect *foreign;
    unsigned foreign_families;
    bool text, binary, series, csv_rows, blank_separated_rows;
};

static bool is_mostly_numbers(const struct text *fields, size_t count)
{
    size_t numbers = 0;

    for (size_t i = 0; i < count; i++)
        numbers += fields[i].length && is_digit(*fields[i].at);
    return count && 2 * numbers >= count;
}

static void inspect(struct clues *clues, const struct input *input, struct text line)
{
    struct text fields[64];
    size_t count = csv_split(line, csv_separator(line), fields, COUNT(fields));

    clues->text |= text_trim(line).length > 0;
    clues->binary |= input->cleaned && !line.length;
    for (size_t i = 0; i < line.length; i++)
        clues->binary |= line.at[i] > 0 && line.at[i] < '\a';
    clues->series |= text_starts(line, "time\t");
    if (count > 1 || text_ends(line, " %") || text_ends(line, " MiB") || text_is_digits(line)) {
        clues->csv_rows |= count <= COUNT(fields) && is_mostly_numbers(fields, count);
        return;
    }
    count = text_words(line, fields, COUNT(fields));
    clues->blank_separated_rows |=
        count >= 6 && count <= COUNT(fields) && is_mostly_numbers(fields, count);
}

static void explain(struct input *input, enum family family, const struct clues *clues)
{
    const char *reads = families_known[__builtin_ctz(family)].reads;
    bool is_smi = family & (FAMILY_GPU | FAMILY_PROCESSES);

    if (clues->foreign)
        input_fail(input, "this %s is for %s", clues->foreign->name,
                   families_known[__builtin_ctz(clues->foreign_families)].command);
    else if (clues->binary)
        input_fail(input, "holds binary data or UTF-16, not the text of a log");
    else if (!input->ended && !clues->series && !clues->csv_rows && !clues->blank_separated_rows)
        input_fail(input, "is no log of %s, as far as the limit of %d MiB shows", reads,
                   INPUT_LONGEST_LINE >> 20);
    else if (!clues->text)
        input_fail(input, "is empty");
    else if (clues->series)
        input_fail(input, "is a series already; tplot draws it");
    else if (family == FAMILY_OTHER)
        input_fail(
            input,
            "is neither a series nor a log of a known kind; a series has a header with a column \"time\"");
    else if (clues->csv_rows && is_smi)
        input_fail(input, "no header names the columns; name them with --fields, as they were "
                          "given to nvidia-smi");
    else if (clues->blank_separated_rows)
        input_fail(input, "has rows of numbers, but no header line of %s names their columns",
                   reads);
    else
        input_fail(input, "is no log of %s", reads);
}

/* With --fields, any row of that many fields will do. */
static bool fits_fields(struct text line, const char *fields)
{
    return text_trim(line).length && *line.at != '#' &&
           csv_split(line, csv_separator(line), NULL, 0) ==
               csv_split(text_of(fields), ',', NULL, 0);
}

const struct dialect *detect_dialect(struct input *input, const struct filter_settings *settings,
                                     struct text *sign)
{
    struct clues clues = {0};
    size_t offset = 0;
    int lines_left = MIXED_LOG_LINES;

    for (long before = 0; lines_left > 0; before++) {
        bool has_a_guess = clues.foreign || clues.binary || clues.series;
        unsigned families = 0;

        if (!input_peek(input, &offset, sign, has_a_guess ? INPUT_BRIEFLY : INPUT_FOREVER))
            break;
        const struct dialect *dialect = dialect_of(*sign, &families);

        if (!dialect && settings->fields && fits_fields(*sign, settings->fields)) {
            dialect = &smi_query_dialect;
            families = settings->family;
        }
        if (families & settings->family) {
            input->preamble = before;
            return dialect;
        }
        if (dialect && !clues.foreign) {
            clues.foreign = dialect;
            clues.foreign_families = families;
        }
        inspect(&clues, input, *sign);
        lines_left -= has_a_guess;
    }
    if (settings->fields && clues.csv_rows && !clues.foreign)
        input_fail(input, "no row has as many fields as --fields names");
    explain(input, settings->family, &clues);
    return NULL;
}

void detect_refuse(struct input *input)
{
    detect_dialect(input, &(struct filter_settings){.family = FAMILY_OTHER}, &(struct text){0});
}
