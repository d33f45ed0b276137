/* Reads free(1), of procps or busybox, in any language: a header, a "Mem:" row and a "Swap:" row
 * for each sample, or only the "Mem:" row. */
#include <math.h>
#include <stdlib.h>

#include "base/layouts.h"
#include "base/memory.h"
#include "formats/dialect.h"
#include "formats/memory/memory_rows.h"

constexpr int MOST_COLUMNS = 8;
constexpr int MOST_MIB = 4500000; /* the largest plausible total */
constexpr int LINES_WEIGHED = 20000;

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
    double unit;  /* in bytes, where free -h has written one */
    bool lacks_i; /* "G" and not "Gi" */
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
    double unit;                /* of bare numbers, in bytes; 0 until it is known */
    double base;                /* of a suffix with no "i": 1000 or 1024 */
    bool may_be_kib, may_be_kb; /* in that unit, every number ahead is of whole pages */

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

/* Takes "Mem:" in any language. Its colon may be a wide one, and a long number may touch it. */
static struct text take_label(struct text *rest)
{
    struct text label = *rest = text_trim_start(*rest);
    const char *colon = text_find(label, ":"), *wide = text_find(label, "：");
    const char *end = wide && (!colon || wide < colon) ? wide : colon;

    if (!end)
        return (struct text){label.at, 0};
    *rest = text_between(end + (end == wide ? strlen("：") : 1), text_end(label));
    return text_trim(text_between(label.at, end));
}

static bool parse_amount(const char *line, struct text word, double base, struct amount *amount)
{
    static const char prefixes[] = "BKMGTP";

    if (!cell_take(line, &word, &amount->cell) || amount->cell.form != CELL_PLAIN)
        return false;
    const char *prefix = word.length && *word.at ? strchr(prefixes, *word.at) : NULL;

    amount->lacks_i = word.length == 1;
    amount->unit = prefix ? pow(amount->lacks_i ? base : 1024, (double)(prefix - prefixes)) : 0;
    return !word.length || (prefix && text_among(text_after(word, 1), "|i"));
}

static double amount_of(struct text line, struct amount amount)
{
    return cell_value(line.at, amount.cell) * (amount.unit > 0 ? amount.unit : 1);
}

/* Returns how many amounts a "Mem:" row has that needs no header: six, or seven with -w. */
static size_t parse_lone_row(struct text line, struct amount amounts[MOST_COLUMNS])
{
    struct text words[MOST_COLUMNS];

    stamp_take(&line, &(struct stamp){0});
    size_t count = text_starts(text_trim_start(line), "Mem:") && take_label(&line).length
                       ? text_words(line, words, MOST_COLUMNS)
                       : 0;

    for (size_t i = 0; i < count; i++)
        if (count < 6 || count > 7 || !parse_amount(line.at, words[i], 1024, &amounts[i]))
            return 0;
    return count;
}

static unsigned recognise(struct text line)
{
    enum memory_value columns[MOST_COLUMNS];
    struct amount amounts[MOST_COLUMNS];

    return parse_header(line, columns) || parse_lone_row(line, amounts) ? FAMILY_MEMORY : 0;
}

/* Before version 3.3.10 the last two of six columns were buffers and cached, and "used" was all
 * that is not free. */
static void name_columns(struct reader *reader, struct text row)
{
    static const enum memory_value wide[] = {MEMORY_TOTAL,    MEMORY_USED,    MEMORY_FREE,
                                             MEMORY_SHMEM,    MEMORY_BUFFERS, MEMORY_CACHED,
                                             MEMORY_AVAILABLE};
    struct amount amounts[MOST_COLUMNS] = {0};
    double values[6];

    reader->count = parse_lone_row(row, amounts);
    for (size_t i = 0; i < COUNT(values); i++)
        values[i] = amount_of(row, amounts[i]);
    bool is_old = fabs(values[0] - values[1] - values[2]) <= 1.5 * fmax(amounts[0].unit, 1) &&
                  values[4] + values[5] <= values[1];

    if (reader->count == COUNT(wide) || is_old)
        memcpy(reader->columns, wide, sizeof wide);
    else
        memcpy(reader->columns, translated, sizeof translated);
}

static enum line_kind learn_row(const struct reader *reader, struct text line, struct text rest,
                                struct layout *row)
{
    bool cut = reader->filter->input.cut;

    if (!text_trim(rest).length || text_starts(text_trim(rest), "#") || text_starts(rest, "-/+"))
        return LINE_IGNORED;
    struct text label = take_label(&rest);
    bool is_memory = text_is(label, "Mem") || text_words(rest, NULL, 0) == reader->count;

