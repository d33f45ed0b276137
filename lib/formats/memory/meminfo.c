/* Reads polled /proc/meminfo: "Key: value kB", a sample on one line or a line for each key, with a
 * stamp on each line, on a line before the sample, or nowhere. */
#include "base/layouts.h"
#include "formats/dialect.h"
#include "formats/memory/memory_rows.h"

/* SwapFree is read into MEMORY_SWAP_USED, and write_sample turns it into the swap in use. */
static const char *const key_names[MEMORY_VALUES] = {
    [MEMORY_TOTAL] = "MemTotal",
    [MEMORY_FREE] = "MemFree",
    [MEMORY_AVAILABLE] = "MemAvailable",
    [MEMORY_BUFFERS] = "Buffers",
    [MEMORY_CACHED] = "Cached",
    [MEMORY_SHMEM] = "Shmem",
    [MEMORY_RECLAIMABLE] = "SReclaimable",
    [MEMORY_SWAP_USED] = "SwapFree",
    [MEMORY_SWAP_TOTAL] = "SwapTotal",
};

constexpr int FORMULA = 1 << MEMORY_TOTAL | 1 << MEMORY_FREE | 1 << MEMORY_BUFFERS |
                        1 << MEMORY_CACHED | 1 << MEMORY_SHMEM | 1 << MEMORY_RECLAIMABLE;
constexpr int SWAP = 1 << MEMORY_SWAP_USED | 1 << MEMORY_SWAP_TOTAL;

enum line_kind { LINE_IGNORED, LINE_DAMAGED, LINE_DATE, LINE_KEYS };

struct layout {
    enum line_kind kind;
    struct span stamp;
    uint32_t present;
    bool is_sample;   /* it has several keys */
    bool ends_sample; /* it has a key that every kernel writes after all that we want */
    bool cut;
    unsigned count;
    struct {
        enum memory_value value;
        struct span digits;
    } keys[MEMORY_VALUES];
};

struct reader {
    struct filter *filter;
    struct memory_sample sample;
    bool pending;      /* the current sample has a time, and is not written yet */
    uint32_t expected; /* the keys of the first whole sample */
};

/* Takes "Key: 123 kB". False if something else comes, or if the text stops before the pair does. */
static bool take_pair(struct text *rest, bool cut, struct text *key, struct text *digits)
{
    struct text after = text_trim_start(*rest);

    if (!text_split(&after, ':', key) || !after.at || text_words(*key, NULL, 0) != 1)
        return false;
    *digits = text_word(&after);
    *rest = after;
    struct text unit = text_word(&after);
    bool has_unit = text_is(unit, "kB") || (cut && text_is(unit, "k") && !after.length);

    if (has_unit)
        *rest = after;
    return text_is_digits(*digits) && digits->length <= 15 && (has_unit || !cut || rest->length);
}

static enum memory_value value_named(struct text key)
{
    for (enum memory_value value = MEMORY_TOTAL; value < MEMORY_VALUES; value++)
        if (text_is(key, key_names[value]))
            return value;
    return MEMORY_VALUES;
}

static struct text take_stamp(struct text *rest)
{
    struct stamp stamp;
    struct text text = stamp_take(rest, &stamp);

    if (text.length && !text_skip(rest, ":"))
        text_skip(rest, ",");
    return text;
}

static unsigned recognise(struct text line)
{
    struct text key, digits;

    take_stamp(&line);
    while (take_pair(&line, false, &key, &digits))
        if (value_named(key) <= MEMORY_AVAILABLE)
            return FAMILY_MEMORY;
    return 0;
}

static void learn(void *state, struct text line, void *learnt)
{
    struct reader *reader = state;
    struct layout *layout = learnt;
    bool cut = reader->filter->input.cut;
    struct text rest = line, key, digits,
                date = cut ? (struct text){line.at, 0} : stamp_alone(line);
    unsigned pairs = 0;

    layout->stamp = text_span(line.at, date.length ? date : take_stamp(&rest));
    if (date.length || !text_trim(line).length || *line.at == '#' || text_starts(line, "--")) {
        layout->kind = date.length ? LINE_DATE : LINE_IGNORED;
        return;
    }
    layout->kind = LINE_KEYS;
    for (; text_trim(rest).length; pairs++) {
        if (!take_pair(&rest, cut, &key, &digits)) {
            layout->cut = cut && pairs;
            layout->kind = layout->cut ? LINE_KEYS : LINE_DAMAGED;
            break;
        }
        enum memory_value value = value_named(key);

        layout->ends_sample |= text_is(key, "VmallocTotal");
        if (value == MEMORY_VALUES)
            continue;
        if (layout->present >> value & 1) {
            layout->kind = LINE_DAMAGED;
            break;
        }
        layout->present |= 1U << value;
        layout->keys[layout->count].value = value;
        layout->keys[layout->count++].digits = text_span(line.at, digits);
    }
    layout->is_sample = pairs > 1 && !cut;
}

