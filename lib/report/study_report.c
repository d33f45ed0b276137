#include "report/study_report.h"

#include "analysis/humanize.h"
#include "analysis/run_table.h"
#include "base/memory.h"
#include "report/markup.h"
#include "report/report.h"
#include "series/columns.h"

void study_report_write_summary(struct output *output, const void *subject)
{
    const struct study_report *report = subject;
    AUTO_FREE char *text = study_sum_up(&report->study);
    struct table table = {0};

    humanize_paragraph(output, "", "%s", text);
    study_tabulate(&report->study, &table, true);
    if (table.cell_count) {
        output_text(output, text_of("\n"));
        table_write(&table, output, TABLE_TEXT);
    }
    table_free(&table);
}

/* The page has no units in its headings, and needs few of the columns of runlist. */
static void describe_runs(const struct study *study, struct table *table)
{
    struct table all = {0};
    AUTO_FREE bool *is_shown = NULL;

    run_table_fill(&all, study->trials, &study->parameters, false);
    is_shown = memory_new(all.column_count, sizeof *is_shown);
    for (size_t i = 0; i < all.column_count; i++)
        if ((is_shown[i] =
                 !text_among(text_of(all.names[i]),
                             "time|status|hosts_count|label|covered_pct|peak_doubt_mib|name")))
            (table_column_is_users(&all, i) ? table_add_users_column
                                            : table_add_column)(table, all.names[i]);
    for (size_t i = 0; all.column_count && i < all.cell_count; i++) {
        const struct table_cell *cell = &all.cells[i];
        const char *column = all.names[i % all.column_count];

        if (!is_shown[i % all.column_count])
            continue;
        if (!cell->is_number || !cell->text)
            table_add_text(table, cell->text);
        else if (column_unit(text_of(column)))
            humanize_add(table, humanize_column(column, strtod(cell->text, NULL)));
        else
            table_add_figure(table, cell->text);
    }
    table_free(&all);
}

void study_report_write_page(struct output *output, const void *subject)
{
    const struct study_report *report = subject;
    const struct study *study = &report->study;
    const char *command = facts_text(&study->trials->all->facts, "command");
    AUTO_FREE char *text = study_sum_up(study);
    struct table table = {0};

    markup_begin_page(output, "A study");
    markup_write(output, "<header><p class=role>A study, of which the first run is</p>");
    markup_element(output, "h1", command ? command : "a run");
    markup_write(output, "</header>");
    markup_element(output, "p class=verdict", text);
    study_tabulate(study, &table, true);
    markup_table_and_free(output, "Means of repeats", &table);
    markup_write(output, report->picture_count ? "<h2>Plots</h2>\n" : "");
    markup_pictures(output, report->pictures, report->picture_count);
    describe_runs(study, &table);
    markup_table_and_free(output, "Runs", &table);
    markup_end_page(output);
}

bool study_report_save_tables(const struct study_report *report, const char *folder)
{
    const struct study *study = &report->study;
    struct table table = {0};

    run_table_fill(&table, study->trials, &study->parameters, false);
    if (!report_save_table(&table, folder, "runs"))
        return false;
    study_tabulate(study, &table, false);
    return report_save_table(&table, folder, "study");
}
