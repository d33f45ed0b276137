#include "report/report.h"

#include <stdio.h>

#include "analysis/humanize.h"
#include "analysis/run_programs.h"
#include "base/atomic_write.h"
#include "base/memory.h"
#include "runs/pile/pile_listing.h"
void report_open(struct report *report)
{
    if (report->earlier) {
        headline_make(&report->earlier_headline, report->earlier, NULL);
        comparison_make(&report->comparison, &report->earlier->whole, &report->job->whole);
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

char *report_name_stream(const struct facts *facts, size_t stream)
{
    const char *rank = facts_text(facts, "quoted_rank"), *name = report_streams[stream].name;

    return rank ? memory_format("The end of the %s of rank %s", name, rank)
                : memory_format("The end of its %s", name);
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

/* Frees the table. */
static bool save(struct table *table, const char *folder, const char *name)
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
    if (!save(&table, folder, "summary"))
        return false;
    findings_tabulate(report->findings, &table);
    bool ok = save(&table, folder, "findings");

    phases_tabulate(&report->phases, &table);
    ok &= save(&table, folder, "phases");
    if (report->breakdown.count) {
        breakdown_tabulate(&report->breakdown, &table);
        ok &= save(&table, folder, "breakdown");
    }
    if (report->job->whole.activity.program_names.count) {
        run_programs_tabulate(&report->job->whole, &table);
        ok &= save(&table, folder, "programs");
    }
    if (report->routines.count) {
        routines_tabulate(&report->routines, &table);
        ok &= save(&table, folder, "routines");
    }
    if (report->earlier) {
        comparison_tabulate(&report->comparison, &table);
        ok &= save(&table, folder, "comparison");
    }
    if (report->logs.cell_count) {
        pile_listing_tabulate(report->job->whole.facts, &table);
        ok &= save(&table, folder, "logs");
    }
    if (report->job->host_count) {
        job_tabulate_hosts(report->job, &table, false);
        ok &= save(&table, folder, "hosts");
    }
    if (facts_text(report->job->whole.facts, "ranks")) {
        job_tabulate_ranks(report->job, &table, false);
        ok &= save(&table, folder, "ranks");
    }
    return ok;
}

void report_close(struct report *report)
{
    for (size_t i = 0; i < report->picture_count; i++)
        free(report->pictures[i]);
    free(report->pictures);
    free(report->machine);
    free(report->phases.all);
    free(report->breakdown.all);
    routines_free(&report->routines);
    table_free(&report->logs);
    headline_free(&report->headline);
    headline_free(&report->earlier_headline);
    comparison_free(&report->comparison);
}
