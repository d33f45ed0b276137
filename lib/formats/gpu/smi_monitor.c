/* Reads nvidia-smi dmon and pmon: blank-separated columns under a header such as "# gpu pwr sm". */
#include "formats/dialect.h"
#include "formats/gpu/smi_family.h"

constexpr int MOST_WORDS = 64;

struct reader {
    struct filter *filter;
    struct layouts layouts;
    struct smi_header header; /* of the columns after the date and time */
    bool has_date, has_time;
};

/* With --format csv, a comma follows each word. */
static size_t split_words(struct text line, struct text *words)
{
    size_t count = text_words(line, words, MOST_WORDS);

    for (size_t i = 0; i < count && i < MOST_WORDS; i++)
        words[i].length -= words[i].length > 1 && text_ends(words[i], ",");
    return count;
}

/* A stamp may start every line, the header too, where the log was piped through ts(1). */
static bool parse_header(struct text line, struct reader *reader)
{
    struct text words[MOST_WORDS], *names = words;
    struct stamp stamp;
    bool prefixed = stamp_take(&line, &stamp).length;

    line = text_trim(line);
    if (!text_skip(&line, "#"))
        return false;
    size_t count = split_words(line, words);

    if (count < 2 || count > MOST_WORDS)
        return false;
    bool has_date = text_is(*names, "Date");

    names += has_date;
    bool has_time = text_is(*names, "Time");

    names += has_time;
    if (names + 1 >= words + count || !text_is(*names, "gpu"))
        return false;
    smi_header_parse(&reader->header, SMI_MONITOR, names, count - (size_t)(names - words));
    reader->has_date = has_date;
    reader->has_time = has_time || prefixed;
    return true;
}

static unsigned recognise(struct text line)
{
    struct reader reader;

    if (!parse_header(line, &reader))
        return 0;
    return reader.header.of_processes          ? FAMILY_PROCESSES
           : smi_header_values(&reader.header) ? FAMILY_GPU
                                               : 0;
}

static bool declare(const struct reader *reader)
{
    struct smi_header header = reader->header;

    header.present |= reader->has_time ? SMI_BIT(SMI_TIME) : 0;
    return smi_declare(reader->filter, &header);
}

static void learn_row(const struct reader *reader, struct text line, struct smi_row *row)
{
    const struct smi_header *header = &reader->header;
    struct text words[MOST_WORDS], rest = line, time = {line.at, 0};
    struct stamp stamp;

    if (reader->has_time)
        time = stamp_take(&rest, &stamp);
    else if (reader->has_date)
        text_word(&rest);
    text_skip(&rest, ",");
    if (text_starts(text_trim(rest), "#"))
        return;
    size_t count = split_words(rest, words);

    if (count > header->count && header->columns[header->count - 1] == SMI_NAME) {
        count = header->count;
        words[count - 1] = text_trim(text_between(words[count - 1].at, text_end(line)));
    }
    smi_learn_row(header, &reader->filter->input, line.at, words, count, row);
    row->stamp = text_span(line.at, time);
    if (reader->has_time && !time.length)
        *row = (struct smi_row){.kind = SMI_DAMAGED, .fault = "the row does not start with a time"};
}

static void learn(void *state, struct text line, void *layout)
{
    struct reader *reader = state;
    struct smi_header before = reader->header;
    bool had_date = reader->has_date, had_time = reader->has_time;

    /* dmon and pmon repeat the header even within a sample, so it is not an SMI_HEADING. */
    if (reader->filter->input.cut || !parse_header(line, reader)) {
        if (!smi_learn_aside(line, layout))
            learn_row(reader, line, layout);
    } else if (reader->header.of_processes != before.of_processes) {
        input_fail(&reader->filter->input, "mixes the logs of dmon and pmon");
    } else if (!smi_header_equal(&before, &reader->header) || had_date != reader->has_date ||
               had_time != reader->has_time) {
        layouts_forget(&reader->layouts);
        declare(reader);
    }
}

static void read_log(struct filter *filter, struct text sign)
{
    struct reader reader = {.filter = filter};

    if (!parse_header(sign, &reader) || !declare(&reader))
        return;
    layouts_open(&reader.layouts, &filter->input, sizeof(struct smi_row), learn, &reader);
    smi_add_all(filter, &reader.layouts);
}

const struct dialect smi_monitor_dialect = {"nvidia-smi dmon or pmon log", recognise,
                                            .read = read_log};
