/* A report as a page of HTML. */

#include "analysis/comparison_text.h"
#include "analysis/humanize.h"
#include "analysis/run_programs.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "report/markup.h"
#include "report/report.h"
#include "report/step_rate.h"

static void write_headline(struct output *output, const char *role, const struct headline *headline)
{
    static const char *const moods[] = {"span class='ending good'", "span class='ending open'",
                                        "span class='ending bad'"};

    markup_write(output, "<header>");
    if (role)
        markup_element(output, "p class=role", role);
    markup_element(output, "h1", headline->title);
    markup_write(output, "<p>");
    markup_element(output, moods[headline->mood], headline->ending);
    markup_element(output, "span class=quiet", headline->place);
    markup_write(output, "</p></header>\n<div class=cards>\n");
    for (const struct headline_figure *figure = headline->figures;
         figure < headline->figures + headline->count; figure++) {
        markup_write(output, "<div class=card>");
        markup_element(output, "h3", figure->label);
        markup_write(output, "<div>");
        markup_element(output, "b", figure->figure);
        output_format(output, *figure->had.text ? " <span>of %s</span></div>" : "%s</div>",
                      figure->had.text);
        markup_element(output, "p", figure->detail);
        if (isfinite(figure->share))
            output_format(output, "<div class=bar><i style='width:%.1f%%'></i></div>",
                          100 * fmin(figure->share, 1));
        markup_write(output, "</div>\n");
    }
    markup_write(output, "</div>\n");
}

static void write_advice(struct output *output, const struct advice *advice)
{
    markup_write(output, advice->request ? "<p class=request>Next time, ask for "
                                         : "<p class=request>No advice for next time:");
    if (advice->request)
        markup_element(output, "code", advice->request);
    markup_write(output, " ");
    markup_element(output, "span class=quiet", advice->remark);
    markup_write(output, "</p>\n");
}

/* Opens the item of a finding, with what page.js needs to show it in the plots. Where runs are
 * overlaid, times count from `shift`. */
static void write_evidence(struct output *output, const struct finding *finding, int64_t shift)
{
    output_format(output, "<li data-from=%.3f data-to=%.3f>",
                  (double)(finding->period.start - shift) / MICROS,
                  (double)(finding->period.end - shift) / MICROS);
    FOR_EACH (key, finding->keys, finding->key_count) {
        AUTO_FREE char *opening = memory_format("data hidden value=%s", key->name);

        markup_element(output, opening, key->value);
    }
}

static void write_findings(struct output *output, const struct findings *findings, bool is_overlaid)
{
    AUTO_FREE char *none = findings->count ? NULL : findings_describe_none(findings);

    markup_write(output, "<h2>Findings</h2>");
    if (none)
        markup_element(output, "p class=quiet", none);
    markup_write(output, none ? "<ol>\n" : "<ol class=findings>\n");
    for (size_t i = 0; i < findings->count && i < MARKUP_MOST_ROWS; i++) {
        const struct finding *finding = &findings->all[i];

        if (findings_cause_of(findings, finding))
            continue;
        AUTO_FREE char *when = finding_when(finding, findings->job->whole.origin);
        AUTO_FREE char *details = findings_details(findings, finding);

        if (finding->lost > 0)
            memory_append(&when, " · ", "up to %s lost", humanize_seconds(finding->lost).text);
        memory_append(&when, " · ", "%s", finding->rule->name);
        write_evidence(output, finding, is_overlaid ? findings->job->whole.period.start : 0);
        markup_element(output, "b", finding->text);
        markup_element(output, "p", details);
        markup_element(output, "p class=quiet", when);
        markup_write(output, "</li>\n");
    }
    markup_write(output, "</ol>\n");
}

static void write_last_lines(struct output *output, const struct report *report)
{
    FOR_EACH (quote, report->quotes, report->quote_count) {
        markup_element(output, "h2", quote->heading);
        markup_lines(output, "<pre class=output>", quote->lines);
    }
}

static void write_shares(struct output *output, const struct breakdown_row *row)
{
    AUTO_FREE char *label = phase_label(&(struct phase){row->source, .name = row->name});
    AUTO_FREE char *words = breakdown_describe(&row->times);

    markup_write(output, "<tr>");
    markup_element(output, "td", label);
    markup_write(output, "<td><div class=shares>");
    for (enum state state = 0; state < STATES; state++) {
        double share = row->times.in[state] / times_total(&row->times);

        if (share >= 0.002)
            output_format(output, "<i style='flex:%.3f;background:#%06x' title=\"%s %s\"></i>",
                          share, state_kinds[state].colour, humanize_share(share).text,
                          state_kinds[state].words);
    }
    markup_write(output, "</div>");
    markup_element(output, "td", words);
    markup_write(output, "\n");
}

