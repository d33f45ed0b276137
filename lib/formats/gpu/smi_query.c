/* Reads the CSV of nvidia-smi --query-gpu and --query-compute-apps. The columns are named by
 * --fields, by a header, or by a comment as the 2020 package wrote it. */

#include "base/csv.h"
#include "formats/dialect.h"
#include "formats/gpu/gpu_count.h"
#include "formats/gpu/smi_family.h"

constexpr int TYPED_FIELDS = 16;

struct reader {
    struct filter *filter;
    struct layouts layouts;
    struct smi_header header;
    char separator;
    bool has_own_columns; /* someone has typed the header, and it has names that are not known */
    size_t foreign; /* fields in the rows of the other family: one file can have both queries */
};

static unsigned family_of(const struct smi_header *header)
{
    return header->of_processes ? FAMILY_PROCESSES : FAMILY_GPU;
}

/* A shell that echoes its commands has the names in the one that wrote the log. */
static struct text names_in(struct text line)
{
    const char *option = text_find(line, " --query-");
    struct text rest = option ? text_between(option, text_end(line)) : line,
                word = text_word(&rest);

    if (!option)
        return line;
    text_split(&word, '=', &(struct text){0});
    return word.at ? word : text_word(&rest);
}

static bool parse_header(struct text line, struct smi_header *header)
{
    struct text names[SMI_MOST_FIELDS];
    char separator = csv_separator(line = names_in(line));
    size_t count = csv_split(line, separator, names, SMI_MOST_FIELDS);

    if (count > SMI_MOST_FIELDS)
        return false;
    while (count > 1 && !names[count - 1].length)
        count--;
    for (size_t i = 0; i < count; i++)
        if (names[i].length && is_digit(*names[i].at))
            return false;
    /* A series has these names too, and the comment of a stats log has "gpuUtil". */
    if ((separator == '\t' && text_is(names[0], "time")) || smi_stats_dialect.recognise(line))
        return false;
    smi_header_parse(header, SMI_QUERY, names, count);
    if (count == 1)
        return smi_header_values(header) && (text_find(line, ".") || text_find(line, "_"));
    return smi_header_values(header) || header->of_processes ||
           (text_is(names[0], "timestamp") && text_find(line, "."));
}

static bool is_unknown(const struct smi_header *header, const struct text *names, size_t field)
{
    static const char *const harmless[] = {"name",     "pstate", "version", "pci",
                                           "_reasons", "uuid",   "serial",  "mode"};
    bool known = header->columns[field] != SMI_UNKNOWN ||
                 smi_column_named(SMI_QUERY, names[field]) != SMI_UNKNOWN ||
                 field + 1 == header->other_unit;

    for (size_t i = 0; i < COUNT(harmless); i++)
        known |= text_find(names[field], harmless[i]) != NULL;
    return !known && names[field].length;
}

/* A header with none of nvidia-smi's own names may be that of anyone's table: "date,temperature".
 * It is not, if all its names are known and one of them is a GPU's. */
static unsigned recognise(struct text line)
{
    struct text names[SMI_MOST_FIELDS];
    struct smi_header header;
    bool has_unknown = false, names_gpu = false;

    if (!parse_header(line, &header))
        return 0;
    csv_split(names_in(line), csv_separator(names_in(line)), names, SMI_MOST_FIELDS);
    for (size_t i = 0; i < header.count && !header.is_native; i++) {
        has_unknown |= is_unknown(&header, names, i);
        names_gpu |= text_among((struct text){names[i].at, names[i].length < 3 ? 0 : 3}, "gpu") ||
                     header.columns[i] == SMI_INDEX;
    }
    return family_of(&header) |
           (header.is_native || *line.at == '#' || (names_gpu && !has_unknown) ? 0 : FAMILY_DATA);
}

bool smi_query_is_foreign(struct text line, struct text row)
{
    struct text names[SMI_MOST_FIELDS], fields[SMI_MOST_FIELDS];
    struct smi_header header;
    char separator = csv_separator(line);
    bool has_unknown = false;

    if (!parse_header(line, &header) || header.is_native || *line.at == '#' ||
        csv_split(line, separator, names, SMI_MOST_FIELDS) != header.count ||
        csv_split(row, separator, fields, SMI_MOST_FIELDS) != header.count)
        return false;
    for (size_t i = 0; i < header.count; i++) {
        struct cell cell = cell_of_plain(fields[i]);
        double value = cell.form ? cell_value(fields[i].at, cell) : NAN;
        bool is_total = header.columns[i] == SMI_MEM_TOTAL;

        has_unknown |= is_unknown(&header, names, i);
        if ((is_total || header.columns[i] == SMI_MEM_USED) && cell.form &&
            !text_find(names[i], "[") && !text_find(names[i], "(") &&
            (cell.decimals || value > 1e7 || (is_total && value < 512)))
            return true;
    }
    bool has_load = smi_header_has(&header, SMI_UTIL) || smi_header_has(&header, SMI_MEM_USED);

    return (has_unknown || !has_load) && !text_find(line, "gpu") && !text_find(line, "GPU");
}

