/* Reads tegrastats, of NVIDIA's Jetson boards, which prints a line for each sample:
 *
 *   RAM 2274/6834MB (lfb 27x4MB) SWAP 5/3417MB (cached 2MB) CPU [99%@1189,off] GR3D_FREQ 22%
 *   CPU@40C GPU@38C VDD_IN 5542mW/5542mW
 *
 * Its MB are MiB. A rail has its power now and on average, in mW. */
#include "base/fields.h"
#include "base/memory.h"
#include "formats/dialect.h"
#include "formats/tables/sample.h"

constexpr int MOST_WORDS = 200;

/* What a line says of the board as a whole. */
enum figure_of_board {
    USED,
    TOTAL,
    SWAP_USED,
    SWAP_TOTAL,
    IDLE,
    GPU_UTIL,
    GPU_TEMP,
    GPU_POWER,
    POWER,
    BOARD_FIGURES
};

static const struct {
    const char *column;
    unsigned families;
    enum figure_of_board figure;
} columns[] = {
    {"used_mib", FAMILY_MACHINE | FAMILY_MEMORY, USED},
    {"total_mib", FAMILY_MACHINE | FAMILY_MEMORY, TOTAL},
    {"swap_used_mib", FAMILY_MACHINE | FAMILY_MEMORY, SWAP_USED},
    {"swap_total_mib", FAMILY_MEMORY, SWAP_TOTAL},
    {"idle_pct", FAMILY_MACHINE | FAMILY_CPU, IDLE},
    {"gpu_util_pct", FAMILY_MACHINE, GPU_UTIL},
    {"gpu_temp_c", FAMILY_MACHINE, GPU_TEMP},
    {"power_w", FAMILY_MACHINE, POWER},
    {"util_pct", FAMILY_GPU, GPU_UTIL},
    {"temp_c", FAMILY_GPU, GPU_TEMP},
    {"power_w", FAMILY_GPU, GPU_POWER},
};

struct reader {
    struct tool_sample *sample;
    enum family family;
    int places[COUNT(columns)], idle, temp, power; /* among the family's columns, or -1 */
    double figures[BOARD_FIGURES];
};

static unsigned recognise(struct text line)
{
    if (!text_find(line, "RAM ") || !text_find(line, "(lfb "))
        return 0;
    return FAMILY_MACHINE | FAMILY_CPU | FAMILY_MEMORY | FAMILY_GPU |
           (text_find(line, "C ") || text_find(line, "VDD") ? FAMILY_SENSORS : 0);
}

/* Takes a number, or gives NaN. */
static inline double take_number(struct text *rest)
{
    const char *start = rest->at;
    struct cell cell;

    return cell_take(start, rest, &cell) ? cell_value(start, cell) : NAN;
}

/* "2274/6834MB" */
static bool take_pair(struct text word, double *part, double *whole)
{
    double first = take_number(&word);

    text_skip(&word, "mW");
    if (isnan(first) || !text_skip(&word, "/"))
        return false;
    *part = first;
    *whole = take_number(&word);
    return true;
}

static void set(struct reader *reader, struct text key, int column, double value)
{
    struct row *row = column >= 0 ? sample_row(reader->sample, key) : NULL;

    if (row)
        row_set_value(row, (unsigned)column, value);
}

/* "[99%@1189,100%@1188,off]" */
static void take_cpus(struct reader *reader, struct text list)
{
    double sum = 0, count = 0;
    char number[NUMBER_ROOM + TEXT_PADDING] = "";
    struct text item;

    for (uint64_t cpu = 0; text_split(&list, ',', &item); cpu++) {
        text_skip(&item, "[");
        double busy = take_number(&item);

        if (!(busy >= 0 && busy <= 100))
            continue;
        sum += 100 - busy;
        count++;
        if (reader->family == FAMILY_CPU)
            set(reader, text_between(number, number_put_integer(number, cpu)), reader->idle,
                100 - busy);
    }
    reader->figures[IDLE] = count > 0 ? sum / count : NAN;
}

