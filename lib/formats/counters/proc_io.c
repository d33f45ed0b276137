/* Reads polled /proc/diskstats and /proc/net/dev, alone or together. The columns are those of the
 * kernel's iostats.rst, and of the header of /proc/net/dev. */
#include "base/layouts.h"
#include "formats/counters/devices.h"
#include "formats/counters/proc_interrupts.h"
#include "formats/dialect.h"

constexpr int DISK_NUMBERS = 11;
constexpr int OLD_PARTITION_NUMBERS = 4;
constexpr int NETWORK_NUMBERS = 16;
constexpr int MOST_NUMBERS = 24;

enum line_kind { LINE_ASIDE, LINE_IGNORED, LINE_ROW };

struct layout {
    enum line_kind line;
    enum device_kind kind;
    struct span name;
    unsigned count;
    struct span counters[DEVICE_COUNTERS];
};

/* Returns how many numbers there are, or 0 if there is anything else. */
static size_t split_numbers(struct text rest, struct text numbers[MOST_NUMBERS])
{
    size_t count = text_words(rest, numbers, MOST_NUMBERS);

    for (size_t i = 0; i < count; i++)
        if (i == MOST_NUMBERS || !text_is_digits(numbers[i]) || numbers[i].length > COUNTER_LONGEST)
            return 0;
    return count;
}

static void add_counter(struct layout *row, struct text line, struct text digits)
{
    row->counters[row->count++] = text_span(line.at, digits);
}

/* A cut line will do if a number follows the last one that is needed, which is then whole. */
static bool parse_disk(struct text line, bool cut, struct layout *row)
{
    struct text rest = line, major = text_word(&rest), minor = text_word(&rest);
    struct text name = text_word(&rest), numbers[MOST_NUMBERS];

    if (!text_is_digits(major) || !text_is_digits(minor) || !name.length || !is_letter(*name.at))
        return false;
    size_t count = split_numbers(rest, numbers);
    bool is_old = count == OLD_PARTITION_NUMBERS && !cut;

    if (count < DISK_NUMBERS && !is_old)
        return false;
    *row = (struct layout){LINE_ROW, DEVICE_DISK, .name = text_span(line.at, name)};
    add_counter(row, line, numbers[is_old ? 1 : 2]);
    add_counter(row, line, numbers[is_old ? 3 : 6]);
    if (!is_old)
        add_counter(row, line, numbers[9]);
    return true;
}

/* Old kernels put no blank after the colon. */
static bool parse_interface(struct text line, bool cut, struct layout *row)
{
    const char *colon = memrchr(line.at, ':', line.length);
    struct text numbers[MOST_NUMBERS];

    if (!colon)
        return false;
    struct text name = text_trim(text_between(line.at, colon));
    size_t count = split_numbers(text_between(colon + 1, text_end(line)), numbers);

    if (text_words(name, NULL, 0) != 1 || count > NETWORK_NUMBERS ||
        count < (cut ? 10 : NETWORK_NUMBERS) || interrupts_is_label(name))
        return false;
    *row = (struct layout){LINE_ROW, DEVICE_NETWORK, .name = text_span(line.at, name)};
    add_counter(row, line, numbers[0]);
    add_counter(row, line, numbers[8]);
    return true;
}

static bool is_header(struct text line)
{
    line = text_trim_start(line);
    return text_starts(line, "Inter-|") || text_starts(line, "face |");
}

static unsigned recognise(struct text line)
{
    struct layout row;

    return is_header(line) || parse_disk(line, false, &row) || parse_interface(line, false, &row)
               ? FAMILY_IO
               : 0;
}

static void learn(void *input, struct text line, void *learnt)
{
    struct layout *layout = learnt;
    bool cut = ((const struct input *)input)->cut;

    if (!parse_disk(line, cut, layout) && !parse_interface(line, cut, layout) &&
        (is_header(line) || interrupts_is_line(line)))
        layout->line = LINE_IGNORED;
}

static void read_log(struct filter *filter, struct text sign)
{
    struct polls *polls = devices_open(filter);
    struct layouts layouts;
    struct text line;

    (void)sign;
    layouts_open(&layouts, &filter->input, sizeof(struct layout), learn, &filter->input);
    for (const struct layout *row; (row = layouts_next(&layouts, &line));) {
        uint64_t counters[DEVICE_COUNTERS];

        for (unsigned i = 0; i < row->count; i++)
            counters[i] = counter_value(text_at(line.at, row->counters[i]));
        if (row->line == LINE_ROW)
            devices_add(filter->devices, row->kind, text_at(line.at, row->name), counters,
                        row->count);
        else if (row->line == LINE_ASIDE)
            polls_take_aside(polls, line, "not a row of /proc/diskstats or /proc/net/dev");
    }
    layouts_close(&layouts);
}

const struct dialect proc_io_dialect = {"log of /proc/diskstats or /proc/net/dev", recognise,
                                        .read = read_log, .companion = &proc_interrupts_dialect};
