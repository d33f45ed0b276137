/* A report as a page of HTML. */

#include "analysis/humanize.h"
#include "analysis/run_programs.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "report/report.h"
#include "series/columns.h"

static const char page_style[] = {
#embed "page.css" suffix(, 0)
};

/* The tables beside the page have all rows. */
constexpr int MOST_ROWS = 300;
constexpr int FOLDED_FROM_ROWS = 25;
constexpr int LONGEST_TEXT = 4000;

static void write_markup(struct output *output, const char *markup)
{
    output_text(output, text_of(markup));
}

/* `opening` is an element's name with its attributes. Only `text` may be a user's. */
static void write_element(struct output *output, const char *opening, const char *text)
{
    AUTO_FREE char *shown =
        memory_format("%.*s%s", LONGEST_TEXT, text, strlen(text) > LONGEST_TEXT ? "…" : "");

    output_format(output, "<%s>", opening);
    utf8_write_markup(output, shown);
    output_format(output, "</%.*s>", (int)strcspn(opening, " "), opening);
}

static void write_lines(struct output *output, const char *opening, const char *lines)
{
    AUTO_FREE char *copy = memory_format("%s", lines);

    write_markup(output, opening);
    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));) {
        utf8_write_markup(output, line);
        write_markup(output, "\n");
    }
    write_markup(output, "</pre>");
}

/* A verdict of a comparison is also a class of its row. */
static const char *class_of_row(const struct table *table, size_t row)
{
    const char *last = table_at(table, row, table->column_count - 1)->text;

    if (!last || strcmp(table->names[table->column_count - 1], "verdict") != 0)
        return "";
    return text_among(text_of(last), "higher|lower") ? " class=changed" : " class=quiet";
}

static bool is_empty(const struct table *table, size_t column)
{
    for (size_t row = 0; row < table_row_count(table); row++)
        if (table_at(table, row, column)->text &&
            strcmp(table_at(table, row, column)->text, "-") != 0)
            return false;
    return true;
}

static void write_table(struct output *output, const char *heading, const struct table *table)
{
    size_t rows = table_row_count(table), shown[SERIES_MOST_COLUMNS], count = 0;

    if (!rows)
        return;
    write_element(output, "h2", heading);
    write_markup(output, rows >= FOLDED_FROM_ROWS ? "<div class='table long'><table>\n<tr>"
                                                  : "<div class=table><table>\n<tr>");
    for (size_t i = 0; i < table->column_count; i++) {
        if (is_empty(table, i))
            continue;
        AUTO_FREE char *title = column_words(table->names[shown[count++] = i]);

        write_element(output, table_at(table, 0, i)->is_number ? "th class=number" : "th", title);
    }
    for (size_t row = 0; row < rows && row < MOST_ROWS; row++) {
        output_format(output, "\n<tr%s>", class_of_row(table, row));
        for (size_t i = 0; i < count; i++) {
            const struct table_cell *cell = table_at(table, row, shown[i]);

            write_element(output, cell->is_number ? "td class=number" : "td",
                          cell->text ? cell->text : "-");
        }
    }
    write_markup(output, "\n</table></div>\n");
    if (rows > MOST_ROWS)
        output_format(output, "<p class=quiet>and %zu more rows</p>\n", rows - MOST_ROWS);
}

static void write_and_free(struct output *output, const char *heading, struct table *table)
{
    write_table(output, heading, table);
    table_free(table);
}

