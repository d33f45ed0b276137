#include "formats/gpu/gpus.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/names.h"
#include "formats/gpu/gpu_count.h"
#include "series/columns.h"

struct gpus {
    bool stamped, indexed;
    struct column_group ranges[SMI_VALUES];
    struct names identities; /* numbered as they first come, which is nvidia-smi's order */

    /* For rows that do not name their GPU. */
    unsigned count, turn;
    int64_t period, sample_start;
    long rows_before; /* the filter's count of rows when this file began */
    bool checks_turns;

    /* For rows that have no stamp. */
    bool in_sample, has_time;
    uint32_t sample, last_sample_of[MOST_GPUS];
};

static void end(struct filter *filter)
{
    names_free(&filter->gpus->identities);
    free(filter->gpus);
}

static void end_sample(struct filter *filter, struct text stamp)
{
    filter->gpus->in_sample = false;
    filter->gpus->turn = 0;
    /* A header after rows may start the run of a machine with more GPUs. */
    filter->gpus->checks_turns |=
        filter->gpus->period && filter->samples > filter->gpus->rows_before;
    if (stamp.length && !filter->gpus->stamped)
        timeline_mark(&filter->timeline, stamp);
}

void gpus_declare(struct filter *filter, const struct smi_header *header)
{
    if (!filter->gpus) {
        filter->gpus = memory_new(1, sizeof *filter->gpus);
        filter->gpus->count = 1;
        filter->end = end;
        for (int i = 0; i < SMI_VALUES; i++)
            filter->gpus->ranges[i] =
                column_group_of("gpu", text_of(family_kind(FAMILY_GPU)->values.names[i]));
    }
    filter->gpus->stamped = smi_header_has(header, SMI_TIME);
    filter->gpus->indexed = smi_header_has(header, SMI_INDEX);
    end_sample(filter, (struct text){0});
    uint32_t last = filter->series.written >> SMI_POWER_CAPPED;

    if (last && last != (1 << SMI_THROTTLES) - 1)
        input_fail(&filter->input,
                   "has other columns than what came before it; read it on its own");
    else if (!smi_header_values(header))
        input_fail(&filter->input, "has no column of utilization, memory, power, temperature or "
                                   "clocks");
    else
        series_declare(&filter->series, &filter->input, "\tgpu", &family_kind(FAMILY_GPU)->values,
                       smi_header_values(header), "");
}

void gpus_take_turns(struct filter *filter, int count, int64_t period)
{
    filter->gpus->count = (unsigned)count;
    filter->gpus->period = period;
    filter->gpus->checks_turns = period && count > 1;
    filter->gpus->rows_before = filter->samples;
}

static unsigned next_turn(struct gpus *gpus)
{
    unsigned turn = gpus->turn;

    gpus->turn = turn + 1 < gpus->count ? turn + 1 : 0;
    return turn;
}

/* A damaged line may have been a GPU's row, and then uses up that GPU's turn. */
void gpus_add_aside(struct filter *filter, struct text line, const struct smi_row *row)
{
    struct text trimmed = text_trim(line);

    if (smi_parts_samples(row))
        end_sample(filter, text_at(line.at, row->stamp));
    else if (row->kind != SMI_IGNORED &&
             (filter->gpus->turn || row->is_lost || (trimmed.length && is_digit(*trimmed.at))))
        next_turn(filter->gpus);
}

/* A lost line would give every later row to the wrong GPU, so a row that comes a period after the
 * sample's first starts again at GPU 0. */
RARE static void check_turn(struct filter *filter)
{
    struct gpus *gpus = filter->gpus;
    int64_t now = moment_micros(&filter->timeline.now);

    if (gpus->turn && now - gpus->sample_start > gpus->period - gpus->period / 10) {
        input_damage(&filter->input,
                     "the sample before this line has %u rows for %u GPUs, so they "
                     "may be misnumbered",
                     gpus->turn, gpus->count);
        gpus->turn = 0;
    }
    if (!gpus->turn && !filter->settings.gpus &&
        llabs(now - gpus->sample_start) < gpus->period / 5 &&
        llabs(now - gpus->sample_start) < SLOWEST_ANSWER)
        input_damage(
            &filter->input,
            "this row follows so soon that there may be more than %u GPU(s) here; read this part on its own",
            gpus->count);
    if (!gpus->turn)
        gpus->sample_start = now;
}

static inline size_t gpu_number(struct filter *filter, struct text gpu)
{
    struct gpus *gpus = filter->gpus;

    if (gpus->indexed)
        return (size_t)number_of_word(word_load(gpu.at), gpu.length);
    if (gpu.length && *gpu.at != '[')
        return names_number(&gpus->identities, gpu);
    if (gpus->checks_turns)
        check_turn(filter);
    return next_turn(gpus);
}

/* For rows without stamps: a GPU that comes a second time begins the next sample. Returns whether
 * the sample has a time. */
