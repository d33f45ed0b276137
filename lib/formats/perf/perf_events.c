#include "formats/perf/perf_events.h"

#include "base/memory.h"
#include "series/columns.h"

constexpr int MOST_COUNTERS = 1000000;

#define VALUES "\tevent\tevent_count\trate_per_s\trunning_pct\tinstructions_per_cycle"

static const char *const columns[] = {
    [PERF_WHOLE] = VALUES, [PERF_CPUS] = "\tcpu" VALUES, [PERF_THREADS] = "\tpid" VALUES "\tname"};

/* One event of one CPU or thread. */
struct counter {
    struct text key, event; /* as the log has them */
    struct text keys, name; /* as the series has them; only a thread has a name */
    struct counter *next;   /* the counter whose row came next last time */
    struct counter *twin;   /* the same event once more, as in another group */
    struct counter *cycles; /* for instructions: the matching cycles */
    long interval;          /* the last interval that had a row of it */
    double count;           /* the count in that row */
    bool has_counted;
};

struct perf_events {
    struct names identities;
    struct counter **firsts, *last;
    enum perf_scope scope;
    long interval;
    struct moment end;
    double seconds;
};

static void free_names(struct counter *counter)
{
    free((char *)counter->key.at);
    free((char *)counter->event.at);
    free((char *)counter->keys.at);
    free((char *)counter->name.at);
}

static void free_events(struct filter *filter)
{
    AUTO_FREE struct perf_events *events = filter->events;

    for (size_t i = 0; i < events->identities.count; i++) {
        for (struct counter *counter = events->firsts[i], *twin; counter; counter = twin) {
            twin = counter->twin;
            free_names(counter);
            free(counter);
        }
    }
    names_free(&events->identities);
    free(events->firsts);
}

void perf_events_begin_interval(struct filter *filter, int64_t end, double seconds)
{
    if (!filter->events)
        filter->events = memory_new(1, sizeof *filter->events);
    filter->end = free_events;
    filter->events->interval++;
    filter->events->seconds = seconds;
    moment_set(&filter->events->end, end, 6);
}

int64_t perf_events_end(const struct filter *filter)
{
    return moment_micros(&filter->events->end);
}

/* Finds `word` as the name of an event, as in "word:u" or "cpu/word/". Returns where, or NULL. */
static const char *find_name(struct text event, const char *word)
{
    const char *at = text_find(event, word), *end = at ? at + strlen(word) : NULL;

    return at && (at == event.at || at[-1] == '/') &&
                   (end == text_end(event) || !(is_letter(*end) || *end == '-' || *end == '_'))
               ? at
               : NULL;
}

/* Returns the first counter of a key and an event, and makes it if need be. An event named `word`
 * is looked up as "cycles". */
static struct counter *first_counter(struct filter *filter, struct text key, struct text event,
                                     const char *word)
{
    struct perf_events *events = filter->events;
    const char *at = find_name(event, word);
    AUTO_FREE char *identity = memory_new(key.length + 1 + event.length + TEXT_PADDING, 1);
    char *to = mempcpy(identity, key.at, key.length);

    *to++ = '\n';
    if (at) {
        to = stpcpy(mempcpy(to, event.at, (size_t)(at - event.at)), "cycles");
        event = text_between(at + strlen(word), text_end(event));
    }
    to = mempcpy(to, event.at, event.length);
    size_t count = events->identities.count;
    size_t number = names_number(&events->identities, text_between(identity, to));

    if (number == MOST_COUNTERS)
        input_fail(&filter->input, "has more than the limit of %d counters", MOST_COUNTERS);
    if (number == count)
        *APPEND(events->firsts, count) = memory_new(1, sizeof(struct counter));
    return events->firsts[number];
}

static struct text copy_of(struct text text)
{
    return (struct text){text_copy(text), text.length};
}

/* Escapes an event for the series, and squeezes the blanks with which perf aligns its cgroup. */
static char *escape_event(struct text event, unsigned order)
{
    AUTO_FREE char *words = NULL;

    for (struct text word; (word = text_word(&event)).length;)
        memory_append(&words, " ", "%.*s", (int)word.length, word.at);
    return column_escape_numbered(text_of(words ? words : ""), order);
}

