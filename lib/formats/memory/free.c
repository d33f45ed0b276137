/* Reads free(1), of procps or busybox: a header, a "Mem:" row and a "Swap:" row for each sample. */
#include <math.h>
#include <stdlib.h>

#include "base/layouts.h"
#include "base/memory.h"
#include "formats/dialect.h"
#include "formats/memory/memory_rows.h"

enum { MOST_COLUMNS = 8, MOST_MIB = 4500000 /* the largest plausible total */ };

/* "buff/cache" and "cache" include SReclaimable, which memory_sample_compute_used subtracts too. */
static const char *const column_names[MEMORY_VALUES] = {
    [MEMORY_USED] = "used",       [MEMORY_TOTAL] = "total",
    [MEMORY_FREE] = "free",       [MEMORY_AVAILABLE] = "available",
    [MEMORY_BUFFERS] = "buffers", [MEMORY_CACHED] = "buff/cache|cache|cached",
    [MEMORY_SHMEM] = "shared",
};

enum line_kind { LINE_IGNORED, LINE_DAMAGED, LINE_DATE, LINE_MEMORY, LINE_SWAP };

struct amount {
    struct cell cell;
    double unit; /* in bytes, where free -h has written one */
};

struct layout {
    enum line_kind kind;
    struct span stamp;
    size_t count;
    struct amount amounts[MOST_COLUMNS];
};

struct reader {
    struct filter *filter;
    struct layouts layouts;
    enum memory_value columns[MOST_COLUMNS];
    size_t count;
    double unit; /* of bare numbers, in bytes; 0 until it is known */

    /* The current sample: in bytes, or in `unit` if its numbers are `bare` of suffixes. */
    bool open, bare;
    double amounts[MEMORY_VALUES];
    double rounding; /* how far free -h may have moved total - free - cache */
};

/* The six columns of a current free(1), for a header that is translated. */
static const enum memory_value translated[] = {MEMORY_TOTAL, MEMORY_USED,   MEMORY_FREE,
                                               MEMORY_SHMEM, MEMORY_CACHED, MEMORY_AVAILABLE};

/* Whether a line is indented, and has words but no digits or signs. */
static bool is_wordy(struct text line)
{
    for (size_t i = 0; i < line.length; i++)
        if (!is_letter(line.at[i]) && !(line.at[i] & 0x80) && !strchr(" ./", line.at[i]))
            return false;
    return text_starts(line, "       ");
}

static size_t parse_header(struct text line, enum memory_value *columns)
{
    struct text words[MOST_COLUMNS];
    struct stamp stamp;

    stamp_take(&line, &stamp);
    size_t count = text_words(line, words, MOST_COLUMNS);

    /* In any language, the fifth of today's six columns is "buff/cache". */
    if (count == COUNT(translated) && text_find(words[4], "/") && is_wordy(line)) {
        memcpy(columns, translated, sizeof translated);
        return count;
    }
    if (count < 5 || count > MOST_COLUMNS || !text_is(words[0], "total"))
        return 0;
    for (size_t i = 0; i < count; i++) {
        for (columns[i] = 0; columns[i] <= MEMORY_SHMEM; columns[i]++)
            if (text_among(words[i], column_names[columns[i]]))
                break;
        if (columns[i] > MEMORY_SHMEM)
            return 0;
    }
    return count;
}

static unsigned recognise(struct text line)
{
    enum memory_value columns[MOST_COLUMNS];

    return parse_header(line, columns) ? FAMILY_MEMORY : 0;
}

static bool parse_amount(const char *line, struct text word, struct amount *amount)
{
    static const char prefixes[] = "BKMGTP";

    if (!cell_take(line, &word, &amount->cell) || amount->cell.form != CELL_PLAIN)
        return false;
    const char *prefix = word.length && *word.at ? strchr(prefixes, *word.at) : NULL;

    amount->unit = prefix ? pow(1024, (double)(prefix - prefixes)) : 0;
    return !word.length || (prefix && text_among(text_after(word, 1), "|i"));
}

static enum line_kind learn_row(const struct reader *reader, struct text line, struct text rest,
                                struct layout *row)
{
    struct text label = text_word(&rest);
    bool cut = reader->filter->input.cut;
    bool is_memory = text_is(label, "Mem:") || text_words(rest, NULL, 0) == reader->count;

    if (text_among(label, "|-/+|Total:|Low:|High:|Comm:") || *label.at == '#')
        return LINE_IGNORED;
    if (!text_ends(label, ":") || (cut && !text_among(label, "Mem:|Swap:")))
        return LINE_DAMAGED;
    for (struct text word; (word = text_word(&rest)).length && (rest.length || !cut); row->count++)
        if (row->count == MOST_COLUMNS || !parse_amount(line.at, word, &row->amounts[row->count]))
            return LINE_DAMAGED;
    size_t expected = is_memory ? reader->count : 3;

    if (row->count != expected && !(cut && row->count + 1 == expected))
        return LINE_DAMAGED;
    return is_memory ? LINE_MEMORY : LINE_SWAP;
}

static void learn(void *state, struct text line, void *learnt)
{
    struct reader *reader = state;
    struct layout *layout = learnt;
    enum memory_value columns[MOST_COLUMNS] = {0};
    size_t count = parse_header(line, columns);
    struct text rest = line, date = stamp_alone(line);
    struct stamp stamp;

    if (count) {
        if (memcmp(columns, reader->columns, sizeof columns) != 0)
            layouts_forget(&reader->layouts);
        memcpy(reader->columns, columns, sizeof columns);
        reader->count = count;
    } else if (date.length) {
        layout->kind = LINE_DATE;
        layout->stamp = text_span(line.at, date);
    } else {
        layout->stamp = text_span(line.at, stamp_take(&rest, &stamp));
        layout->kind = meminfo_dialect.recognise(line) || text_ends(text_trim(line), " kB") ||
                               text_starts(line, "HugePages_")
                           ? LINE_IGNORED /* a dump of /proc/meminfo that repeats the sample */
                           : learn_row(reader, line, rest, layout);
    }
}