/* "GPU@38C". A sensor that is off reads -256, and that of the PMIC has one value always. */
static void take_temperature(struct reader *reader, struct text word)
{
    struct text name;

    text_split(&word, '@', &name);
    double degrees = word.at ? take_number(&word) : NAN;

    if (!(degrees > -100) || text_is(name, "PMIC"))
        return;
    if (name.length == 3 && text_among(name, "GPU"))
        reader->figures[GPU_TEMP] = degrees;
    if (reader->family == FAMILY_SENSORS)
        set(reader, name, reader->temp, degrees);
}

static void take_named(struct reader *reader, struct text name, struct text value)
{
    double *figures = reader->figures, milliwatts, mean;

    if (text_is(name, "RAM")) {
        take_pair(value, &figures[USED], &figures[TOTAL]);
    } else if (text_is(name, "SWAP")) {
        take_pair(value, &figures[SWAP_USED], &figures[SWAP_TOTAL]);
    } else if (text_is(name, "GR3D_FREQ") || text_is(name, "GR3D")) {
        figures[GPU_UTIL] = take_number(&value);
    } else if (!text_is(name, "IRAM") && take_pair(value, &milliwatts, &mean)) {
        if (text_is(name, "VDD_IN") || text_is(name, "POM_5V_IN"))
            figures[POWER] = milliwatts / 1000;
        else if (text_ends(name, "GPU"))
            figures[GPU_POWER] = milliwatts / 1000;
        if (reader->family == FAMILY_SENSORS)
            set(reader, name, reader->power, milliwatts / 1000);
    }
}

static void take_sample(struct reader *reader, struct text rest)
{
    static const char first_gpu[TEXT_PADDING] = "0";
    struct text words[MOST_WORDS];
    size_t count = fields_split(rest, SEPARATOR_BLANKS, words, MOST_WORDS);

    count = (count < MOST_WORDS ? count : MOST_WORDS) - reader->sample->filter->input.cut;
    for (int i = 0; i < BOARD_FIGURES; i++)
        reader->figures[i] = NAN;
    for (size_t i = 0; i < count; i++) {
        if (i && *words[i].at == '[' && text_among(words[i - 1], "CPU"))
            take_cpus(reader, words[i]);
        else if (i && is_digit(*words[i].at) && is_letter(*words[i - 1].at))
            take_named(reader, words[i - 1], words[i]);
        else if (words[i].at[words[i].length - 1] == 'C')
            take_temperature(reader, words[i]);
    }
    for (size_t i = 0; i < COUNT(columns); i++)
        if (!isnan(reader->figures[columns[i].figure]) || columns[i].figure == GPU_UTIL ||
            columns[i].figure == GPU_TEMP)
            set(reader, reader->family == FAMILY_GPU ? text_of(first_gpu) : (struct text){0},
                reader->places[i], reader->figures[columns[i].figure]);
    sample_end(reader->sample, false);
}

static void read_log(struct filter *filter, struct text sign)
{
    enum family family = filter->settings.family;
    struct reader reader = {sample_open(filter, (struct quirks){0}), family,
                            .idle = family_column(family, text_of("idle_pct")),
                            .temp = family_column(family, text_of("temp_c")),
                            .power = family_column(family, text_of("power_w"))};

    (void)sign;
    for (size_t i = 0; i < COUNT(columns); i++)
        reader.places[i] =
            columns[i].families & family ? family_column(family, text_of(columns[i].column)) : -1;
    /* It has the month first. */
    timeline_suggest_order(&filter->timeline, false, true);
    for (struct text line, date; input_line(&filter->input, &line);) {
        const char *start = text_find(line, "RAM ");
        struct text stamp = start ? text_trim(text_between(line.at, start)) : line;

        if (start && (!stamp.length || timeline_read(&filter->timeline, stamp))) {
            sample_begin(reader.sample, stamp.length);
            take_sample(&reader, text_between(start, text_end(line)));
        } else if ((date = stamp_alone(line)).length) {
            timeline_mark(&filter->timeline, date);
        } else if (text_trim(line).length) {
            input_skip(&filter->input, "not a line of tegrastats", line);
        }
    }
    sample_close(reader.sample, true);
}

const struct dialect tegrastats_dialect = {"tegrastats log", recognise, read_log,
                                           .main = FAMILY_MACHINE};
