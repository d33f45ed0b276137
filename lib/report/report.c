#include "report/report.h"

#include <stdio.h>
#include <stdlib.h>

#include "analysis/humanize.h"
#include "base/atomic_write.h"
#include "base/csv.h"
#include "base/memory.h"
#include "series/columns.h"

enum { ROUTINES_SHOWN = 15 };

void report_open(struct report *report)
{
    if (report->earlier) {
        headline_make(&report->earlier_headline, report->earlier, NULL);
        comparison_make(&report->comparison, &report->earlier->whole, &report->job->whole);
    }
    headline_make(&report->headline, report->job, report->findings);
    phases_measure(&report->phases, &report->job->whole);
}

static bool read_whole(const char *path, char **content)
{
    struct input input;
    size_t size;

    if (!input_open(&input, path))
        return false;
    FILE *stream = open_memstream(content, &size);

    for (struct text line; input_line(&input, &line);)
        fprintf(stream, "%.*s\n", (int)line.length, line.at);
    fclose(stream);
    return input_close(&input);
}

bool report_add_picture(struct report *report, const char *path)
{
    char *picture = NULL;
    bool ok = read_whole(path, &picture);

    if (picture)
        *APPEND(report->pictures, report->picture_count) = picture;
    return ok;
}

bool report_add_machine(struct report *report, const char *path)
{
    free(report->machine);
    report->machine = NULL;
    return read_whole(path, &report->machine);
}

bool report_add_routines(struct report *report, const char *path)
{
    static const char *const wanted[] = {"self_s", "self_pct", "name"};
    size_t places[COUNT(wanted)] = {0}, found = 0;
    struct text line, fields[32];
    struct input input;

    if (report->routines.column_count || !input_open(&input, path))
        return false;
    size_t count = input_line(&input, &line) ? csv_split(line, '\t', fields, COUNT(fields)) : 0;

    for (size_t column = 0; column < count && count <= COUNT(fields); column++) {
        for (size_t i = 0; i < COUNT(wanted); i++) {
            places[i] = text_is(fields[column], wanted[i]) ? column : places[i];
            found += text_is(fields[column], wanted[i]);
        }
    }
    if (found != COUNT(wanted))
        input_fail(&input, "is no table of prof2table");
    table_add_columns(&report->routines, "time share routine");
    while (input.line <= ROUTINES_SHOWN && input_line(&input, &line) &&
           csv_split(line, '\t', fields, COUNT(fields)) == count) {
        AUTO_FREE char *name = column_unescape(fields[places[2]]);

        for (size_t i = 0; i < 2; i++)
            table_add_figure(&report->routines,
                             humanize_column(wanted[i], strtod(fields[places[i]].at, NULL)).text);
        table_add_text(&report->routines, name);
    }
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
    *table = (struct table){0};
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
    if (report->earlier) {
        comparison_tabulate(&report->comparison, &table);
        ok &= save(&table, folder, "comparison");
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
    table_free(&report->routines);
    headline_free(&report->headline);
    headline_free(&report->earlier_headline);
    comparison_free(&report->comparison);
}
