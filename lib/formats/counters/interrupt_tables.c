#include "formats/counters/interrupt_tables.h"

#include "base/memory.h"

static const char all[TEXT_PADDING] = "all";

static bool has_cpus(const struct interrupt_table *table, const int *cpus, size_t count)
{
    for (size_t i = 0; i < count && i < table->column_count; i++)
        if (table->columns[i].cpu != cpus[i])
            return false;
    return count == table->column_count;
}

/* `before` has the old column of each new one, or SIZE_MAX. */
static void move_tallies(struct interrupt_source *source, const size_t *before, size_t count)
{
    struct tally *tallies = memory_new(count, sizeof *tallies);

    for (size_t i = 0; i < count; i++)
        if (before[i] != SIZE_MAX)
            tallies[i] = source->tallies[before[i]];
    free(source->tallies);
    source->tallies = tallies;
    source->text.length = 0;
}

void interrupt_table_set_cpus(struct interrupt_table *table, const struct polls *polls,
                              const int *cpus, size_t count)
{
    if (has_cpus(table, cpus, count))
        return;
    struct interrupt_column *columns = memory_new(count, sizeof *columns);
    AUTO_FREE size_t *before = memory_new(count, sizeof *before);

    for (size_t i = 0, old = 0; i < count; i++) {
        struct interrupt_column *column = &columns[i];

        while (old < table->column_count && table->columns[old].cpu < cpus[i])
            old++;
        bool stays = old < table->column_count && table->columns[old].cpu == cpus[i];

        before[i] = stays ? old : SIZE_MAX;
        column->cpu = cpus[i];
        column->since = stays ? table->columns[old].since : polls->interval;
        column->label_length =
            (size_t)(number_put_integer(column->label, (uint64_t)cpus[i]) - column->label);
    }
    for (size_t i = 0; i < table->source_count; i++)
        if (!table->sources[i]->is_global)
            move_tallies(table->sources[i], before, count);
    free(table->columns);
    table->columns = columns;
    table->column_count = count;
}

static inline void write_row(const struct polls *polls, struct text cpu, struct text source,
                             double rate, struct text name)
{
    struct series_writer *series = &polls->filter->series;
    char *to = series_begin_row(series, &polls->time, source.length + name.length);

    to = series_put_rounded(series_put_text(series_put_text(to, cpu), source), rate, 3);
    series_end_row(series, series_put_text(to, name));
}

static struct text label_of(const struct interrupt_column *column)
{
    return (struct text){column->label, column->label_length};
}

/* Writes the rows of a source, and adds its gains to the totals of the columns. */
static void write_source(const struct interrupt_source *source, const struct polls *polls,
                         double seconds)
{
    const struct interrupt_table *table = source->table;
    bool each_cpu = !polls->filter->settings.totals_only;
    double sum = source->is_global ? source->tallies->gain : 0;

    if (source->restarted)
        seconds = NAN;
    for (size_t i = 0; i < table->column_count && !source->is_global; i++) {
        const struct tally *tally = &source->tallies[i];
        struct interrupt_column *column = &table->columns[i];

        if (!tally->active || column->since == polls->interval)
            continue;
        sum += tally->gain;
        column->gain += source->restarted ? NAN : tally->gain;
        if (each_cpu)
            write_row(polls, label_of(column), source->label, tally->gain / seconds, source->name);
    }
    write_row(polls, text_of(all), source->label, sum / seconds, source->name);
}

static void write_rates(struct interrupt_table *table, const struct polls *polls, double seconds)
{
    struct text label = text_of(table->total_label), name = text_of(table->total_name);
    double sum = 0;

    series_start(&polls->filter->series, "\tcpu\tsource\trate_per_s\tname");
    for (size_t i = 0; i < table->source_count; i++) {
        const struct interrupt_source *source = table->sources[i];

        if (source->active && polls_has_rate(polls, &source->row))
            write_source(source, polls, seconds);
    }
    for (size_t i = 0; i < table->column_count; i++) {
        struct interrupt_column *column = &table->columns[i];

        if (column->since < polls->interval)
            write_row(polls, label_of(column), label, column->gain / seconds, name);
        sum += column->gain;
        column->gain = 0;
    }
    write_row(polls, text_of(all), label, sum / seconds, name);
}

void interrupt_table_settle(struct interrupt_table *table, const struct polls *polls,
                            double seconds)
{
    if (seconds > 0 && polls_has_rate(polls, &table->any_row))
        write_rates(table, polls, seconds);
    for (size_t i = 0; i < table->source_count; i++) {
        struct interrupt_source *source = table->sources[i];
        size_t count = !source->active ? 0 : source->is_global ? 1 : table->column_count;

        source->restarted = false;
        while (count)
            source->tallies[--count].gain = 0;
    }
}

void interrupt_table_free(struct interrupt_table *table)
{
    for (size_t i = 0; i < table->source_count; i++) {
        AUTO_FREE struct interrupt_source *source = table->sources[i];

        free((char *)source->label.at);
        free((char *)source->name.at);
        free((char *)source->description.at);
        free((char *)source->text.at);
        free(source->tallies);
    }
    free(table->sources);
    free(table->columns);
}
