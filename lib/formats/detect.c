#include "formats/detect.h"

#include "base/csv.h"
#include "base/memory.h"
#include "formats/gpu/smi_family.h"
#include "formats/survey.h"
#include "formats/tables/own_columns.h"
#include "series/reader.h"

/* How far to go on looking in what seems to be no log. */
constexpr int LINES_AFTER_A_GUESS = 500;

/* What a line is as a header, if no tool is known by it for certain. `offset` is just past it. */
static struct content identify_header(struct input *input, size_t offset, struct text line,
                                      bool may_be_own)
{
    bool is_series = series_is_header(line);
    struct own_columns columns;

    if (!may_be_own || series_is_ours(line) || !own_columns_find(&columns, input, offset, line, 0))
        return (struct content){.type = is_series ? CONTENT_SERIES : CONTENT_UNKNOWN};
    /* In a table such as a sweep's, "time_s" is a result. */
    is_series = is_series ? columns.is_plain
                          : columns.is_elapsed && columns.time && series_is_table_header(line);
    own_columns_free(&columns);
    if (is_series)
        return (struct content){.type = CONTENT_SERIES};
    return (struct content){CONTENT_LOG, &own_table_dialect, FAMILY_DATA, FAMILY_DATA};
}

static struct content identify_log(struct input *input, const struct dialect *dialect)
{
    struct survey survey;

    survey_take(&survey, input, true);
    enum family main = survey_main(&survey);

    /* With only a banner so far, it is a log with no samples. */
    if (!main)
        return (struct content){CONTENT_LOG, dialect, dialect->main ? dialect->main : FAMILY_CPU,
                                0};
    return (struct content){CONTENT_LOG, survey_find(&survey, main)->dialect, main,
                            survey.families & ~(unsigned)FAMILY_DATA};
}

struct content detect_content(struct input *input)
{
    struct text line;
    size_t offset = 0;
    bool is_empty = true;
    unsigned families;

    for (long number = 0; input_peek(input, &offset, &line, INPUT_FOREVER); number++) {
        /* A look further ahead can move the line. */
        AUTO_FREE char *copy = number < MOST_TITLE_LINES ? text_copy(line) : NULL;

        line.at = copy ? copy : line.at;
        /* A header of nvidia-smi can have a column "time" too, but none in one of our units. */
        bool is_series = series_is_header(line) && series_names_a_unit(line);
        const struct dialect *dialect = survey_line(input, offset, number, line, &families);
        struct content content = {0};
        struct text row;

        if (dialect == &smi_query_dialect && copy &&
            input_peek(input, &(size_t){offset}, &row, INPUT_FOREVER) &&
            smi_query_is_foreign(line, row))
            dialect = NULL;
        if (!dialect || (is_series && dialect == &smi_query_dialect) || families & FAMILY_DATA)
            content = identify_header(input, offset, line, copy);

        if (content.type)
            return content;
        if (dialect)
            return identify_log(input, dialect);
        if (is_empty && series_is_table_header(line))
            return (struct content){.type = CONTENT_SERIES};
        is_empty &= !text_trim(line).length || *line.at == '#' || stamp_alone(line).length;
    }
    return (struct content){.type = is_empty && !input->failed ? CONTENT_EMPTY : CONTENT_UNKNOWN};
}

/* What the lines that showed no dialect looked like. */
struct clues {
    bool text, binary, series, header, csv_rows, blank_separated_rows;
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

    clues->header |= !clues->text && count > 1 && count <= COUNT(fields) && *line.at != '#' &&
                     !is_mostly_numbers(fields, count);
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

/* `family` is 0 if any would have done. */
static void explain(struct input *input, enum family family, const struct clues *clues)
{
    const char *own = family ? family_kind(family)->reads : NULL;
    const char *reads = own ? own : "a known kind";

    if (clues->binary)
        input_fail(input, "holds binary data or UTF-16, not the text of a log");
    else if (!input->ended && !clues->series && !clues->csv_rows && !clues->blank_separated_rows)
        input_fail(input, "is no log of %s, as far as the limit of %d MiB shows", reads,
                   INPUT_LONGEST_LINE >> 20);
    else if (!clues->text)
        input_fail(input, "is empty");
    else if (clues->series)
        input_fail(input, "is a series already; tplot draws it");
    else if (clues->csv_rows && clues->header)
        input_fail(input, "is a table, but no column has the time of its rows, in stamps or in "
                          "seconds under a name such as \"time\"");
    else if (clues->csv_rows && family & (FAMILY_GPU | FAMILY_PROCESSES))
        input_fail(input, "no header names the columns; name them with --fields, as they were "
                          "given to nvidia-smi");
    else if (clues->csv_rows && !own)
        input_fail(input, "no header names the columns; name them with the --fields of "
                          "log2series, or for nvidia-smi of smi2series");
    else if (clues->blank_separated_rows)
        input_fail(input, "has rows of numbers, but no header line of %s names their columns",
                   reads);
    else if (!own)
        input_fail(input, "is neither a series nor a log of a known kind; a series has a header "
                          "with a column \"time\"");
    else
        input_fail(input, "is no log of %s", reads);
}

/* With --fields, any row of that many fields will do. */
static bool fits_fields(struct text line, const char *fields)
{
    return fields && text_trim(line).length && *line.at != '#' &&
           csv_split(line, csv_separator(line), NULL, 0) ==
               csv_split(text_of(fields), ',', NULL, 0);
}

/* Looks for a line that shows some dialect, or fits the fields. */
static bool find_sign(struct input *input, const char *fields, struct clues *clues)
{
    struct text line;
    size_t offset = 0;
    unsigned families;

    for (long number = 0, left = LINES_AFTER_A_GUESS; left > 0; number++) {
        bool has_a_guess = clues->binary || clues->series;

        if (!input_peek(input, &offset, &line, has_a_guess ? INPUT_BRIEFLY : INPUT_FOREVER))
            break;
        inspect(clues, input, line);
        if (fits_fields(line, fields) || survey_line(input, offset, number, line, &families))
            return true;
        left -= has_a_guess;
    }
    return false;
}

void detect_refuse(struct input *input)
{
    struct clues clues = {0};

    find_sign(input, NULL, &clues);
    explain(input, 0, &clues);
}

void detect_redirect(struct filter *filter, const struct dialect *dialect, enum family main)
{
    const struct family_kind *wanted = family_kind(filter->settings.family);
    const char *command = main ? family_kind(main)->command : NULL;
    AUTO_FREE char *tables = family_list(filter->traits.families);

    if (!main)
        input_fail(&filter->input, "has no table that is read; log2series(1) lists those");
    else if (filter->settings.takes_any || !wanted->command)
        input_fail(&filter->input, "this %s has no table %s, but %s", dialect->name, wanted->name,
                   tables);
    else
        input_fail(&filter->input, "this %s is for %s", dialect->name,
                   command ? command : "log2series");
}

/* Copies the first line that is the dialect's, or fits the fields, and marks those before it as
 * preamble. False if there is none. */
static bool copy_sign(struct input *input, const struct dialect *dialect, const char *fields,
                      struct text *sign)
{
    size_t offset = 0;

