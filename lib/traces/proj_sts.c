/* The .sts file of a Projections trace: a line for each item, with a keyword first. */

#include "base/memory.h"
#include "traces/proj_trace.h"

struct chare {
    char *name;
    int dimensions;
};

struct sts {
    struct proj_trace *trace;
    struct input *input;
    double version;
    struct chare *chares;
    size_t chare_count;
};

struct proj_entry *proj_entry(struct proj_trace *trace, int id)
{
    while (trace->entry_count <= (size_t)id)
        APPEND(trace->entries, trace->entry_count)->index_count = PROJ_UNKNOWN;
    return &trace->entries[id];
}

const char *proj_entry_name(struct proj_trace *trace, int id)
{
    if (id == PROJ_NO_ENTRY)
        return "(runtime)";
    struct proj_entry *entry = proj_entry(trace, id);

    if (!entry->name)
        entry->name = memory_format("entry %d", id);
    return entry->name;
}

/* Reads up to 8 digits. Any other word is PROJ_UNKNOWN, which is also the file's -1 for "none". */
static int number_of(struct text word)
{
    return text_is_digits(word) && word.length <= 8 ? (int)number_of_digits(word) : PROJ_UNKNOWN;
}

static struct text unquoted(struct text name)
{
    name = text_trim(name);
    if (name.length >= 2 && text_starts(name, "\"") && text_ends(name, "\""))
        return (struct text){name.at + 1, name.length - 2};
    return name;
}

static bool read_chare(struct sts *sts, struct text rest)
{
    int id = number_of(text_word(&rest));
    int dimensions = sts->version >= 9 ? number_of(text_last_word(&rest)) : PROJ_UNKNOWN;

    if (id < 0 || id >= PROJ_MOST_ENTRIES)
        return false;
    while (sts->chare_count <= (size_t)id)
        APPEND(sts->chares, sts->chare_count)->name = NULL;
    free(sts->chares[id].name);
    sts->chares[id] = (struct chare){text_copy(unquoted(rest)), dimensions};
    return true;
}

/* How many index fields count in a record. From version 9 on, a chare that is no array still has
 * four, which mean nothing. */
static int index_count(double version, const struct chare *chare)
{
    if (version >= 9)
        return chare->dimensions > 0 ? chare->dimensions : 0;
    return version >= 7 ? 4 : version >= 4 ? 3 : 0;
}

static bool read_entry(struct sts *sts, struct text rest)
{
    text_word(&rest);
    int id = number_of(text_word(&rest));

    text_last_word(&rest);
    int chare_id = number_of(text_last_word(&rest));

    if (id < 0 || id >= PROJ_MOST_ENTRIES || (size_t)chare_id >= sts->chare_count ||
        !sts->chares[chare_id].name)
        return false;
    const struct chare *chare = &sts->chares[chare_id];
    struct proj_entry *entry = proj_entry(sts->trace, id);
    struct text name = unquoted(rest);

    free(entry->name);
    entry->name = memory_format("%s::%.*s", chare->name, (int)name.length, name.at);
    entry->index_count = index_count(sts->version, chare);
    entry->is_constructor = text_skip(&name, chare->name) && text_starts(name, "(");
    entry->forwards = text_starts(text_of(entry->name), "CkLocMgr::deliver(");
    return true;
}

static bool read_version(struct sts *sts, struct text rest)
{
    struct cell cell;

    if (!cell_parse(rest.at, text_trim(rest), &cell))
        return false;
    sts->version = cell_value(rest.at, cell);
    if (sts->version < 2)
        input_fail(sts->input, "has version %g of the format; the oldest that is read is 2.0",
                   sts->version);
    return true;
}

static bool read_processors(struct sts *sts, struct text rest)
{
    int count = number_of(text_word(&rest));

    sts->trace->processors = count > 0 ? count : 0;
    return count > 0;
}

static bool read_workers(struct sts *sts, struct text rest)
{
    int each = number_of(text_word(&rest)), nodes = number_of(text_word(&rest));

    if (each <= 0 || nodes <= 0 || each > INT32_MAX / nodes)
        return false;
    sts->trace->workers = each * nodes;
    return true;
}

/* The stamp is in UTC. */
static bool read_stamp(struct sts *sts, struct text rest)
{
    struct stamp stamp;

    return stamp_take(&rest, &stamp).length && stamp_wall(&stamp, &sts->trace->written);
}

static const struct {
    const char *keyword;
    bool (*read)(struct sts *sts, struct text rest);
} items[] = {
    {"ENTRY", read_entry},           {"CHARE", read_chare},     {"VERSION", read_version},
    {"PROCESSORS", read_processors}, {"SMPMODE", read_workers}, {"TIMESTAMP", read_stamp},
};

void proj_sts_read(struct proj_trace *trace, struct input *input)
{
    struct sts sts = {.trace = trace, .input = input};
    struct text line;
    bool empty = true, ended = false;

    while (!ended && input_line(input, &line)) {
        struct text rest = line, keyword = text_word(&rest);

        empty &= !keyword.length;
        ended = text_is(keyword, "END");
        for (size_t i = 0; i < COUNT(items); i++)
            if (text_is(keyword, items[i].keyword) && (input->cut || !items[i].read(&sts, rest)))
                input_skip(input, "not as an .sts file has it", line);
    }
    if (empty)
        input_damage(input, "is empty, so entries have numbers but no names");
    else if (!(sts.version > 0))
        input_fail(input, "has no VERSION, so it is no .sts file of a Projections trace");
    else if (!ended)
        input_damage(input, "stops before its END, so entries may lack their names");
    for (size_t i = 0; i < sts.chare_count; i++)
        free(sts.chares[i].name);
    free(sts.chares);
}
