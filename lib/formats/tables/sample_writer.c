#include "formats/tables/sample_writer.h"

#include "base/memory.h"
#include "formats/counters/device_names.h"
#include "formats/cpu/cpus.h"
#include "formats/memory/memory_rows.h"
#include "series/columns.h"

constexpr int DECIMALS = 4;

/* The columns of memory that only sar has. */
enum { MEMORY_SAR_USED = MEMORY_VALUES, MEMORY_SAR_PERCENT, MEMORY_SAR_SLAB };

static struct text key_of(const struct tool_sample *sample, const struct row *row)
{
    return text_at(sample->text.buffer, row->key);
}

static int compare_cpus(const void *left, const void *right, void *sample)
{
    struct text a = key_of(sample, left), b = key_of(sample, right);
    int64_t first = *a.at == 'a' ? CPU_ALL : number_of_digits(a);
    int64_t second = *b.at == 'a' ? CPU_ALL : number_of_digits(b);

    return (first > second) - (first < second);
}

static struct cell cell_of_number(struct tool_sample *sample, double value)
{
    char *start = output_reserve(&sample->text, NUMBER_ROOM + TEXT_PADDING);
    struct cell cell;

    sample->text.at = number_put_rounded(start, value, 2);
    cell_parse(sample->text.buffer, text_between(start, sample->text.at), &cell);
    return cell;
}

/* Writes the CPUs in the order of their numbers, as mpstat does. */
static void write_cpus(struct tool_sample *sample)
{
    for (size_t i = 1; i < sample->count; i++)
        if (compare_cpus(&sample->rows[i - 1], &sample->rows[i], sample) > 0)
            qsort_r(sample->rows, sample->count, sizeof *sample->rows, compare_cpus, sample);
    FOR_EACH (row, sample->rows, sample->count) {
        struct cell cells[CPU_VALUES] = {0};

        for (unsigned i = 0; i < CPU_VALUES; i++)
            if (row->known >> i & 1)
                cells[i] = row->scaled >> i & 1 ? cell_of_number(sample, row->values[i].number)
                                                : row->values[i].cell;
        cpus_add(sample->filter, key_of(sample, row), sample->text.buffer, cells);
    }
}

static void write_sar_memory(struct tool_sample *sample, const struct row *row, bool is_whole)
{
    static const unsigned places[SAR_VALUES] = {
        MEMORY_FREE,    MEMORY_AVAILABLE, MEMORY_SAR_USED, MEMORY_SAR_PERCENT,
        MEMORY_BUFFERS, MEMORY_CACHED,    MEMORY_SHMEM,    MEMORY_SAR_SLAB};
    double values[SAR_VALUES];

    for (int i = 0; i < SAR_VALUES; i++)
        values[i] = row_value(sample, row, places[i]) / (i == SAR_USED_PERCENT ? 1 : KIB);
    sar_memory_add(sample->filter, &sample->sar, values, (struct cell){.decimals = 2},
                   !is_whole && (row->known != sample->declared || !sample->filter->samples));
}

static void write_memory(struct tool_sample *sample, const struct row *row)
{
    struct memory_sample memory = {0};

    for (enum memory_value i = 0; i < MEMORY_VALUES; i++)
        if (fabs(row_value(sample, row, i)) < 1e12)
            memory_sample_set(&memory, i, llround(row_value(sample, row, i) / KIB));
    if (memory.present)
        memory_rows_add(sample->filter, &memory);
}

static void write_row(struct tool_sample *sample, const struct row *row, struct text key)
{
    struct series_writer *series = &sample->filter->series;
    const char *text = sample->text.buffer;
    char *to = series_begin_row(series, &sample->time, 4 * (key.length + row->name.length) + 8);

    if (sample->kind->key) {
        *to++ = '\t';
        to = column_put_padded(to, key);
    }
    for (const uint8_t *at = series->chosen, *end = at + series->count; at < end; at++) {
        *to++ = '\t';
        if (!(row->known >> *at & 1))
            to = mempcpy(to, "nan", 3);
        else if (row->scaled >> *at & 1)
            to = number_put_rounded(to, row->values[*at].number, DECIMALS);
        else
            to = cell_put(to, text, row->values[*at].cell);
    }
    if (sample->filter->settings.family == FAMILY_TASKS) {
        *to++ = '\t';
        to = column_put_padded(to, text_at(text, row->name));
    }
    series_end_row(series, to);
    sample->filter->samples++;
}

static enum layer layer_of(struct tool_sample *sample, const struct row *row)
{
    struct text name = key_of(sample, row);
    uint8_t *layer = &sample->layers[names_number(&sample->devices, name) % COUNT(sample->layers)];

    if (!*layer)
        *layer = (uint8_t)(1 + (sample->filter->settings.family == FAMILY_DISKS
                                    ? disk_layer(name, &sample->devices)
                                : interface_is_layered(name) ? LAYER_UPPER
                                                             : LAYER_HARDWARE));
    return *layer - 1;
}

/* What a device is depends on the others, which may be listed after it. Containers come and go with
 * ever new interfaces, so the list begins anew when it is full. */
