#include "report/report.h"

#include <stdio.h>

#include "analysis/comparison_text.h"
#include "analysis/run_programs.h"
#include "base/atomic_write.h"
#include "base/memory.h"
#include "runs/pile/pile_listing.h"

static void add_quote(struct report *report, const char *fact, const char *stream)
{
    const struct facts *facts = report->job->whole.facts;
    const char *rank = facts_text(facts, "quoted_rank");

    if (facts_text(facts, fact))
        *APPEND(report->quotes, report->quote_count) =
            (struct quote){rank ? memory_format("The end of the %s of rank %s", stream, rank)
                                : memory_format("The end of its %s", stream),
                           facts_text(facts, fact)};
}

void report_open(struct report *report)
{
    add_quote(report, "last_stdout", "output");
    add_quote(report, "last_stderr", "stderr");
    if (report->earlier) {
        headline_make(&report->earlier_headline, report->earlier, NULL);
        comparison_make(&report->comparison, report->before, report->after);
    }
    headline_make(&report->headline, report->job, report->findings);
    pile_listing_tabulate(report->job->whole.facts, &report->logs);
    phases_measure(&report->phases, &report->job->whole);
    report->breakdown = breakdown_list(&report->job->whole, &report->phases);
}

bool report_read_file(const char *path, char **content)
{
    struct input input;
    size_t size;
    FILE *stream = open_memstream(content, &size);

    input_open(&input, path);
    for (struct text line; input_line(&input, &line);)
        fprintf(stream, "%.*s\n", (int)line.length, line.at);
    fclose(stream);
    return input_close(&input);
}

struct table_file {
    const struct table *table;
    enum table_form form;
};

static void write_table(struct output *output, const void *subject)
{
    const struct table_file *file = subject;

    table_write(file->table, output, file->form);
}

bool report_save_table(struct table *table, const char *folder, const char *name)
{
    bool ok = true;

    for (enum table_form form = TABLE_TSV; form <= TABLE_JSON && ok; form++) {
        AUTO_FREE char *path =
            memory_format("%s/%s.%s", folder, name, form == TABLE_TSV ? "tsv" : "json");

        ok = atomic_replace(path, write_table, &(struct table_file){table, form});
    }
    table_free(table);
    return ok;
}

bool report_save_tables(const struct report *report, const char *folder)
{
    struct table table = {0};

    headline_tabulate(report->job, &table);
    if (!report_save_table(&table, folder, "summary"))
        return false;
    findings_tabulate(report->findings, &table);
    bool ok = report_save_table(&table, folder, "findings");

    phases_tabulate(&report->phases, &table);
    ok &= report_save_table(&table, folder, "phases");
    if (report->breakdown.count) {
        breakdown_tabulate(&report->breakdown, &table);
        ok &= report_save_table(&table, folder, "breakdown");
    }
    if (report->job->whole.activity.program_names.count) {
        run_programs_tabulate(&report->job->whole, &table);
        ok &= report_save_table(&table, folder, "programs");
    }
    if (report->job->whole.metrics.names.count) {
        output_metrics_tabulate(&report->job->whole.metrics, &table);
        ok &= report_save_table(&table, folder, "metrics");
    }
    if (report->routines->count) {
        routines_tabulate(report->routines, &table);
        ok &= report_save_table(&table, folder, "routines");
    }
    if (report->earlier) {
        comparison_tabulate(&report->comparison, &table);
        ok &= report_save_table(&table, folder, "comparison");
    }
    if (report->logs.cell_count) {
        pile_listing_tabulate(report->job->whole.facts, &table);
        ok &= report_save_table(&table, folder, "logs");
    }
    if (report->job->gpus.count) {
        gpu_rows_tabulate(&report->job->gpus, &table, false);
        ok &= report_save_table(&table, folder, "gpus");
    }
    if (report->job->host_count) {
        job_tabulate_hosts(report->job, &table, false);
        ok &= report_save_table(&table, folder, "hosts");
    }
    if (facts_text(report->job->whole.facts, "ranks")) {
        job_tabulate_ranks(report->job, &table, false);
        ok &= report_save_table(&table, folder, "ranks");
    }
    return ok;
}

void report_close(struct report *report)
{
    FOR_EACH (quote, report->quotes, report->quote_count)
        free(quote->heading);
    free(report->quotes);

    free(report->phases.all);
    free(report->breakdown.all);

    table_free(&report->logs);
    headline_free(&report->headline);
    headline_free(&report->earlier_headline);
    comparison_free(&report->comparison);
}
