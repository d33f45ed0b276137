/* A report of mpiP, verbose or concise (-c): sections that open with "@--- Title ---", and have a
 * header and rows. Its numbers have three significant digits. */
#include "profiles/mpip.h"

#include "base/memory.h"
#include "base/number.h"

constexpr int MOST_WORDS = 10;

/* The relative difference that rounding to three digits can make between two sums. */
static const double ROUNDING = 0.01;

struct reader {
    struct input *input;
    struct mpip *mpip;
    bool (*read_row)(struct reader *reader); /* of the current section, or NULL */
    struct text words[MOST_WORDS];
    size_t count;

    /* The current report. */
    bool started, ended, has_totals;
    struct mpip_scale report;
    double mpi, mean_run;
    struct profile top; /* the twenty longest call sites */
};

static double number(const struct reader *reader, size_t word)
{
    struct cell cell;

    if (word >= reader->count || word >= MOST_WORDS ||
        !cell_parse(reader->words[word].at, reader->words[word], &cell))
        return NAN;
    return cell_value(reader->words[word].at, cell);
}

/* Task AppTime MPITime MPI%. The row "*" has the sums, with fewer digits than the rows give. */
static bool read_task(struct reader *reader)
{
    double run = number(reader, 1), mpi = number(reader, 2);

    if (reader->count != 4 || isnan(run + mpi))
        return false;
    if (text_is(reader->words[0], "*"))
        return reader->has_totals = true;
    if (!(number(reader, 0) >= 0))
        return false;
    reader->report.ranks = fmax(reader->report.ranks, number(reader, 0) + 1);
    reader->report.run = fmax(reader->report.run, run);
    reader->mpi += mpi;
    return true;
}

/* Max, Mean ... Aggregate, each with AppTime and MPITime. Nothing else tells the count of ranks. */
static bool read_task_statistic(struct reader *reader)
{
    double run = number(reader, 1), mpi = number(reader, 2);

    if (isnan(run + mpi))
        return text_is(reader->words[0], "Stddev"); /* a report of one rank has no numbers there */
    if (text_is(reader->words[0], "Max"))
        reader->report.run = run;
    if (text_is(reader->words[0], "Mean"))
        reader->mean_run = run;
    if (text_is(reader->words[0], "Aggregate") && reader->mean_run > 0) {
        reader->report.ranks = round(run / reader->mean_run);
        reader->mpi = mpi;
        reader->has_totals = true;
    }
    return true;
}

static bool add_call(struct profile *profile, struct text call, double calls, double milliseconds)
{
    if (!isfinite(milliseconds))
        return false;
    profile_add(profile, call, (struct routine){calls, milliseconds / 1000, NAN});
    profile->whole += milliseconds / 1000;
    return true;
}

/* Call Site Time App% MPI%, then from 3.5 on Count, and COV. */
static bool read_top_site(struct reader *reader)
{
    bool has_count = reader->count > 5 && text_is_digits(reader->words[5]);

    return reader->count >= 5 && add_call(&reader->top, reader->words[0],
                                          has_count ? number(reader, 5) : NAN, number(reader, 2));
}

/* Name Site Rank Count Max Mean Min App% MPI%. The rank "*" is all of them. */
static bool read_site(struct reader *reader)
{
    return reader->count == 9 &&
           (!text_is(reader->words[2], "*") ||
            add_call(&reader->report.calls, reader->words[0], number(reader, 3),
                     number(reader, 3) * number(reader, 5)));
}

/* Name Site Tasks Max Mean Min MaxRnk MinRnk, where the times are those of whole tasks. */
static bool read_concise_site(struct reader *reader)
{
    return reader->count == 8 && add_call(&reader->report.calls, reader->words[0], NAN,
                                          number(reader, 2) * number(reader, 4));
}

static const struct {
    const char *title;
    bool (*read_row)(struct reader *reader);
} sections[] = {
    {"MPI Time (seconds)", read_task},
    {"Task Time Statistics (seconds)", read_task_statistic},
    {"Aggregate Time (top twenty", read_top_site},
    {"Callsite Time statistics (all, milliseconds)", read_site},
    {"Callsite statistics (all, milliseconds)", read_site},
    {"Callsite Time statistics (all callsites, milliseconds)", read_concise_site},
};

/* Options such as -d and -t leave call sites out. Their time still is in the table, as "other". */
static void complete_calls(struct reader *reader)
{
    static const char other[8 + TEXT_PADDING] = "other";
    struct profile *calls = &reader->report.calls;

    if (calls->whole < (1 - ROUNDING) * reader->top.whole) {
        profile_free(calls);
        profile_merge(calls, &reader->top, 1);
    }
    if (calls->whole < (1 - ROUNDING) * reader->mpi || !calls->names.count)
        profile_add(calls, text_of(other), (struct routine){NAN, reader->mpi - calls->whole, NAN});
    calls->whole = reader->mpi;
}