    for (input->preamble = 0; input_peek(input, &offset, sign, INPUT_FOREVER); input->preamble++) {
        if (sign->length && (dialect->recognise(*sign) || fits_fields(*sign, fields))) {
            sign->at = text_copy(*sign);
            return true;
        }
    }
    return false;
}

/* A file can have both queries of nvidia-smi, and the header of each is a sign of its dialect. */
static void find_query(struct input *input, enum family family, struct text *sign)
{
    struct text line;

    for (size_t offset = 0; !(smi_query_dialect.recognise(*sign) & family) &&
                            input_peek(input, &offset, &line, INPUT_FOREVER);) {
        free((char *)sign->at);
        *sign = (struct text){text_copy(line), line.length};
    }
}

/* Returns whether other tools take turns with this one. */
static bool set_turns(struct input *input, const struct survey *survey, const struct dialect *own)
{
    const struct dialect *others[SIEVE_MOST_TOOLS];
    size_t count = 0;

    FOR_EACH (sighting, survey->sightings, survey->count)
        if (sighting->dialect != own && sighting->dialect != own->companion && sighting->families)
            others[count++] = sighting->dialect;
    if (count)
        sieve_set_turns(input, own, others, count);
    return count;
}

/* Whether the other tools have stamps, at which a sample with none of its own is then placed. */
static bool has_stamped_turns(const struct survey *survey)
{
    FOR_EACH (sighting, survey->sightings, survey->count)
        if (sighting->dialect == &sysstat_dialect && sighting->families)
            return true;
    return false;
}

static const struct dialect *choose_dialect(struct filter *filter, struct text *sign)
{
    struct input *input = &filter->input;
    enum family family = filter->settings.family;
    const char *fields = filter->settings.fields;
    struct survey survey;

    sieve_choose_label(input, filter->settings.label, &filter->traits.labels);
    survey_take(&survey, input, !fields);
    const struct sighting *sighting = survey_find(&survey, family);
    const struct dialect *dialect = fields     ? &smi_query_dialect
                                    : sighting ? sighting->dialect
                                               : NULL;

    filter->traits.families |= survey.families & ~(unsigned)FAMILY_DATA;
    if (!dialect || !copy_sign(input, dialect, fields, sign))
        return NULL;
    if (dialect == &smi_query_dialect && !fields)
        find_query(input, family, sign);
    filter->date_lines = survey.has_date_lines;
    /* In a log with date lines, a sample before the first of them is the end of one whose line is
     * lost. It must not start a count from zero. */
    filter->timeline.awaits_mark =
        (set_turns(input, &survey, dialect) && has_stamped_turns(&survey)) || survey.has_date_lines;
    return dialect;
}

const struct dialect *detect_dialect(struct filter *filter, struct text *sign)
{
    struct input *input = &filter->input;
    const struct filter_settings *settings = &filter->settings;
    struct clues clues = {0};

    *sign = (struct text){0};
    if (settings->family == FAMILY_DATA)
        return &own_table_dialect;
    const struct dialect *dialect =
        find_sign(input, settings->fields, &clues) ? choose_dialect(filter, sign) : NULL;

    if (dialect || input->failed)
        return dialect;
    struct content content = clues.binary ? (struct content){0} : detect_content(input);

    filter->traits.families |= content.families;
    if (settings->fields && clues.csv_rows)
        input_fail(input, "no row has as many fields as --fields names");
    if (content.type == CONTENT_LOG)
        detect_redirect(filter, content.dialect, content.families ? content.family : 0);
    clues.series |= content.type == CONTENT_SERIES && !settings->takes_any;
    explain(input, settings->family, &clues);
    return NULL;
}