static void list_devices(struct tool_sample *sample)
{
    if (sample->devices.count && sample->devices.count + sample->count <= COUNT(sample->layers))
        return;
    names_free(&sample->devices);
    memset(sample->layers, 0, sizeof sample->layers);
    FOR_EACH (row, sample->rows, sample->count)
        names_number(&sample->devices, key_of(sample, row));
}

/* Rates and queues add up, and of shares the largest counts. Times of waiting have no total. */
static void add_to_total(const struct tool_sample *sample, struct row *total, const struct row *row)
{
    for (uint32_t rest = total->known; rest; rest &= rest - 1) {
        unsigned column = (unsigned)__builtin_ctz(rest);
        double sum = total->values[column].number, value = row_value(sample, row, column);

        row_set_value(total, column,
                      !(sample->shares >> column & 1) ? sum + value
                      : value < sum                   ? sum
                                                      : value);
    }
}

/* The machine's total is of its hardware. Where names do not tell what that is, there is a total
 * only if all devices are of one driver. */
static void write_total(struct tool_sample *sample, bool is_whole)
{
    static const char all[TEXT_PADDING] = "all";
    is_whole &= sample->count <= COUNT(sample->layers);
    struct row total = {.known = is_whole ? sample->declared & ~sample->times : 0, .scaled = ~0U};
    const struct row *first = NULL;
    enum layer best =
        sample->filter->settings.family == FAMILY_DISKS ? LAYER_UPPER : LAYER_HARDWARE;

    list_devices(sample);
    FOR_EACH (row, sample->rows, sample->count) {
        enum layer layer = layer_of(sample, row);

        if (text_is(key_of(sample, row), all))
            return;
        best = layer < best ? layer : best;
    }
    FOR_EACH (row, sample->rows, sample->count) {
        if (layer_of(sample, row) != best)
            continue;
        first = first ? first : row;
        if (best != LAYER_HARDWARE && !disks_are_alike(key_of(sample, first), key_of(sample, row)))
            total.known = 0;
        add_to_total(sample, &total, row);
    }
    write_row(sample, &total, text_of(all));
}

/* The rows of nan have the keys of the sample that follows them. */
RARE static void write_gap(struct tool_sample *sample)
{
    static const char all[TEXT_PADDING] = "all";
    struct moment time = sample->time;
    bool lacks_total = sample->filter->settings.family & (FAMILY_DISKS | FAMILY_NETWORK);

    sample->time = sample->filter->gap_end;
    FOR_EACH (row, sample->rows, sample->count) {
        if (row->named)
            write_row(sample, &(struct row){.name = row->name}, key_of(sample, row));
        lacks_total &= !text_is(key_of(sample, row), all);
    }
    if (lacks_total)
        write_row(sample, &(struct row){0}, text_of(all));
    sample->time = time;
}

static void write_rows(struct tool_sample *sample, bool is_whole)
{
    struct filter *filter = sample->filter;
    enum family family = filter->settings.family;
    /* sadf lists each kind of sensor for the whole day, and then the next. */
    uint32_t declared =
        family == FAMILY_SENSORS ? (1U << sample->columns.count) - 1 : sample->declared;
    char keys[32] = "";

    if (declared & ~filter->series.known) {
        if (sample->kind->key)
            snprintf(keys, sizeof keys, "\t%s", sample->kind->key);
        series_declare(&filter->series, &filter->input, keys, &sample->columns, declared,
                       family == FAMILY_TASKS ? "\tname" : "");
    }
    if (!filter->series.started || filter->input.failed)
        return;
    if (filter->has_gap && filter_take_gap(filter))
        write_gap(sample);
    FOR_EACH (row, sample->rows, sample->count)
        if (row->named)
            write_row(sample, row, key_of(sample, row));
    if (family & (FAMILY_DISKS | FAMILY_NETWORK))
        write_total(sample, is_whole);
}

/* Leaves only the readings, and returns whether there are any. */
static bool drop_means(struct tool_sample *sample)
{
    uint32_t left = 0;

    FOR_EACH (row, sample->rows, sample->count) {
        for (unsigned i = 0; i < sample->columns.count; i++)
            row->known &= ~((uint32_t)(sample->ranges[i].sample == SAMPLE_MEAN) << i);
        left |= row->known;
    }

    if (left && first_time(&sample->filter->said.since_boot))
        input_note(&sample->filter->input,
                   "no interval was given, so rates and shares of CPU time are means since boot, "
                   "and are nan");
    return left;
}

void sample_write(struct tool_sample *sample, bool is_whole)
{
    struct filter *filter = sample->filter;
    struct moment now = filter->timeline.now;

    if (sample->is_since_boot && !drop_means(sample))
        return;
    filter->timeline.now = sample->time;
    if (filter->settings.family == FAMILY_CPU)
        write_cpus(sample);
    else if (filter->settings.family != FAMILY_MEMORY)
        write_rows(sample, is_whole);
    else if (sample->count && sample->declared >> MEMORY_SAR_USED)
        write_sar_memory(sample, sample->rows, is_whole);
    else if (sample->count)
        write_memory(sample, sample->rows);
    filter->timeline.now = now;
}