/* nvidia-smi does not quote, so the fields that a row has too many are part of the process name. */
static size_t split_row(const struct reader *reader, struct text line, struct text *fields)
{
    const struct smi_header *header = &reader->header;
    const uint8_t *name = memchr(header->columns, SMI_NAME, header->count);
    size_t count = csv_split(line, reader->separator, fields, SMI_MOST_FIELDS);

    if (count > SMI_MOST_FIELDS)
        return count;
    while (count > header->count && !fields[count - 1].length)
        count--;
    if (count <= header->count || !name)
        return count;
    size_t first = (size_t)(name - header->columns), extra = count - header->count;

    fields[first] = text_between(fields[first].at, text_end(fields[first + extra]));
    memmove(fields + first + 1, fields + first + extra + 1,
            (header->count - first - 1) * sizeof *fields);
    return header->count;
}

/* Makes the layout of a line. Returns true for a header that differs from the current one, and
 * gives it in `other`. */
static bool learn_line(const struct reader *reader, struct text line, struct smi_row *row,
                       struct smi_header *other)
{
    const struct input *input = &reader->filter->input;
    struct text fields[SMI_MOST_FIELDS];

    /* "10:00:01,46" is a row where rows have stamps, and not a date line with a fraction. */
    if (!smi_learn_aside(line, row) ||
        (row->kind == SMI_DATE_LINE && smi_header_has(&reader->header, SMI_TIME) &&
         split_row(reader, line, fields) == reader->header.count)) {
        *row = (struct smi_row){0};
        smi_learn_row(&reader->header, input, line.at, fields, split_row(reader, line, fields),
                      row);
    }
    if (row->kind >= SMI_DATE_LINE || input->cut || !parse_header(line, other))
        return false;
    *row = (struct smi_row){.kind = SMI_HEADING};
    return !reader->filter->settings.fields && !smi_header_equal(other, &reader->header);
}

static void note_row(const struct reader *reader, struct text line, const struct smi_row *row,
                     struct gpu_evidence *evidence)
{
    const uint8_t *count = memchr(reader->header.columns, SMI_GPU_COUNT, reader->header.count);
    struct text rest = text_at(line.at, row->stamp), fields[SMI_MOST_FIELDS];
    struct stamp stamp = {0};
    int time_of_day = 0;

    if (stamp_take(&rest, &stamp).length)
        stamp_time_of_day(&stamp, &time_of_day);
    gpu_evidence_row(evidence, (stamp.epoch + time_of_day) * MICROS + stamp_micros(stamp.fraction));
    if (count && split_row(reader, line, fields) == reader->header.count) {
        struct text stated = fields[count - reader->header.columns];

        if (text_is_digits(stated) && stated.length < 4)
            evidence->stated = (int)number_of_digits(stated);
    }
}

static bool names_its_gpu(struct text line, const struct smi_row *row)
{
    return row->gpu.length && line.at[row->gpu.at] != '[';
}

/* Looks ahead for how many GPUs take turns. A live log is waited for only until that is clear. */
static void count_gpus(struct reader *reader)
{
    struct filter *filter = reader->filter;
    struct input *input = &filter->input;
    struct gpu_evidence evidence = {.stamped = smi_header_has(&reader->header, SMI_TIME)};
    struct smi_header other;
    struct text line;
    size_t offset = 0;
    int count = filter->settings.gpus;

    while (evidence.rows < GPU_COUNT_ROWS) {
        struct smi_row row = {0};

        if (!input_peek(input, &offset, &line, INPUT_BRIEFLY) &&
            (count || gpu_count(&evidence) || !input_peek(input, &offset, &line, INPUT_FOREVER)))
            break;
        if (learn_line(reader, line, &row, &other) && evidence.rows)
            break;
        if (row.kind == SMI_ROW && names_its_gpu(line, &row))
            return;
        if (row.kind == SMI_ROW)
            note_row(reader, line, &row, &evidence);
        else if (smi_parts_samples(&row))
            gpu_evidence_break(&evidence);
        else if (row.is_lost && evidence.rows > 1 && !evidence.stated && gpu_count(&evidence) > 1)
            break;
        else if (row.kind == SMI_DAMAGED && evidence.rows && (row.is_lost || is_digit(*line.at)))
            gpu_evidence_row(&evidence, evidence.times[evidence.rows - 1]);
    }
    evidence.ended = input->ended;
    count = count ? count : gpu_count(&evidence);
    if (count > 1 && reader->has_own_columns && !filter->settings.gpus)
        input_fail(
            input,
            "its rows take turns, but nothing shows that they are GPUs; log2series reads it as a table of its own");
    else if (count > 1 && !evidence.stamped && !filter->settings.gpus)
        input_note(input,
                   "the rows do not name their GPU, and are taken as %d in turn; --gpus sets that",
                   count);
    if (!count)
        input_fail(input, "the rows do not name their GPU, and the log does not show how many take "
                          "turns; give --gpus N");
    else
        gpus_take_turns(filter, count, gpu_period(&evidence, count));
}