/* Sets the memory in use. `whole` says that the sample is not cut short, so the log never has the
 * keys that it lacks. */
static void derive_used(struct reader *reader, bool whole)
{
    struct memory_sample *sample = &reader->sample;
    struct filter *filter = reader->filter;
    uint32_t lacking = FORMULA & ~sample->present;

    if (lacking && (reader->expected ? reader->expected & lacking : !whole)) {
        input_damage(
            &filter->input, "a sample lacks %s, and may be cut short; used_mib is nan",
            key_names[__builtin_ctz(reader->expected ? reader->expected & lacking : lacking)]);
        return;
    }
    memory_sample_compute_used(sample);
    if (!lacking)
        return;
    const char *consequence = "which counts as 0 in used_mib";

    if (memory_sample_has(sample, MEMORY_TOTAL) && memory_sample_has(sample, MEMORY_AVAILABLE) &&
        !memory_sample_has(sample, MEMORY_USED)) {
        memory_sample_set(sample, MEMORY_USED,
                          sample->kib[MEMORY_TOTAL] - sample->kib[MEMORY_AVAILABLE]);
        consequence = "so used_mib is MemTotal - MemAvailable";
    } else if (!memory_sample_has(sample, MEMORY_USED)) {
        consequence = "so used_mib is nan";
    }
    if (first_time(&filter->said.formula))
        input_note(&filter->input, "the log has no %s, %s", key_names[__builtin_ctz(lacking)],
                   consequence);
}

static void write_sample(struct reader *reader, bool whole)
{
    struct memory_sample *sample = &reader->sample;
    uint32_t keys = sample->present;

    if (!keys || !reader->pending)
        return;
    derive_used(reader, whole);
    if ((keys & SWAP) == SWAP)
        sample->kib[MEMORY_SWAP_USED] =
            sample->kib[MEMORY_SWAP_TOTAL] - sample->kib[MEMORY_SWAP_USED];
    else
        sample->present &= ~(1U << MEMORY_SWAP_USED);
    memory_rows_add(reader->filter, sample);
    sample->present = keys;
    reader->pending = false;
    if (!reader->expected)
        reader->expected = keys;
}

static void end_sample(struct reader *reader, bool whole)
{
    write_sample(reader, whole);
    reader->sample.present = 0;
}

static void add_keys(struct reader *reader, struct text line, const struct layout *layout)
{
    struct memory_sample *sample = &reader->sample;
    struct filter *filter = reader->filter;

    if ((layout->present & (sample->present | 1 << MEMORY_TOTAL)) || layout->is_sample)
        end_sample(reader, true);
    /* Keys before the line that identified the log belong to a sample whose start is lost. */
    if (filter->input.line <= filter->input.preamble) {
        if (layout->count && first_time(&filter->said.mid_sample))
            input_note(&filter->input, "the log starts in mid-sample; that sample is left out");
        return;
    }
    if (layout->count && !sample->present)
        reader->pending = memory_rows_begin(filter, line, layout->stamp);
    for (unsigned i = 0; i < layout->count; i++)
        sample->kib[layout->keys[i].value] =
            number_of_digits(text_at(line.at, layout->keys[i].digits));
    sample->present |= layout->present;
    if (layout->cut)
        input_damage(&filter->input, "the last line is cut short; what it lacks is nan");
    if (layout->is_sample || layout->ends_sample)
        end_sample(reader, true);
    else if (sample->present == reader->expected && (sample->present & FORMULA) == FORMULA)
        write_sample(reader, true);
}

static void read_log(struct filter *filter, struct text sign)
{
    struct reader reader = {.filter = filter};
    struct layouts layouts;
    struct text line;

    (void)sign;
    layouts_open(&layouts, &filter->input, sizeof(struct layout), learn, &reader);
    for (const struct layout *layout; (layout = layouts_next(&layouts, &line));) {
        if (layout->kind == LINE_KEYS) {
            add_keys(&reader, line, layout);
        } else if (layout->kind == LINE_DATE) {
            end_sample(&reader, true);
            timeline_mark(&filter->timeline, text_at(line.at, layout->stamp));
        } else if (layout->kind == LINE_DAMAGED) {
            input_skip(&filter->input, "not \"Key: value kB\"", line);
        }
    }
    /* The last sample may be cut short, unless keys before its last one are missing too. */
    end_sample(&reader, memory_sample_has(&reader.sample, MEMORY_AVAILABLE) &&
                            !memory_sample_has(&reader.sample, MEMORY_FREE));
    layouts_close(&layouts);
}

const struct dialect meminfo_dialect = {"/proc/meminfo log", recognise, .read = read_log};
