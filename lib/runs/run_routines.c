#include "runs/run_routines.h"

#include "base/memory.h"
#include "profiles/profile_table.h"
#include "series/columns.h"

constexpr int MOST_ROWS = 15;

/* Samples that are known only to be of some period count for a phase that has this share of it. */
static const double least_overlap = 0.8;

/* The profiles of one language. */
struct parts {
    const struct marks *marks;
    struct mark *phases; /* by their start */
    size_t phase_count;
    struct profile run, rank, *by_phase;
};

static const struct mark *phase_of(const struct parts *parts, struct period period)
{
    int64_t middle = period_part(period, 0.5, 1).start;
    size_t low = 0, high = parts->phase_count;

    while (high - low > 1)
        *(parts->phases[(low + high) / 2].start <= middle ? &low : &high) = (low + high) / 2;
    const struct mark *mark = high ? &parts->phases[low] : NULL;

    return mark && period.end > period.start &&
                   period_seconds(period_within(period, (struct period){mark->start, mark->end})) >=
                       least_overlap * period_seconds(period)
               ? mark
               : NULL;
}

static void add_sample(void *context, struct period period, struct text name, double seconds)
{
    struct parts *parts = context;
    const struct mark *phase = phase_of(parts, period);
    struct profile *const profiles[] = {&parts->run, &parts->rank,
                                        phase ? &parts->by_phase[phase->name] : NULL};

    for (size_t i = 0; i < COUNT(profiles) && profiles[i] && seconds > 0; i++) {
        profile_add(profiles[i], name, (struct routine){NAN, seconds, NAN});
        profiles[i]->whole += seconds;
    }
}

/* The series of pypoll(1). */
static void read_python(struct series_reader *reader, void *parts)
{
    size_t span = series_find(reader, text_of("span_s")),
           name = series_find(reader, text_of("name"));
    size_t self = series_find(reader, text_of("self_s"));

    while (name < reader->count && series_next(reader)) {
        AUTO_FREE char *plain = column_unescape(series_text(reader, name));
        int64_t length = llround(fmin(fmax(series_value_or_nan(reader, span), 0), DAY) * MICROS);

        add_sample(parts, (struct period){reader->time - length, reader->time}, text_of(plain),
                   series_value_or_nan(reader, self));
    }
}

/* Frees the profile. That of a phase in Python lacks the windows at its ends, and has only shares.
 */
static void add_rows(struct table *table, struct profile *profile, const char *language,
                     const char *source, const char *part)
{
    bool has_seconds = strcmp(language, "python") != 0 || strcmp(source, "phase") != 0;

    for (size_t row = 0; row < MOST_ROWS && row < profile->names.count; row++) {
        struct routine *best = profile->routines;

        FOR_EACH (routine, profile->routines, profile->names.count)
            best = routine->self > best->self ? routine : best;
        table_add_text(table, source);
        table_add_text(table, part);
        table_add_text(table, language);
        table_add_rounded(table, has_seconds ? best->self : NAN, 3);
        table_add_rounded(table, 100 * best->self / profile->whole, 2);
        table_add_text(table, profile->names.texts[best - profile->routines].at);
        best->self = -1;
    }
    profile_free(profile);
}

static bool read_perf(struct profile_table *sum, const char *path)
{
    struct input input;

    if (input_open(&input, path))
        profile_table_read(sum, &input);
    return input_close(&input);
}

/* With `sum` the profiles are perf's, and else Python's. */
static bool add_language(const struct operand *run, struct parts *parts, struct profile_table *sum,
                         struct table *table)
{
    const char *language = sum ? "native" : "python";
    bool ok = true;

    FOR_EACH (profile, run->profiles, run->profile_count) {
        if (profile->is_python != !sum)
            continue;
        ok &= sum ? read_perf(sum, profile->path)
                  : series_read_file(profile->path, read_python, parts);
        if (profile->rank)
            add_rows(table, &parts->rank, language, "rank", profile->rank);
        profile_free(&parts->rank);
    }
    for (size_t i = 0; i < parts->marks->names.count; i++)
        add_rows(table, &parts->by_phase[i], language, "phase", parts->marks->names.texts[i].at);
    add_rows(table, &parts->run, language, "run", "all");
    return ok;
}

/* A rank that only waited has no samples. The names of Python's files are a part of the command. */
bool run_routines_tabulate(const struct operand *run, const struct marks *marks, struct table *sum,
                           struct table *table)
{
    struct parts parts = {.marks = marks};
    struct profile_table perf = {.may_be_empty = true, .samples = {add_sample, &parts}};

    FOR_EACH (mark, marks->all, marks->count)
        if (mark->kind == MARK_PHASE)
            *APPEND(parts.phases, parts.phase_count) = *mark;
    parts.by_phase = memory_new(marks->names.count + 1, sizeof *parts.by_phase);
    table_add_columns(table, "source part language self_s self_pct name");
    bool ok = run->options.numbering || add_language(run, &parts, NULL, table);

    ok &= add_language(run, &parts, &perf, table);
    if (perf.sum.names.count)
        profile_table_fill(&perf, sum);
    profile_table_free(&perf);
    free(parts.by_phase);
    free(parts.phases);
    return ok;
}