static void write_headline(struct output *output, const char *role, const struct headline *headline)
{
    static const char *const moods[] = {"span class='ending good'", "span class='ending open'",
                                        "span class='ending bad'"};

    write_markup(output, "<header>");
    if (role)
        write_element(output, "p class=role", role);
    write_element(output, "h1", headline->title);
    write_markup(output, "<p>");
    write_element(output, moods[headline->mood], headline->ending);
    write_element(output, "span class=quiet", headline->place);
    write_markup(output, "</p></header>\n<div class=cards>\n");
    for (const struct headline_figure *figure = headline->figures;
         figure < headline->figures + headline->count; figure++) {
        write_markup(output, "<div class=card>");
        write_element(output, "h3", figure->label);
        write_markup(output, "<div>");
        write_element(output, "b", figure->figure);
        output_format(output, *figure->had.text ? " <span>of %s</span></div>" : "%s</div>",
                      figure->had.text);
        write_element(output, "p", figure->detail);
        if (isfinite(figure->share))
            output_format(output, "<div class=bar><i style='width:%.1f%%'></i></div>",
                          100 * fmin(figure->share, 1));
        write_markup(output, "</div>\n");
    }
    write_markup(output, "</div>\n");
}

static void write_advice(struct output *output, const struct advice *advice)
{
    write_markup(output, advice->request ? "<p class=request>Next time, ask for "
                                         : "<p class=request>No advice for next time:");
    if (advice->request)
        write_element(output, "code", advice->request);
    write_markup(output, " ");
    write_element(output, "span class=quiet", advice->remark);
    write_markup(output, "</p>\n");
}

static void write_findings(struct output *output, const struct findings *findings)
{
    AUTO_FREE char *none = findings->count ? NULL : findings_describe_none(findings);

    write_markup(output, "<h2>Findings</h2>");
    if (none)
        write_element(output, "p class=quiet", none);
    write_markup(output, none ? "<ol>\n" : "<ol class=findings>\n");
    for (size_t i = 0; i < findings->count && i < MOST_ROWS; i++) {
        const struct finding *finding = &findings->all[i];

        if (findings_cause_of(findings, finding))
            continue;
        AUTO_FREE char *when = finding_when(finding, findings->job->whole.origin);
        AUTO_FREE char *details = findings_details(findings, finding);

        if (finding->lost > 0)
            memory_append(&when, " · ", "up to %s lost", humanize_seconds(finding->lost).text);
        memory_append(&when, " · ", "%s", finding->rule->name);
        write_markup(output, "<li>");
        write_element(output, "b", finding->text);
        write_element(output, "p", details);
        write_element(output, "p class=quiet", when);
        write_markup(output, "</li>\n");
    }
    write_markup(output, "</ol>\n");
}

static void write_last_lines(struct output *output, const struct facts *facts)
{
    for (size_t i = 0; i < COUNT(report_streams); i++) {
        const char *lines = facts_text(facts, report_streams[i].fact);

        if (!lines)
            continue;
        AUTO_FREE char *heading = report_name_stream(facts, i);

        write_element(output, "h2", heading);
        write_lines(output, "<pre class=output>", lines);
    }
}

static void write_shares(struct output *output, const struct breakdown_row *row)
{
    AUTO_FREE char *label = phase_label(&(struct phase){row->source, .name = row->name});
    AUTO_FREE char *words = breakdown_describe(&row->times);

    write_markup(output, "<tr>");
    write_element(output, "td", label);
    write_markup(output, "<td><div class=shares>");
    for (enum state state = 0; state < STATES; state++) {
        double share = row->times.in[state] / times_total(&row->times);

        if (share >= 0.002)
            output_format(output, "<i style='flex:%.3f;background:#%06x' title=\"%s %s\"></i>",
                          share, state_kinds[state].colour, humanize_share(share).text,
                          state_kinds[state].words);
    }
    write_markup(output, "</div>");
    write_element(output, "td", words);
    write_markup(output, "\n");
}

static void write_breakdown(struct output *output, const struct report *report)
{
    const struct breakdown_rows *rows = &report->breakdown;

    if (!rows->count)
        return;
    AUTO_FREE char *unknown = breakdown_describe_unknown(&report->job->whole, &rows->all->times);

    output_format(output, "<h2>Where the time went</h2><div class='table%s'><table>\n",
                  rows->count >= FOLDED_FROM_ROWS ? " long" : "");
    for (size_t i = 0; i < rows->count && i < MOST_ROWS; i++)
        write_shares(output, &rows->all[i]);
    write_markup(output,
                 "</table></div>\n<p class=quiet>Shares of the time of the threads that work");
    if (unknown) {
        write_markup(output, "; ");
        utf8_write_markup(output, unknown);
    }
    if (rows->count > MOST_ROWS)
        output_format(output, "; %zu more rows are in breakdown.tsv", rows->count - MOST_ROWS);
    write_markup(output, ".</p>\n");
}

