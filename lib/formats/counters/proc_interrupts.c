/* Reads polled /proc/interrupts and /proc/softirqs: a header of CPUs, then rows of a label, a count
 * for each CPU and perhaps a description. Rows are as long as the machine is large, and hardly two
 * have one shape, so there are no layouts here. */
#include "formats/counters/proc_interrupts.h"

#include "base/memory.h"
#include "formats/counters/interrupts.h"
#include "formats/cpu/cpu_values.h"
#include "formats/dialect.h"

constexpr int LONGEST_LABEL = 16;
constexpr int COUNT_WIDTH = 11;

bool interrupts_is_label(struct text word)
{
    for (size_t i = 0; i < word.length; i++)
        if (!is_digit(word.at[i]) && word.at[i] != '_' && word.at[i] != '/' &&
            (word.at[i] < 'A' || word.at[i] > 'Z'))
            return text_is(word, "Err");
    return word.length && word.length <= LONGEST_LABEL;
}

/* Returns how many CPUs a header names, in rising order, or 0. `cpus` may be NULL. */
static size_t parse_header(struct text line, int *cpus)
{
    size_t count = 0;
    int last = -1;

    for (struct text word; (word = text_word(&line)).length; count++) {
        if (!text_skip(&word, "CPU") || !text_is_digits(word) || word.length > 5)
            return 0;
        int cpu = (int)number_of_digits(word);

        if (cpu <= last || cpu >= MOST_CPUS)
            return 0;
        last = cpu;
        if (cpus)
            cpus[count] = cpu;
    }
    return count;
}

static unsigned recognise(struct text line)
{
    return parse_header(line, NULL) ? FAMILY_INTERRUPTS : 0;
}

/* Takes "LABEL:". A time of day has no blank after its colon. */
static bool take_label(struct text *rest, struct text *label)
{
    *label = text_word(rest);
    if (!text_ends(*label, ":"))
        return false;
    label->length--;
    return interrupts_is_label(*label);
}

bool interrupts_is_line(struct text line)
{
    struct text rest = line, label;

    return parse_header(line, NULL) ||
           (take_label(&rest, &label) && text_is_digits(text_word(&rest)));
}

/* Takes the number that follows blanks, looking at sixteen bytes at a time. */
static inline bool take_count(struct text *rest, uint64_t *count)
{
    const char *at = rest->at, *end = text_end(*rest);
    size_t length;

    do
        at += length = bytes16_first((bytes16)(bytes16_load(at) != ' '));
    while (length == 16 && at < end);
    if (at >= end)
        return false;
    length = bytes16_first((bytes16)((bytes16_load(at) ^ '0') > 9));
    length = at + length < end ? length : (size_t)(end - at);
    if (!length || (at + length < end && at[length] != ' ')) {
        struct text after = *rest, word = text_word(&after);

        if (!text_is_digits(word) || word.length > COUNTER_LONGEST)
            return false;
        at = word.at;
        length = word.length;
    }
    *count = counter_value((struct text){at, length});
    *rest = text_between(at + length, end);
    return true;
}

/* The kernel aligns counts on the right, so one that fills its width is whole. */
static bool ends_in_whole_count(struct text line)
{
    size_t start = line.length;

    while (start && is_digit(line.at[start - 1]))
        start--;
    while (start && line.at[start - 1] == ' ')
        start--;
    return line.length - start >= COUNT_WIDTH;
}

static bool take_row(struct filter *filter, struct text line, uint64_t *counts)
{
    struct interrupt_row row = {.text = line, .counts = counts, .cut = filter->input.cut};

    if (!take_label(&row.text, &row.label))
        return false;
    size_t columns = interrupts_look_up(filter->interrupts, &row);

    if (row.is_unchanged)
        return interrupts_add(filter->interrupts, &row);
    struct text rest = row.text;

    while (row.count < columns && take_count(&rest, &counts[row.count]))
        row.count++;
    row.description = text_trim(rest);
    if (row.cut && !rest.length && !ends_in_whole_count(line))
        return false;
    return row.count && interrupts_add(filter->interrupts, &row);
}

static void read_log(struct filter *filter, struct text sign)
{
    struct polls *polls = interrupts_open(filter);
    AUTO_FREE uint64_t *counts = memory_new(MOST_CPUS, sizeof *counts);
    AUTO_FREE int *cpus = memory_new(MOST_CPUS, sizeof *cpus);

    (void)sign;
    for (struct text line; input_line(&filter->input, &line);) {
        size_t count;

        if (take_row(filter, line, counts))
            continue;
        if ((count = parse_header(line, cpus)) && !filter->input.cut)
            interrupts_take_header(filter->interrupts, cpus, count);
        else if (!proc_io_dialect.recognise(line))
            polls_take_aside(polls, line, "not a row with a count for each CPU of the header");
    }
}

const struct dialect proc_interrupts_dialect = {"log of /proc/interrupts or /proc/softirqs",
                                                recognise, .read = read_log,
                                                .companion = &proc_io_dialect};
