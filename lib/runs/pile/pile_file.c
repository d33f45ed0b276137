#include "runs/pile/pile_file.h"

#include "base/memory.h"
#include "base/pattern.h"
#include "base/zone.h"
#include "formats/convert.h"
#include "formats/detect.h"
#include "marks/stamped_lines.h"
#include "series/marks.h"

constexpr int ROWS_WITH_KEYS = 2000;
constexpr int OUTPUT_SEARCH = 1 << 16; /* bytes */

static void note_row(struct piece *piece, const struct series_reader *reader, bool *has_number,
                     bool with_keys)
{
    for (size_t i = 0; i < reader->count; i++) {
        enum column_kind kind = reader->columns[i].kind;

        if (kind == COLUMN_KEY && with_keys)
            names_number(&piece->keys, series_text(reader, i));
        else if (kind == COLUMN_VALUE && !has_number[i] &&
                 (has_number[i] = reader->fields[i].value.cell.form))
            names_number_of_string(&piece->columns, reader->columns[i].name);
    }
}

static void probe(struct series_reader *reader, void *context)
{
    struct piece *piece = context;
    bool has_number[SERIES_MOST_COLUMNS] = {0};
    int64_t times = 0, falls = 0, last = INT64_MIN;

    piece->subject = reader->subject;
    piece->is_marks = marks_are_spans(reader);
    for (long rows = 0; !series_is_table(reader) && series_next(reader); rows++) {
        falls += reader->time < last;
        last = reader->time;
        times += reader->time - MICROS / 20 > piece->period.end;
        piece->period = period_around(piece->period, (struct period){reader->time, reader->time});
        note_row(piece, reader, has_number, rows < ROWS_WITH_KEYS);
    }
    piece->is_reversed = times == 1 && falls > 1 && !piece->is_marks;
    piece->step = times > 1 ? (piece->period.end - piece->period.start) / (times - 1) : 0;
}

static void adopt_traits(struct pile_file *file, struct log_traits *traits)
{
    traits->families |= file->traits.families;
    traits->has_several_hosts |= file->traits.has_several_hosts;
    traits->guesses_interval |= file->traits.guesses_interval;
    if (!traits->gpu_models.count) {
        traits->gpu_models = file->traits.gpu_models;
        file->traits.gpu_models = (struct names){0};
    }
    /* A tool with no stamps of its own has those of the one that it takes turns with. */
    traits->timing = traits->timing > file->traits.timing ? traits->timing : file->traits.timing;
    if (!traits->host && file->traits.host)
        traits->host = memory_format("%s", file->traits.host);
    log_traits_free(&file->traits);
    file->traits = *traits;
}

static void free_piece(struct piece *piece)
{
    names_free(&piece->keys);
    names_free(&piece->columns);
}

/* Returns whether the table was read without a failure. */
static bool read_piece(struct pile_file *file, enum family family)
{
    struct piece piece = {family, .period = {INT64_MAX, INT64_MIN}};
    struct filter_settings settings = file->settings;
    struct log_traits traits = {0};
    struct conversion conversion;
    struct input input;
    AUTO_FREE char *repeated = NULL; /* whoever reads the series will say that again */

    settings.family = family;
    settings.traits = &traits;
    settings.label = file->label ? file->label : "";
    if (!input_open_noted(&input, file->path, &file->notes))
        return false;
    conversion_start(&conversion, &input, &settings);
    conversion.series.notes = &repeated;
    if (input_peek(&conversion.series, &(size_t){0}, &(struct text){0}, INPUT_FOREVER))
        series_read(&conversion.series, NULL, 0, probe, &piece);
    bool ok = conversion_end(&conversion);

    file->has_failed |= !ok && piece.columns.count;
    adopt_traits(file, &traits);
    if (!piece.columns.count || family == FAMILY_MACHINE) {
        free_piece(&piece);
        return ok;
    }
    if (family == FAMILY_DATA && traits.timing == TIMING_COUNTED)
        file->traits.timing = piece.period.start < EARLIEST_DATE ? TIMING_ELAPSED : TIMING_UNIX;
    file->period = period_around(file->period, piece.period);
    file->step = piece.step > file->step ? piece.step : file->step;
    *APPEND(file->pieces, file->piece_count) = piece;
    return ok;
}

/* A log shows some tables only far in. That of the whole machine has only what others have, and is
 * read only to find those. */
static bool read_pieces(struct pile_file *file, unsigned families)
{
    unsigned done = FAMILY_UNTOLD | (families == FAMILY_MACHINE ? 0 : FAMILY_MACHINE);
    bool ok = true;

    file->traits.families = families;
    for (unsigned left; (left = file->traits.families & ~done); done |= family_first(left))
        ok &= read_piece(file, family_first(left));
    return ok;
}