    if (text_among(label, "Total|Low|High|Comm"))
        return LINE_IGNORED;
    if (!label.length || (cut && !text_among(label, "Mem|Swap")))
        return LINE_DAMAGED;
    for (struct text word; (word = text_word(&rest)).length && (rest.length || !cut); row->count++)
        if (row->count == MOST_COLUMNS ||
            !parse_amount(line.at, word, reader->base, &row->amounts[row->count]))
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
        layout->kind = learn_row(reader, line, rest, layout);
    }
}

/* Whether free, which rounds down, writes this for some number of pages of 4 KiB. */
static bool is_of_pages(double number, double unit)
{
    return ceil(number * unit / 4096) * 4096 < (number + 1) * unit;
}

/* One sample in another unit looks like whole pages once in a thousand times, so all are looked at.
 */
static void weigh_units(struct reader *reader)
{
    struct text line;
    size_t offset = 0;

    reader->may_be_kib = reader->may_be_kb = true;
    for (int i = 0; i < LINES_WEIGHED && input_peek(&reader->filter->input, &offset, &line,
                                                    i < 2 ? INPUT_FOREVER : INPUT_BRIEFLY);
         i++) {
        struct layout row = {0};
        struct text rest = line;

        stamp_take(&rest, &(struct stamp){0});
        if (learn_row(reader, line, rest, &row) != LINE_MEMORY)
            continue;
        for (size_t at = 0; at < row.count; at++) {
            reader->may_be_kib &= is_of_pages(amount_of(line, row.amounts[at]), 1024);
            reader->may_be_kb &= is_of_pages(amount_of(line, row.amounts[at]), 1000);
        }
        bool may_be_mib = amount_of(line, row.amounts[0]) <= MOST_MIB;

        if (row.amounts[0].unit > 0 || reader->may_be_kib + reader->may_be_kb + may_be_mib < 2)
            break;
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
    if (total > 1e5 && reader->may_be_kb && !reader->may_be_kib)
        return 1000;
    if (total > MOST_MIB || (total > 1e5 && reader->may_be_kib))
        return 1 << 10;
    if (total > 4200 || reader->amounts[MEMORY_SWAP_TOTAL] > 400)
        return 1 << 20;
    return total < 400 ? 1 << 30 : 0;
}

static bool settle_unit(struct reader *reader)
{
    static const char *const units[] = {"bytes", "KiB (kB with --si)", "MiB (MB with --si)", "GiB"};
    struct input *input = &reader->filter->input;

    /* A live log, or a very long one, can show it only later. */
    if (reader->unit == 1 << 10 && !(reader->filter->settings.memory_unit > 0) &&
        reader->amounts[MEMORY_TOTAL] < MOST_MIB && !are_all_multiples(reader, 4))
        input_fail(
            input,
            "its numbers were taken for KiB, but those of line %ld cannot be; give the unit with --unit",
            input->line);
    if (reader->unit > 0)
        return !input->failed;
    reader->unit = infer_unit(reader);
    if (reader->unit < 1)
        input_fail(input, "a total of %.0f may be MiB or GiB; say which with --unit",
                   reader->amounts[MEMORY_TOTAL]);
    else if (((int)reader->unit != 1 << 10 || reader->amounts[MEMORY_TOTAL] < MOST_MIB ||
              !reader->may_be_kib) &&
             first_time(&reader->filter->said.unit))
        input_note(input,
                   "free does not name its unit, and these numbers look like %s; --unit "
                   "sets it",
                   reader->unit == 1000 ? "kB, as with --si" : units[ilogb(reader->unit) / 10]);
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
    if (row->amounts[0].lacks_i && !(filter->settings.memory_unit > 0) &&
        first_time(&filter->said.unit))
        input_note(
            &filter->input,
            "G is a power of 1000 with free --si, and of 1024 in an old free; it is taken as "
            "one of %.0f, and --unit kB or KiB sets that",
            reader->base);
    if (row->count < reader->count)
        input_damage(&filter->input, "the last line has no newline, so its last field is nan");
}

/* A procps whose header is indented by 15 writes "Gi" unless it has --si. */
static double base_of(double unit, struct text header)
{
    bool is_si = unit > 0 ? fmod(unit, 1000) == 0 : text_starts(header, "               total");

    return is_si ? 1000 : 1024;
}

static void read_log(struct filter *filter, struct text sign)
{
    struct reader reader = {.filter = filter, .unit = filter->settings.memory_unit};
    struct text line;

    if (!(reader.count = parse_header(sign, reader.columns)))
        name_columns(&reader, sign);
    reader.base = base_of(reader.unit, sign);
    if (!(reader.unit > 0))
        weigh_units(&reader);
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

const struct dialect free_dialect = {"free(1) log", recognise, .read = read_log};