static void write_breakdown(struct output *output, const struct report *report)
{
    const struct breakdown_rows *rows = &report->breakdown;

    if (!rows->count)
        return;
    AUTO_FREE char *unknown = breakdown_describe_unknown(&report->job->whole, &rows->all->times);

    markup_begin_table(output, "Where the time went", rows->count, MARKUP_MOST_ROWS);
    markup_write(output, "<th>part<th data-picture><th>shares of its time</thead>\n");
    for (size_t i = 0; i < rows->count && i < MARKUP_MOST_ROWS; i++)
        write_shares(output, &rows->all[i]);
    markup_write(output,
                 "</table></div>\n<p class=quiet>Shares of the time of the threads that work");
    if (unknown) {
        markup_write(output, "; ");
        utf8_write_markup(output, unknown);
    }
    markup_write(output, ".</p>\n");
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
    markup_table_and_free(output, "Changes", &table);
    comparison_describe(comparison, &table, MARKUP_MOST_ROWS);
    markup_table_and_free(output, "Comparison", &table);
}

static void write_machine(struct output *output, const struct report *report)
{
    static const char *const rows[][2] = {{"host", "host"},
                                          {"cpu_model", "processor"},
                                          {"gpu_model", "GPUs"},
                                          {"kernel", "kernel"},
                                          {"cpus", "the job's CPUs"},
                                          {"gpus", "the job's GPUs"},
                                          {"visible_gpus", "visible GPUs"},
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
    markup_table_and_free(output, "Machine", &table);
    if (!report->machine)
        return;
    markup_lines(output, "<details><summary>Its full description</summary><pre>", report->machine);
    markup_write(output, "</details>\n");
}

static void write_verdict(struct output *output, const struct comparison *comparison)
{
    AUTO_FREE char *sentence = comparison_sum_up(comparison),
                   *more = comparison_qualify(comparison);

    markup_element(output, "p class=verdict", sentence);
    if (more)
        markup_element(output, "p class=quiet", more);
}

static void write_pictures(struct output *output, const struct report *report, const char *heading)
{
    if (report->picture_count)
        markup_element(output, "h2", heading);
    markup_pictures(output, report->pictures, report->picture_count);
}

static void write_output(struct output *output, const struct report *report)
{
    const struct run *run = &report->job->whole;
    AUTO_FREE char *rate = step_rate_describe(run, &report->phases),
                   *found = step_rate_describe_found(run);
    struct table table = {0};

    if (report->phases.count > 1)
        phases_describe(&report->phases, &table, MARKUP_MOST_ROWS - 1, false);
    markup_table_and_free(output, "Phases", &table);
    if (rate) {
        markup_write(output, "<p>Steps: ");
        markup_element(output, "span", rate);
        markup_write(output, ".</p>\n");
    }
    output_metrics_describe(&run->metrics, &table, SIZE_MAX);
    markup_table_and_free(output, "Metrics", &table);
    if (found)
        markup_element(output, "p class=quiet", found);
    if (facts_text(run->facts, "found_options"))
        markup_lines(output, "<pre class=output>", facts_text(run->facts, "found_options"));
}

static void write_details(struct output *output, const struct report *report)
{
    struct table table = {0};

    write_output(output, report);
    run_programs_describe(&report->job->whole, &table);
    markup_table_and_free(output, "Programs", &table);
    for (int i = 0; i < 4; i++) {
        static const char *const headings[] = {"Python functions",
                                               "Python functions by phase and rank", "Routines",
                                               "Routines by phase and rank"};

        routines_describe(report->routines, &table, i < 2, i % 2);
        markup_table_and_free(output, headings[i], &table);
    }
    gpu_rows_tabulate(&report->job->gpus, &table, true);
    markup_table_and_free(output, "GPUs", &table);
    job_tabulate_hosts(report->job, &table, true);
    markup_table_and_free(output, "Hosts", &table);
    job_tabulate_ranks(report->job, &table, true);
    markup_table_and_free(output, "Ranks", &table);
    markup_table(output, "Logs", &report->logs);
    write_machine(output, report);
}

void report_write_page(struct output *output, const void *subject)
{
    const struct report *report = subject;

    markup_begin_page(output, report->headline.title);
    if (report->earlier)
        write_verdict(output, &report->comparison);
    if (report->earlier)
        write_headline(output,
                       report->before->count > 1 ? "Before: the last of the repeats" : "Before",
                       &report->earlier_headline);
    write_headline(output,
                   !report->earlier           ? NULL
                   : report->after->count > 1 ? "After: the last of the repeats"
                                              : "After",
                   &report->headline);
    if (report->earlier) {
        write_comparison(output, &report->comparison);
        write_pictures(output, report, "Plots of both");
        markup_write(output, "<p class='role part'>All below is of the later run alone</p>\n");
    } else if (report->headline.advice.remark) {
        write_advice(output, &report->headline.advice);
    }
    write_findings(output, report->findings, report->earlier);
    write_last_lines(output, report);
    write_breakdown(output, report);
    if (!report->earlier)
        write_pictures(output, report, "Plots");
    write_details(output, report);
    markup_end_page(output);
}
