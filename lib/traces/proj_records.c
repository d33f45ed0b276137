#include "traces/proj_records.h"

/* Up to FIELD_BYTES, creations and processing are alike in every version. */
enum field {
    FIELD_TYPE,
    FIELD_PLAIN_TIME, /* in all other records */
    FIELD_ENTRY,
    FIELD_TIME,
    FIELD_EVENT,
    FIELD_PE,
    FIELD_BYTES,
    FIELD_SEND_COST,
    FIELD_INDEX,
    LONGEST_INDEX = 6,
    MOST_FIELDS = FIELD_INDEX + LONGEST_INDEX + 1,
};

#define OF_MESSAGES                                                                                \
    (1U << PROJ_CREATION | 1U << PROJ_BEGIN_PROCESSING | 1U << PROJ_END_PROCESSING |               \
     1U << PROJ_BROADCAST | 1U << PROJ_MULTICAST)
#define OF_TIME_ALONE                                                                              \
    (3U << PROJ_BEGIN_COMPUTATION | 3U << PROJ_BEGIN_FLUSH | 3U << PROJ_BEGIN_TRACE |              \
     3U << PROJ_BEGIN_IDLE | 3U << PROJ_BEGIN_PACK | 3U << PROJ_BEGIN_UNPACK)

struct proj_layout {
    struct {
        uint8_t at, length; /* without the sign */
    } fields[MOST_FIELDS];
    uint16_t negative; /* a bit for each field */
    uint8_t count;
    uint8_t numbers; /* how many fields, from the first on, are numbers that fit 64 bits */
};

static void learn(void *reader, struct text line, void *learnt)
{
    struct proj_layout *layout = learnt;
    struct text rest = line, word;

    (void)reader;
    while (layout->count < MOST_FIELDS && (word = text_word(&rest)).length &&
           text_end(word) - line.at <= UINT8_MAX) {
        if (text_skip(&word, "-"))
            layout->negative |= (uint16_t)(1U << layout->count);
        if (layout->numbers == layout->count && text_is_digits(word) && word.length <= 16)
            layout->numbers++;
        layout->fields[layout->count].at = (uint8_t)(word.at - line.at);
        layout->fields[layout->count++].length = (uint8_t)word.length;
    }
}

static inline int64_t field(const struct proj_record *record, enum field field)
{
    const struct proj_layout *layout = record->layout;
    int64_t size = number_of_digits(
        (struct text){record->line + layout->fields[field].at, layout->fields[field].length});

    return layout->negative >> field & 1 ? -size : size;
}

void proj_records_open(struct proj_records *records)
{
    layouts_open(&records->layouts, &records->input, sizeof(struct proj_layout), learn, NULL);
}

void proj_records_close(struct proj_records *records)
{
    layouts_close(&records->layouts);
}

void proj_records_start(struct proj_records *records, const char *path)
{
    struct input *input = &records->input;

    records->count = records->last_time = 0;
    records->layouts.next = records->layouts.end;
    input_open(input, path);
    input_fill(input);
    /* A binary log starts with a count, as an int. */
    if (input->end - input->next >= 4 && memchr(input->next, 0, 4))
        input_fail(input, "is a binary log; trace the program again without +binary-trace");
}

/* Some writers repeat the header whenever they flush. */
RARE static void skip_other_line(struct input *input, struct text line)
{
    if (!text_starts(text_trim(line), "PROJECTIONS-RECORD")) {
        if (text_trim(line).length)
            input_skip(input, "not a record", line);
    } else if (text_find(line, "DELTA")) {
        input_fail(input, "has its times as differences (DELTA), which are not read");
    }
}

static inline bool decode(struct proj_record *record, bool of_message)
{
    if (record->layout->numbers <= (of_message ? FIELD_BYTES : FIELD_PLAIN_TIME))
        return false;
    int64_t entry = of_message ? field(record, FIELD_ENTRY) : 0;

    record->entry = (int)entry;
    record->time = field(record, of_message ? FIELD_TIME : FIELD_PLAIN_TIME);
    return record->time >= 0 && entry >= 0 && entry < PROJ_MOST_ENTRIES;
}

/* Whether a last line with no newline is incomplete. A whole log ends in END_COMPUTATION, whose
 * time would go back if it had lost a digit. */
static bool is_cut(const struct proj_records *records, const struct proj_record *record)
{
    return records->input.cut &&
           (record->type != PROJ_END_COMPUTATION || record->time < records->last_time);
}

bool proj_records_next(struct proj_records *records, struct proj_record *record)
{
    struct text line;

    while ((record->layout = layouts_next(&records->layouts, &line))) {
        record->line = line.at;
        if (!record->layout->numbers) {
            skip_other_line(&records->input, line);
            continue;
        }
        uint64_t type = (uint64_t)field(record, FIELD_TYPE);

        if (type > PROJ_MULTICAST || !((OF_MESSAGES | OF_TIME_ALONE) >> type & 1)) {
            records->count++;
            continue;
        }
        record->type = (enum proj_type)type;
        if (decode(record, OF_MESSAGES >> type & 1) && !is_cut(records, record)) {
            records->count++;
            records->last_time = record->time;
            return true;
        }
        input_skip(&records->input, "not the fields of its type of record", line);
    }
    return false;
}

int64_t proj_event(const struct proj_record *record)
{
    return field(record, FIELD_EVENT);
}

int64_t proj_source_pe(const struct proj_record *record)
{
    return field(record, FIELD_PE);
}

int64_t proj_bytes(const struct proj_record *record)
{
    int64_t bytes = field(record, FIELD_BYTES);

    return bytes < 0 ? (uint32_t)bytes : bytes; /* from 2 GiB on, the writer's int overflows */
}

int64_t proj_send_cost(const struct proj_record *record)
{
    return record->layout->numbers > FIELD_SEND_COST ? field(record, FIELD_SEND_COST)
                                                     : PROJ_UNKNOWN;
}

uint32_t proj_element(const struct proj_record *record, int count)
{
    const struct proj_layout *layout = record->layout;
    /* With no .sts file, the index is taken to reach up to the last field, the CPU time. */
    int end = count == PROJ_UNKNOWN ? layout->count - 1 : FIELD_INDEX + count;
    uint64_t hash = 0;

    for (int i = FIELD_INDEX; i < end && i < layout->count; i++) {
        struct text digits = {record->line + layout->fields[i].at, layout->fields[i].length};

        if (digits.length >= 1 && digits.length <= 16)
            hash = (hash + (uint64_t)field(record, (enum field)i)) * 0x9e3779b97f4a7c15;
    }
    return (uint32_t)(hash >> 32);
}
