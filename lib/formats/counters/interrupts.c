#include "formats/counters/interrupts.h"

#include "base/memory.h"
#include "formats/counters/interrupt_tables.h"
#include "series/columns.h"

enum { HARD, SOFT, TABLES };
constexpr int MOST_SOURCES = 100000;

struct interrupts {
    struct polls polls;
    struct interrupt_table tables[TABLES];
    struct interrupt_table *current; /* the table of the last row */
    struct names labels;
    struct interrupt_source **by_label; /* the first source of each label, or NULL */
    int *header;                        /* the last header's CPUs, until a row shows its table */
    size_t header_count;
};

static void settle(struct filter *filter, double seconds)
{
    for (int i = 0; i < TABLES; i++)
        interrupt_table_settle(&filter->interrupts->tables[i], &filter->interrupts->polls, seconds);
}

static void end(struct filter *filter)
{
    AUTO_FREE struct interrupts *interrupts = filter->interrupts;

    polls_close(&interrupts->polls);
    for (int i = 0; i < TABLES; i++)
        interrupt_table_free(&interrupts->tables[i]);
    names_free(&interrupts->labels);
    free(interrupts->by_label);
    free(interrupts->header);
}

struct polls *interrupts_open(struct filter *filter)
{
    static const char labels[TABLES][TEXT_PADDING] = {"all", "soft"};
    static const char names[TABLES][TEXT_PADDING] = {"interrupts", "softirqs"};

    if (!filter->interrupts) {
        struct interrupts *interrupts = filter->interrupts = memory_new(1, sizeof *interrupts);

        interrupts->polls = (struct polls){.filter = filter, .settle = settle};
        interrupts->current = interrupts->tables;
        filter->end = end;
        for (int i = 0; i < TABLES; i++)
            interrupts->tables[i] =
                (struct interrupt_table){.total_label = labels[i], .total_name = names[i]};
    }
    return &filter->interrupts->polls;
}

void interrupts_take_header(struct interrupts *interrupts, const int *cpus, size_t count)
{
    interrupts->header = memory_resize(interrupts->header, count, sizeof *cpus);
    memcpy(interrupts->header, cpus, count * sizeof *cpus);
    interrupts->header_count = count;
    interrupts->polls.parted = true;
}

size_t interrupts_look_up(struct interrupts *interrupts, struct interrupt_row *row)
{
    size_t known = interrupts->labels.count;

    row->number = names_number(&interrupts->labels, row->label);
    if (row->number == known)
        *APPEND(interrupts->by_label, known) = NULL;
    const struct interrupt_source *source = interrupts->by_label[row->number];

    if (interrupts->header_count)
        return interrupts->header_count;
    row->is_unchanged = source && row->text.length && text_equal(source->text, row->text) &&
                        polls_has(&interrupts->polls, &source->row);
    return (source ? source->table : interrupts->current)->column_count;
}

static bool is_global(const struct interrupt_row *row)
{
    return row->count == 1 && !row->description.length && text_among(row->label, "ERR|MIS|BAD");
}

/* Of the rows that have a word for their label, only those of softirqs have no description. */
static struct interrupt_table *table_of(struct interrupts *interrupts,
                                        const struct interrupt_row *row)
{
    const struct interrupt_source *known = interrupts->by_label[row->number];

    if (known)
        return known->table;
    if (!interrupts->header_count)
        return interrupts->current;
    bool is_soft = !row->description.length && !is_digit(*row->label.at) && !is_global(row);

    return &interrupts->tables[is_soft ? SOFT : HARD];
}

static bool fits(const struct interrupts *interrupts, const struct interrupt_table *table,
                 const struct interrupt_row *row)
{
    const struct interrupt_source *known = interrupts->by_label[row->number];
    size_t columns = interrupts->header_count ? interrupts->header_count : table->column_count;

    if (known ? known->is_global : is_global(row))
        return is_global(row);
    return row->count == columns &&
           !(table == &interrupts->tables[SOFT] && row->description.length);
}

/* Whether a row has a source's description. For a cut row a prefix will do, unless this sample has
 * had that source already. */