static void add_report(struct mpip *mpip, const struct mpip_scale *report)
{
    size_t same = 0;

    while (same < mpip->count && mpip->scales[same].ranks != report->ranks)
        same++;
    if (same == mpip->count)
        APPEND(mpip->scales, mpip->count)->ranks = report->ranks;
    mpip->scales[same].reports++;
    mpip->scales[same].run += report->run;
    profile_merge(&mpip->scales[same].calls, &report->calls, 1);
}

static void end_report(struct reader *reader)
{
    if (reader->has_totals && reader->report.ranks >= 1) {
        if (!reader->ended)
            input_damage(reader->input, "the report is cut short");
        complete_calls(reader);
        add_report(reader->mpip, &reader->report);
    } else if (reader->started) {
        input_fail(reader->input, "has a report that lacks the times of its tasks");
    }
    profile_free(&reader->report.calls);
    profile_free(&reader->top);
    *reader = (struct reader){.input = reader->input, .mpip = reader->mpip};
}

static void start_section(struct reader *reader, struct text title)
{
    bool (*read_row)(struct reader *) = NULL;

    for (size_t i = 0; i < COUNT(sections); i++)
        if (text_starts(title, sections[i].title))
            read_row = sections[i].read_row;
    /* Reports may follow each other, and each starts with the times of its tasks. */
    if ((read_row == read_task || read_row == read_task_statistic) && reader->has_totals)
        end_report(reader);
    reader->read_row = read_row;
    reader->started = true;
    reader->ended |= text_starts(title, "End of Report");
}

static void read_line(struct reader *reader, struct text line)
{
    if (text_skip(&line, "@--- ")) {
        start_section(reader, line);
    } else if (reader->read_row && line.length && !strchr("-@", *line.at)) {
        reader->count = text_words(line, reader->words, MOST_WORDS);
        if ((reader->input->cut || !reader->read_row(reader)) &&
            !text_among(reader->words[0], "Task|AppTime|Call|Name"))
            input_skip(reader->input, "not a row of its section", line);
    }
}

void mpip_read(struct mpip *mpip, struct input *input)
{
    struct reader reader = {.input = input, .mpip = mpip};
    struct text line;

    while (input_line(input, &line))
        read_line(&reader, text_trim(line));
    if (!reader.started)
        input_fail(input, input->line ? "is no report of mpiP" : "is empty");
    end_report(&reader);
}

struct row {
    const struct mpip_scale *scale;
    const char *call;
    struct routine sums;
};

static int by_ranks_then_time(const void *first, const void *second)
{
    const struct row *a = first, *b = second;

    if (a->scale != b->scale)
        return a->scale->ranks < b->scale->ranks ? -1 : 1;
    if (a->sums.self != b->sums.self)
        return a->sums.self > b->sums.self ? -1 : 1;
    return strcmp(a->call, b->call);
}

static void add_row(struct table *table, const struct row *row)
{
    const struct mpip_scale *scale = row->scale;
    double all_ranks = scale->ranks * scale->reports;

    table_add_rounded(table, scale->ranks, 0);
    table_add_rounded(table, scale->reports, 0);
    table_add_rounded(table, scale->run / scale->reports, 6);
    table_add_rounded(table, scale->calls.whole / all_ranks, 6);
    table_add_rounded(table, row->sums.calls / scale->reports, 2);
    table_add_rounded(table, 100 * row->sums.self / scale->calls.whole, 2);
    table_add_rounded(table, row->sums.self / all_ranks, 6);
    table_add_text(table, row->call);
}

void mpip_tabulate(struct mpip *mpip, struct table *table)
{
    AUTO_FREE struct row *rows = NULL;
    size_t count = 0;

    for (size_t i = 0; i < mpip->count; i++) {
        const struct profile *calls = &mpip->scales[i].calls;

        for (size_t j = 0; j < calls->names.count; j++)
            *APPEND(rows, count) =
                (struct row){&mpip->scales[i], calls->names.texts[j].at, calls->routines[j]};
    }
    SORT(rows, count, by_ranks_then_time);
    table_add_columns(table, "ranks reports_count run_s mpi_s calls_count time_pct time_s call");
    for (size_t i = 0; i < count; i++)
        add_row(table, &rows[i]);
}

void mpip_free(struct mpip *mpip)
{
    for (size_t i = 0; i < mpip->count; i++)
        profile_free(&mpip->scales[i].calls);
    free(mpip->scales);
}
