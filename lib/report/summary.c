/* A report as one screen of text. */

#include "analysis/comparison_text.h"
#include "analysis/humanize.h"
#include "analysis/run_programs.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "report/report.h"
#include "report/step_rate.h"
#include "runs/pile/pile_listing.h"

constexpr int MOST_PHASES = 6;
constexpr int MOST_FINDINGS = 3;
constexpr int MOST_ROUTINES = 3;
constexpr int MOST_PROGRAMS = 3;
constexpr int MOST_METRICS = 4;
constexpr int MOST_OPTIONS = 8;
constexpr int MOST_LOGS = 40;
constexpr int MOST_DIFFERENCES = 14;
constexpr int LONGEST_TITLE = 120;

static void write_opening(struct output *output, const char *label, const struct headline *headline)
{
    AUTO_FREE char *title = memory_format("%s", headline->title);

    humanize_shorten(title, LONGEST_TITLE);
    humanize_paragraph(output, label, "%s: %s", headline->ending, title);
}

static void write_headline(struct output *output, const struct headline *headline)
{
    write_opening(output, "", headline);
    humanize_paragraph(output, "", "(%s)", headline->place);
    for (const struct headline_figure *figure = headline->figures;
         figure < headline->figures + headline->count; figure++) {
        AUTO_FREE char *label = memory_format("  %-12s", figure->label);

        humanize_paragraph(output, label, "%s %s %s %s", figure->figure,
                           *figure->had.text ? "of" : "", figure->had.text, figure->detail);
    }
}

static void write_activity(struct output *output, const struct report *report)
{
    const struct run *run = &report->job->whole;
    AUTO_FREE char *programs = run_programs_sum_up(run, MOST_PROGRAMS);
    AUTO_FREE char *rate = step_rate_describe(run, &report->phases);

    if (report->breakdown.count) {
        AUTO_FREE char *shares = breakdown_describe(&report->breakdown.all->times);
        AUTO_FREE char *unknown = breakdown_describe_unknown(run, &report->breakdown.all->times);

        humanize_paragraph(output, "  Time        ", unknown ? "%s; %s" : "%s", shares, unknown);
    }
    if (programs)
        humanize_paragraph(output, "  Programs    ", "%s", programs);
    if (rate)
        humanize_paragraph(output, "  Steps       ", "%s", rate);
}

static void write_routines(struct output *output, const struct routines *routines, bool of_python)
{
    const char *label = of_python ? "  Python      " : "  Routines    ";
    struct table table = {0};

    routines_describe(routines, &table, of_python, false);
    for (size_t row = 0; row < table_row_count(&table) && row < MOST_ROUTINES; row++)
        humanize_paragraph(output, row ? "              " : label, "%s in %.56s",
                           table_at(&table, row, 1)->text, table_at(&table, row, 2)->text);
    table_free(&table);
}

static void write_last_lines(struct output *output, const struct report *report)
{
    FOR_EACH (quote, report->quotes, report->quote_count) {
        output_format(output, "\n%s\n", quote->heading);
        for (struct text rest = text_of(quote->lines), line; text_split(&rest, '\n', &line);) {
            AUTO_FREE char *copy = text_copy(line), *clean = utf8_clean(copy);

            output_format(output, "  | %s\n", clean);
        }
    }
}

static void write_advice(struct output *output, const struct headline *headline)
{
    if (headline->advice.request)
        humanize_paragraph(output, "  Next time   ", "%s", headline->advice.request);
    if (headline->advice.remark)
        humanize_paragraph(output, headline->advice.request ? "              " : "  No advice   ",
                           headline->advice.request ? "(%s)" : "%s", headline->advice.remark);
}

static void write_phases(struct output *output, const struct phases *phases)
{
    struct table table = {0};

    phases_describe(phases, &table, MOST_PHASES, true);
    output_text(output, text_of("\n"));
    table_write(&table, output, TABLE_TEXT);
    if (phases->count > MOST_PHASES + 1)
        output_format(output, "and %zu shorter\n", phases->count - MOST_PHASES - 1);
    table_free(&table);
}

static void write_metrics(struct output *output, const struct output_metrics *metrics)
{
    struct table table = {0};

    output_metrics_describe(metrics, &table, MOST_METRICS);
    output_text(output, text_of("\n"));
    table_write(&table, output, TABLE_TEXT);
    if (metrics->names.count > MOST_METRICS)
        output_format(output, "and %zu more\n", metrics->names.count - MOST_METRICS);
    table_free(&table);
}

/* An option is not broken into lines, so that it can be copied. */
static void write_found(struct output *output, const struct run *run)
{
    AUTO_FREE char *found = step_rate_describe_found(run);
    const char *options = facts_text(run->facts, "found_options");
    size_t count = 0;

    if (!found)
        return;
    output_text(output, text_of("\n"));
    humanize_paragraph(output, "", "%s", found);
    for (struct text rest = options ? text_of(options) : (struct text){0}, line;
         text_split(&rest, '\n', &line);) {
        AUTO_FREE char *copy = text_copy(line), *clean = utf8_clean(copy);

        if (count++ < MOST_OPTIONS)
            output_format(output, "  %s\n", clean);
    }
    if (count > MOST_OPTIONS)
        output_format(output, "  and %zu more, which the page lists\n", count - MOST_OPTIONS);
}

/* Of many logs, those that count go without saying. */
static void write_logs(struct output *output, const struct table *logs)
{
    size_t count = table_row_count(logs), shown = 0;

    output_text(output, text_of(count ? "\nLogs\n" : ""));
    for (size_t row = 0; row < count && shown < MOST_LOGS; row++) {
        AUTO_FREE char *words = pile_listing_words(logs, row);

        if (count <= MOST_LOGS || !pile_listing_counts(logs, row)) {
            humanize_paragraph(output, "  - ", "%s", words);
            shown++;
        }
    }
    if (shown < count)
        output_format(output, "  %s%zu more, which the page and tables/logs.tsv list\n",
                      shown ? "and " : "", count - shown);
}

void report_write_summary(struct output *output, const void *subject)
{
    const struct report *report = subject;
    const struct findings *findings = report->findings;
    if (report->earlier) {
        comparison_write_opening(&report->comparison, output);
        write_opening(output, "Before  ", &report->earlier_headline);
        write_opening(output, "After   ", &report->headline);
        output_text(output, text_of("\n"));
        comparison_write(&report->comparison, output, MOST_DIFFERENCES);
        return;
    }
    write_headline(output, &report->headline);
    write_activity(output, report);
    write_routines(output, report->routines, true);
    write_routines(output, report->routines, false);
    write_advice(output, &report->headline);
    if (report->phases.count > 1)
        write_phases(output, &report->phases);
    if (report->job->whole.metrics.names.count)
        write_metrics(output, &report->job->whole.metrics);
    write_found(output, &report->job->whole);
    output_text(output, text_of(findings->count ? "\nFindings\n" : "\n"));
    findings_write(findings, output, MOST_FINDINGS);
    write_last_lines(output, report);
    write_logs(output, &report->logs);
}