static bool describes(const struct polls *polls, const struct interrupt_row *row,
                      const struct interrupt_source *source)
{
    struct text known = source->description;

    if (row->cut && row->description.length < known.length &&
        (polls->parted || source->row.sample != polls->sample))
        known.length = row->description.length;
    return text_equal(known, row->description);
}

/* Sets a source's description and name. A numbered IRQ is named by its drivers, which come last,
 * after the chip, the trigger and two blanks. */
static void describe(const struct interrupts *interrupts, struct interrupt_source *source,
                     const struct interrupt_row *row)
{
    struct text name = row->description.length ? row->description : row->label;

    if (source->table == &interrupts->tables[SOFT])
        name = text_of("softirq");

    for (const char *gap; is_digit(*row->label.at) && (gap = text_find(name, "  "));)
        name = text_trim(text_between(gap, text_end(name)));
    free((char *)source->name.at);
    free((char *)source->description.at);
    source->name = text_of(column_escape(name));
    source->description = (struct text){text_copy(row->description), row->description.length};
}

static struct interrupt_source *new_source(struct interrupts *interrupts,
                                           struct interrupt_table *table,
                                           const struct interrupt_row *row, unsigned order)
{
    struct interrupt_source *source = memory_new(1, sizeof *source);

    if (table->source_count == MOST_SOURCES)
        input_fail(&interrupts->polls.filter->input, "has more than the limit of %d sources",
                   MOST_SOURCES);
    *APPEND(table->sources, table->source_count) = source;
    source->table = table;
    source->label = text_of(column_escape_numbered(row->label, order));
    source->is_global = is_global(row);
    source->tallies = memory_new(row->count, sizeof *source->tallies);
    return source;
}

/* A known label with a new description has changed its driver. But if this sample has had the label
 * already, the row is of a further source. */
RARE static struct interrupt_source *source_for_new_description(struct interrupts *interrupts,
                                                                struct interrupt_table *table,
                                                                const struct interrupt_row *row)
{
    struct interrupt_source **link = &interrupts->by_label[row->number];
    unsigned order = 1;

    for (; *link && (*link)->row.sample == interrupts->polls.sample; order++)
        link = &(*link)->twin;
    if (!*link)
        *link = new_source(interrupts, table, row, order);
    describe(interrupts, *link, row);
    return *link;
}

static void keep_text(struct interrupt_source *source, struct text text)
{
    if (text.length > source->text_room)
        source->text.at =
            memory_resize((char *)source->text.at, source->text_room = text.length, 1);
    memcpy((char *)source->text.at, text.at, source->text.length = text.length);
}

static void add_counts(struct interrupt_source *source, const struct interrupt_row *row,
                       bool follows)
{
    for (size_t i = 0; i < row->count; i++) {
        struct tally *tally = &source->tallies[i];
        uint64_t gain;

        if (row->counts[i] != tally->count && tally->known && follows) {
            source->restarted |= !counter_gain(tally->count, row->counts[i], &gain);
            source->active = tally->active = true;
            tally->gain += (double)gain;
        }
        tally->count = row->counts[i];
        tally->known = true;
    }
    keep_text(source, row->text);
}

bool interrupts_add(struct interrupts *interrupts, const struct interrupt_row *row)
{
    struct polls *polls = &interrupts->polls;
    struct interrupt_table *table = table_of(interrupts, row);
    struct interrupt_source *source = interrupts->by_label[row->number];

    if (!row->is_unchanged && !fits(interrupts, table, row))
        return false;
    while (!row->is_unchanged && source && !describes(polls, row, source))
        source = source->twin;
    polls_begin_row(polls, 1U << (table - interrupts->tables), source ? &source->row : NULL);
    if (interrupts->header_count)
        interrupt_table_set_cpus(table, polls, interrupts->header, interrupts->header_count);
    interrupts->header_count = 0;
    interrupts->current = table;
    if (!source)
        source = source_for_new_description(interrupts, table, row);
    bool follows = polls_see(polls, &source->row);

    if (!row->is_unchanged)
        add_counts(source, row, follows);
    polls_see(polls, &table->any_row);
    polls_end_row(polls, &source->row);
    return true;
}