static void write_comparison(struct output *output, const struct comparison *comparison)
{
    struct table table = {0};

    table_add_columns(&table, "what before after");
    for (size_t i = 0; i < comparison->fact_count; i++) {
        table_add_text(&table, comparison->facts[i].field);
        table_add_text(&table, comparison->facts[i].before);
        table_add_text(&table, comparison->facts[i].after);
    }
    write_and_free(output, "Changes", &table);
    comparison_describe(comparison, &table, MOST_ROWS);
    write_and_free(output, "Comparison", &table);
}

static void write_machine(struct output *output, const struct report *report)
{
    static const char *const rows[][2] = {{"host", "host"},
                                          {"cpu_model", "processor"},
                                          {"gpu_model", "GPUs"},
                                          {"kernel", "kernel"},
                                          {"cpus", "the job's CPUs"},
                                          {"gpus", "the job's GPUs"},
                                          {"visible_gpus", "CUDA_VISIBLE_DEVICES"},
                                          {"slurm_job", "Slurm job"},
                                          {"slurm_array_task", "array task"},
                                          {"slurm_restarts", "restarts"},
                                          {"name", "run"}};
    struct table table = {0};

    table_add_columns(&table, "what value");
    for (size_t i = 0; i < COUNT(rows); i++) {
        const char *value = facts_text(report->job->whole.facts, rows[i][0]);

        if (value && !(report->logs.cell_count && strcmp(rows[i][0], "name") == 0)) {
            table_add_text(&table, rows[i][1]);
            table_add_text(&table, value);
        }
    }
    write_and_free(output, "Machine", &table);
    if (!report->machine)
        return;
    write_lines(output, "<details><summary>Its full description</summary><pre>", report->machine);
    write_markup(output, "</details>\n");
}

static void write_details(struct output *output, const struct report *report)
{
    struct table table = {0};

    if (report->phases.count > 1)
        phases_describe(&report->phases, &table, MOST_ROWS - 1, false);
    write_and_free(output, "Phases", &table);
    run_programs_describe(&report->job->whole, &table);
    write_and_free(output, "Programs", &table);
    for (int i = 0; i < 4; i++) {
        static const char *const headings[] = {"Python functions",
                                               "Python functions by phase and rank", "Routines",
                                               "Routines by phase and rank"};

        routines_describe(&report->routines, &table, i < 2, i % 2);
        write_and_free(output, headings[i], &table);
    }
    job_tabulate_hosts(report->job, &table, true);
    write_and_free(output, "Hosts", &table);
    job_tabulate_ranks(report->job, &table, true);
    write_and_free(output, "Ranks", &table);
    write_table(output, "Logs", &report->logs);
    write_machine(output, report);
}

void report_write_page(const struct report *report, struct output *output)
{
    write_markup(output, "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
                         "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
                         "<link rel=icon href='data:,'>");
    write_element(output, "title", report->headline.title);
    output_format(output, "\n<style>\n%s</style>\n<main>\n", page_style);
    if (report->earlier)
        write_headline(output, "Before", &report->earlier_headline);
    write_headline(output, report->earlier ? "After" : NULL, &report->headline);
    if (report->earlier) {
        write_comparison(output, &report->comparison);
    } else if (report->headline.advice.remark) {
        write_advice(output, &report->headline.advice);
    }
    write_findings(output, report->findings);
    write_last_lines(output, report->job->whole.facts);
    write_breakdown(output, report);
    write_markup(output, report->picture_count ? "<h2>Plots</h2>\n" : "");
    for (size_t i = 0; i < report->picture_count; i++)
        write_markup(output, report->pictures[i]);
    write_details(output, report);
    write_markup(output, "</main></html>\n");
}