/* Whether a new header drops the column that names the GPU. That cannot be followed, as count_gpus
 * runs only at the start of a file. */
static bool loses_gpu_names(const struct reader *reader, const struct smi_header *other)
{
    const uint64_t naming = SMI_BIT(SMI_INDEX) | SMI_BIT(SMI_IDENTITY);

    return !other->of_processes && (reader->header.present & naming) &&
           !(other->present & naming) && reader->filter->settings.family == FAMILY_GPU;
}

static void change_header(struct reader *reader, struct text line, const struct smi_header *other)
{
    struct filter *filter = reader->filter;

    if (loses_gpu_names(reader, other))
        input_fail(&filter->input,
                   "from line %ld on the rows do not name their GPU; read that part on its own",
                   filter->input.line);
    reader->header = *other;
    reader->separator = csv_separator(names_in(line));
    layouts_forget(&reader->layouts);
    smi_declare(filter, other);
}

static void note_model(const struct reader *reader, struct text line)
{
    struct text fields[SMI_MOST_FIELDS];

    if (split_row(reader, line, fields) >= reader->header.model && !reader->filter->input.cut)
        filter_note_gpu_model(reader->filter, fields[reader->header.model - 1]);
}

/* In a file with both queries, a row is of the other query if that query's header came last, and
 * the row has as many fields as that header. */
static void learn(void *state, struct text line, void *layout)
{
    struct reader *reader = state;
    struct smi_row *row = layout;
    struct smi_header other;
    bool differs = learn_line(reader, line, row, &other);

    if (row->kind == SMI_ROW && reader->header.model && !reader->header.of_processes)
        note_model(reader, line);
    if (row->kind == SMI_HEADING) {
        size_t foreign =
            differs && family_of(&other) != reader->filter->settings.family ? other.count : 0;

        if (foreign != reader->foreign)
            layouts_forget(&reader->layouts);
        reader->foreign = foreign;
        if (foreign)
            row->kind = SMI_IGNORED;
        else if (differs)
            change_header(reader, line, &other);
    } else if (row->kind != SMI_DATE_LINE &&
               csv_split(line, reader->separator, NULL, 0) == reader->foreign) {
        *row = (struct smi_row){.kind = SMI_IGNORED};
    }
}

/* Reports the unknown columns of a short header, which someone may have typed. A long one is
 * nvidia-smi's own, and has many columns that are no measurements. */
static void mention_unknown(struct reader *reader, const struct text *names)
{
    const struct smi_header *header = &reader->header;
    AUTO_FREE char *list = NULL;

    for (size_t i = 0; i < header->count && header->count <= TYPED_FIELDS; i++)
        if (is_unknown(header, names, i))
            memory_append(&list, ", ", "%.*s", TEXT_SHOWN(names[i]));
    reader->has_own_columns = list && !header->is_native && !reader->filter->settings.fields;
    if (list)
        input_note(&reader->filter->input,
                   "columns not known, and left out: %s; --fields can rename them", list);
}

static bool name_columns(struct reader *reader, struct text sign)
{
    const struct filter_settings *settings = &reader->filter->settings;
    struct text names[SMI_MOST_FIELDS] = {0};

    reader->separator = csv_separator(sign = names_in(sign));
    /* Locales that separate by semicolons have a decimal comma, and put the day first. */
    if (reader->separator == ';')
        timeline_suggest_order(&reader->filter->timeline, true, false);
    if (settings->fields) {
        size_t count = csv_split(text_of(settings->fields), ',', names, SMI_MOST_FIELDS);

        smi_header_parse(&reader->header, SMI_QUERY, names, count < SMI_MOST_FIELDS ? count : 0);
    } else if (parse_header(sign, &reader->header)) {
        csv_split(sign, reader->separator, names, SMI_MOST_FIELDS);
    }
    mention_unknown(reader, names);
    if (reader->header.of_processes && settings->family == FAMILY_GPU)
        input_fail(&reader->filter->input, "these --fields are of processes, and for gpumemfilter");
    return !reader->filter->input.failed;
}

static void read_log(struct filter *filter, struct text sign)
{
    struct reader reader = {.filter = filter};

    if (!name_columns(&reader, sign) || !smi_declare(filter, &reader.header))
        return;
    if (filter->settings.family == FAMILY_GPU)
        count_gpus(&reader);
    layouts_open(&reader.layouts, &filter->input, sizeof(struct smi_row), learn, &reader);
    smi_add_all(filter, &reader.layouts);
}

const struct dialect smi_query_dialect = {"nvidia-smi CSV log", recognise, .read = read_log};