static void name_counter(struct counter *counter, enum perf_scope scope, struct text key,
                         struct text event, unsigned order)
{
    AUTO_FREE char *escaped = escape_event(event, order);

    free_names(counter);
    counter->key = copy_of(key);
    counter->event = copy_of(event);
    counter->name = (struct text){0};
    if (scope == PERF_THREADS) {
        const char *dash = memrchr(key.at, '-', key.length);

        counter->name = text_of(column_escape(text_between(key.at, dash)));
        key = text_between(dash + 1, text_end(key));
    }
    AUTO_FREE char *keys =
        memory_format("%.*s%s%s", (int)key.length, key.at, scope ? "\t" : "", escaped);

    counter->keys = copy_of(text_of(keys));
}

RARE static struct counter *find_counter(struct filter *filter, enum perf_scope scope,
                                         struct text key, struct text event)
{
    struct perf_events *events = filter->events;
    struct counter *counter = first_counter(filter, key, event, "cpu-cycles");
    unsigned order = 1;

    for (; counter->interval == events->interval; counter = counter->twin) {
        order += text_equal(counter->event, event);
        if (!counter->twin)
            counter->twin = memory_new(1, sizeof *counter);
    }
    if (!text_equal(counter->event, event))
        name_counter(counter, scope, key, event, order);
    if (find_name(event, "instructions"))
        counter->cycles = first_counter(filter, key, event, "instructions");
    if (events->last)
        events->last->next = counter;
    return counter;
}

/* Instructions per cycle; perf's own figure if the cycles come later, so that no row waits. */
static double per_cycle(const struct counter *counter, const char *line, const struct perf_row *row)
{
    double cycles = NAN;

    for (const struct counter *other = counter->cycles;
         other && other->interval == counter->interval; other = other->twin)
        cycles = other->count;
    return cycles > 0 ? counter->count / cycles : cell_value(line, row->per_cycle);
}

/* Takes a row's count, and returns the share of the time that the counter ran. "<not counted>" with
 * a share of 100% means that it was never enabled in the interval: if it has counted before, its
 * process slept, and the count is 0. */
static double take_count(struct counter *counter, const char *line, const struct perf_row *row)
{
    double share = row->ran_throughout ? 100 : cell_value(line, row->running);

    counter->count = perf_row_count(line, row);
    counter->has_counted |= row->form < PERF_NOT_COUNTED;
    if (row->form < PERF_NOT_COUNTED || !(share >= 100))
        return share;
    if (row->form == PERF_NOT_COUNTED && counter->has_counted)
        counter->count = 0;
    return NAN;
}

static bool has_scope(struct filter *filter, enum perf_scope scope)
{
    if (!filter->series.started)
        series_start(&filter->series, columns[filter->events->scope = scope]);
    if (scope != filter->events->scope)
        input_damage(&filter->input, "this row is not split by CPU or thread as the first was; "
                                     "read its log on its own");
    return scope == filter->events->scope;
}

void perf_events_add(struct filter *filter, const char *line, const struct perf_row *row)
{
    struct perf_events *events = filter->events;
    struct text key = text_at(line, row->key), event = text_at(line, row->event);
    struct counter *counter = events->last ? events->last->next : NULL;

    if (!has_scope(filter, row->scope))
        return;
    if (!counter || counter->interval == events->interval || !padded_equal(counter->event, event) ||
        !padded_equal(counter->key, key))
        counter = find_counter(filter, row->scope, key, event);
    events->last = counter;
    counter->interval = events->interval;
    double share = take_count(counter, line, row);
    char *to = series_begin_row(&filter->series, &events->end,
                                counter->keys.length + counter->name.length);

    to = series_put_rounded(series_put_text(to, counter->keys), counter->count, 6);
    to = series_put_rounded(series_put_rounded(to, counter->count / events->seconds, 3), share, 2);
    to = series_put_rounded(to, counter->cycles ? per_cycle(counter, line, row) : NAN, 3);
    series_end_row(&filter->series, counter->name.at ? series_put_text(to, counter->name) : to);
    filter->samples++;
}