static bool are_all_multiples(const struct reader *reader, double divisor)
{
    for (int i = MEMORY_TOTAL; i <= MEMORY_SHMEM; i++)
        if (fmod(reader->amounts[i], divisor) > 0)
            return false;
    return true;
}

/* free does not say in which unit it counts. But the kernel counts pages of 4 KiB or more, and
 * machines have between some hundred MiB and some TiB. Returns 0 where two units would fit. */
static double infer_unit(const struct reader *reader)
{
    double total = reader->amounts[MEMORY_TOTAL];

    if (total > 1e8 && are_all_multiples(reader, 4096))
        return 1;
    if (total > MOST_MIB || (total > 1e5 && are_all_multiples(reader, 4)))
        return 1 << 10;
    if (total > 4200 || reader->amounts[MEMORY_SWAP_TOTAL] > 400)
        return 1 << 20;
    return total < 400 ? 1 << 30 : 0;
}

static bool settle_unit(struct reader *reader)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB"};
    struct input *input = &reader->filter->input;

    if (reader->unit > 0)
        return true;
    reader->unit = infer_unit(reader);
    if (reader->unit < 1)
        input_fail(input, "a total of %.0f may be MiB or GiB; say which with --unit",
                   reader->amounts[MEMORY_TOTAL]);
    else if (((int)reader->unit != 1 << 10 || reader->amounts[MEMORY_TOTAL] < MOST_MIB) &&
             first_time(&reader->filter->said.unit))
        input_note(input,
                   "free does not name its unit, and these numbers look like %s; --unit "
                   "sets it",
                   units[ilogb(reader->unit) / 10]);
    return reader->unit > 0;
}

static void end_sample(struct reader *reader)
{
    struct memory_sample sample = {0};
    bool open = reader->open;

    reader->open = false;
    if (!open || (reader->bare && !settle_unit(reader)))
        return;
    double kib = (reader->bare ? reader->unit : 1) / 1024;

    for (enum memory_value i = 0; i < MEMORY_VALUES; i++)
        if (reader->amounts[i] * kib < 1e15)
            memory_sample_set(&sample, i, llround(reader->amounts[i] * kib));
    int64_t own = sample.kib[MEMORY_USED] + sample.kib[MEMORY_SHMEM];
    bool lacks_cache = !memory_sample_has(&sample, MEMORY_CACHED);

    sample.present &= ~(1U << MEMORY_USED);
    memory_sample_compute_used(&sample);
    /* free's own "used" differs between versions. If that plus Shmem agrees with the formula, it is
     * the better figure, as it was rounded once and not three times. */
    if (!lacks_cache && (double)llabs(own - sample.kib[MEMORY_USED]) <= reader->rounding * kib)
        sample.kib[MEMORY_USED] = own;
    memory_rows_add(reader->filter, &sample);
}

static double amount_of(struct text line, struct amount amount)
{
    return cell_value(line.at, amount.cell) * (amount.unit > 0 ? amount.unit : 1);
}

static void begin_sample(struct reader *reader, struct text line, const struct layout *row)
{
    struct filter *filter = reader->filter;

    reader->open = memory_rows_begin(filter, line, row->stamp);
    reader->bare = row->amounts[0].unit < 1;
    reader->rounding = 0;
    for (int i = 0; i < MEMORY_VALUES; i++)
        reader->amounts[i] = NAN;
    for (size_t i = 0; i < row->count; i++) {
        struct amount amount = row->amounts[i];

        reader->amounts[reader->columns[i]] = amount_of(line, amount);
        if (reader->columns[i] != MEMORY_AVAILABLE)
            reader->rounding += reader->bare ? 1 : amount.unit / (amount.cell.decimals ? 10 : 1);
    }
    if (row->count < reader->count)
        input_damage(&filter->input, "the last line has no newline, so its last field is nan");
}

static void read_log(struct filter *filter, struct text sign)
{
    struct reader reader = {.filter = filter, .unit = filter->settings.free_unit};
    struct text line;

    reader.count = parse_header(sign, reader.columns);
    layouts_open(&reader.layouts, &filter->input, sizeof(struct layout), learn, &reader);
    for (const struct layout *layout; (layout = layouts_next(&reader.layouts, &line));) {
        if (layout->kind == LINE_SWAP) {
            reader.amounts[MEMORY_SWAP_TOTAL] = amount_of(line, layout->amounts[0]);
            reader.amounts[MEMORY_SWAP_USED] = amount_of(line, layout->amounts[1]);
        }
        if (layout->kind >= LINE_DATE)
            end_sample(&reader);
        if (layout->kind == LINE_MEMORY)
            begin_sample(&reader, line, layout);
        else if (layout->kind == LINE_DATE)
            timeline_mark(&filter->timeline, text_at(line.at, layout->stamp));
        else if (layout->kind == LINE_DAMAGED)
            input_skip(&filter->input, "not a row of free(1)", line);
    }
    end_sample(&reader);
    layouts_close(&reader.layouts);
}

const struct dialect free_dialect = {"free(1) log", recognise, read_log};