static bool advance_time(struct filter *filter, size_t number)
{
    struct gpus *gpus = filter->gpus;

    if (!gpus->in_sample || gpus->last_sample_of[number] == gpus->sample) {
        gpus->in_sample = true;
        gpus->sample++;
        gpus->has_time = timeline_advance(&filter->timeline);
    }
    gpus->last_sample_of[number] = gpus->sample;
    return gpus->has_time;
}

/* The bits are nvml.h's: 0x04 the power cap, 0x08 a slowdown by the hardware, 0x20 one by the
 * driver for heat, 0x40 one by the hardware for heat, and 0x80 the power brake. The others are for
 * an idle GPU and for clocks that someone has set. */
static char *put_throttles(char *to, struct text reasons)
{
    static const unsigned causes[SMI_THROTTLES] = {0x04, 0x20 | 0x40, 0x08 | 0x40 | 0x80};
    unsigned mask = 0;

    for (size_t i = 0; i < reasons.length; i++)
        mask = mask << 4 | (unsigned)((reasons.at[i] & 15) + (is_digit(reasons.at[i]) ? 0 : 9));
    for (int i = 0; i < SMI_THROTTLES; i++)
        to = stpcpy(to, !reasons.length ? "\tnan" : mask & causes[i] ? "\t100" : "\t0");
    return to;
}

/* Whether a reading is more than `factor` times another of its row. */
static inline bool exceeds(const char *line, struct cell part, struct cell whole, int factor)
{
    return part.form == CELL_PLAIN && whole.form == CELL_PLAIN && part.point >= whole.point &&
           cell_integer(line, part) > factor * cell_integer(line, whole) && line[whole.at] != '0';
}

/* A GPU can draw more than its limit for a moment, but not three times as much. */
static inline bool has_too_much(const char *line, const struct cell *values, enum smi_column column)
{
    return column == SMI_POWER ? exceeds(line, values[SMI_POWER], values[SMI_POWER_LIMIT], 3)
                               : column == SMI_MEM_USED &&
                                     exceeds(line, values[SMI_MEM_USED], values[SMI_MEM_TOTAL], 1);
}

/* Returns the values of a row, in `copy` if some were impossible. */
static const struct cell *drop_impossible(struct filter *filter, const char *line,
                                          const struct cell *values, uint32_t doubtful,
                                          struct cell copy[SMI_VALUES])
{
    for (; doubtful; doubtful &= doubtful - 1) {
        enum smi_column column = (enum smi_column)__builtin_ctz(doubtful);
        const struct column_group *range = &filter->gpus->ranges[column];
        struct cell cell = values[column];
        double value =
            cell.form == CELL_PLAIN ? (double)cell_integer(line, cell) : cell_value(line, cell);

        if (!(value < range->least || value > range->most) && !has_too_much(line, values, column))
            continue;
        input_impossible(&filter->input, family_kind(FAMILY_GPU)->values.names[column],
                         cell_value(line, cell));
        if (values != copy)
            values = memcpy(copy, values, SMI_VALUES * sizeof *copy);
        copy[column] = (struct cell){0};
    }
    return values;
}

[[gnu::always_inline]] static inline void add_row(struct filter *filter, const char *line,
                                                  struct text gpu, const struct smi_row *row,
                                                  uint32_t doubtful)
{
    struct series_writer *series = &filter->series;
    size_t number = gpu_number(filter, gpu);

    if (number >= MOST_GPUS) {
        input_fail(&filter->input, "has more than the limit of %d GPUs", MOST_GPUS);
        return;
    }
    if (!row->stamp.length && !advance_time(filter, number))
        return;
    struct cell copy[SMI_VALUES];
    const struct cell *values =
        doubtful ? drop_impossible(filter, line, row->values, doubtful, copy) : row->values;
    char *to = series_begin_row(series, &filter->timeline.now, 0);

    *to++ = '\t';
    if (number < 10)
        *to++ = (char)('0' + number);
    else
        to = number_put_integer(to, number);
    if (series->written >> SMI_POWER_CAPPED & 1) {
        to = series_put_first_cells(series, to, line, values, series->count - SMI_THROTTLES);
        to = put_throttles(to, text_at(line, row->reasons));
    } else {
        to = series_put_cells(series, to, line, values);
    }
    series_end_row(series, to);
    filter->samples++;
}

void gpus_add(struct filter *filter, const char *line, struct text gpu, const struct smi_row *row)
{
    add_row(filter, line, gpu, row, smi_find_doubtful(row->values, filter->series.written));
}

void gpus_add_all(struct filter *filter, struct layouts *layouts)
{
    struct text line;

    for (const struct smi_row *row; (row = layouts_next(layouts, &line));)
        if (smi_begin_row(filter, line, row))
            add_row(filter, line.at, text_at(line.at, row->gpu), row, row->doubtful);
        else
            gpus_add_aside(filter, line, row);
}