/* Rows of numbers with no header have stamps too, but no words after them. */
static bool has_stamped_lines(struct input *input)
{
    struct text line;
    size_t offset = 0;
    int stamped = 0;

    while (offset < OUTPUT_SEARCH && stamped < 2 &&
           input_peek(input, &offset, &line, INPUT_FOREVER)) {
        bool has_stamp = stamp_take(&line, &(struct stamp){0}).length, has_word = false;

        for (size_t i = 2; i < line.length; i++)
            has_word |=
                is_letter(line.at[i]) && is_letter(line.at[i - 1]) && is_letter(line.at[i - 2]);
        stamped += has_stamp && has_word && !text_starts(line, ",") && !text_starts(line, ";");
    }
    return stamped == 2;
}

static void read_output(struct pile_file *file, struct input *input, const struct mark_rule *rules,
                        size_t rule_count)
{
    struct stamped_lines lines = {.timeline.settings = file->settings.time};
    AUTO_FREE struct pattern **patterns = memory_new(rule_count + 1, sizeof(struct pattern *));

    for (size_t i = 0; i < rule_count; i++)
        patterns[i] = pattern_compile(mark_rule_options[rules[i].role], rules[i].pattern);
    timeline_restart(&lines.timeline, input);
    for (struct text text; stamped_lines_next(&lines, &text);) {
        int64_t time = moment_micros(&lines.timeline.now);

        if (lines.timeline.started)
            file->period = period_around(file->period, (struct period){time, time});
        for (size_t i = 0; i < rule_count; i++)
            file->matches += pattern_match(patterns[i], text);
    }
    for (size_t i = 0; i < rule_count; i++)
        pattern_free(patterns[i]);
    file->is_output = lines.timeline.started;
    file->traits = (struct log_traits){.timing = lines.timeline.timing,
                                       .offset = lines.timeline.now.offset,
                                       .date_is_guess = lines.timeline.guessed};
}

static void forget_reading(struct pile_file *file)
{
    FOR_EACH (piece, file->pieces, file->piece_count)
        free_piece(piece);
    free(file->pieces);
    free(file->notes);
    free(file->fault);
    log_traits_free(&file->traits);
    file->pieces = NULL;
    file->notes = file->fault = NULL;
    file->piece_count = 0;
    file->has_failed = false;
    file->matches = file->step = 0;
    file->period = (struct period){INT64_MAX, INT64_MIN};
}

/* After a failure, the last note, without its place, is why nothing came of the file. */
static void pass_over(struct pile_file *file, bool was_read)
{
    const char *notes = was_read      ? ": has no sample with a value"
                        : file->notes ? file->notes
                                      : ": has no samples",
               *last = strrchr(notes, '\n');

    file->fault = memory_format("%s", strstr(last ? last : notes, ": ") + 2);
    free(file->notes);
    file->notes = NULL;
}

void pile_file_read(struct pile_file *file, const struct mark_rule *rules, size_t rule_count)
{
    struct input input;

    forget_reading(file);
    zone_set(file->zone);
    input_open_noted(&input, file->path, &file->notes);
    struct content content = detect_content(&input);

    if (content.type == CONTENT_UNKNOWN && has_stamped_lines(&input))
        read_output(file, &input, rules, rule_count);
    else if (content.type < CONTENT_SERIES)
        detect_refuse(&input);
    input_close(&input);
    bool was_read =
        content.type >= CONTENT_SERIES &&
        read_pieces(file,
                    content.type == CONTENT_LOG ? content.families | content.family : FAMILY_DATA);

    file->kind = file->is_output                  ? "stamped output"
                 : content.type == CONTENT_LOG    ? content.dialect->name
                 : content.type == CONTENT_SERIES ? "series"
                                                  : NULL;
    if (!file->piece_count && !file->is_output)
        pass_over(file, was_read);
    else if (file->piece_count && file->pieces->is_reversed)
        file->fault = memory_format(
            file->traits.timing == TIMING_ELAPSED
                ? "its column of time holds numbers that fall; it is no log, or needs sorting"
                : "has its newest rows first; sort them by time");
    else if (file->traits.has_several_hosts)
        file->fault = memory_format(
            "has the logs of several hosts, one after the other; give each host's a file");
}

void pile_file_free(struct pile_file *file)
{
    forget_reading(file);
    free(file->path);
    free(file->name);
    free(file->label);
    free(file->zone);
    free(file->host);
    free(file->apart);
    free(file->remark);
}
