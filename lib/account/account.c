#include "account/account.h"

#include <stdio.h>
#include <stdlib.h>

#include "analysis/words.h"
#include "base/csv.h"
#include "base/draft.h"
#include "base/memory.h"
#include "series/columns.h"

enum { ROUTINES_SHOWN = 15 };

void account_open(struct account *account)
{
    if (account->earlier) {
        headline_make(&account->earlier_headline, account->earlier);
        comparison_make(&account->comparison, &account->earlier->whole, &account->job->whole);
    }
    headline_make(&account->headline, account->job);
    phases_measure(&account->phases, &account->job->whole);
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
    input_close(&input);
    return !input.failed;
}

bool account_add_picture(struct account *account, const char *path)
{
    char *picture = NULL;
    bool sound = read_whole(path, &picture);

    if (picture)
        *APPEND(account->pictures, account->picture_count) = picture;
    return sound;
}

bool account_add_machine(struct account *account, const char *path)
{
    free(account->machine);
    account->machine = NULL;
    return read_whole(path, &account->machine);
}

bool account_add_routines(struct account *account, const char *path)
{
    static const char *const wanted[] = {"self_s", "self_pct", "name"};
    size_t places[COUNT(wanted)] = {0}, found = 0;
    struct text line, fields[32];
    struct input input;

    if (account->routines.column_count || !input_open(&input, path))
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
    table_add_columns(&account->routines, "time share routine");
    while (input.line <= ROUTINES_SHOWN && input_line(&input, &line) &&
           csv_split(line, '\t', fields, COUNT(fields)) == count) {
        char *name = column_unescape(fields[places[2]]);

        for (size_t i = 0; i < 2; i++)
            table_add_figure(&account->routines,
                             words_of_column(wanted[i], strtod(fields[places[i]].at, NULL)).text);
        table_add_text(&account->routines, name);
        free(name);
    }
    input_close(&input);
    return !input.failed;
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
    bool sound = true;

    for (enum table_form form = TABLE_TSV; form <= TABLE_JSON && sound; form++) {
        char *path = memory_format("%s/%s.%s", folder, name, form == TABLE_TSV ? "tsv" : "json");

        sound = draft_replace(path, write_table, &(struct table_file){table, form});
        free(path);
    }
    table_free(table);
    *table = (struct table){0};
    return sound;
}

bool account_save_tables(const struct account *account, const char *folder)
{
    struct table table = {0};

    headline_tabulate(account->job, &table);
    if (!save(&table, folder, "summary"))
        return false;
    findings_tabulate(&account->job->findings, &table);
    bool sound = save(&table, folder, "findings");

    phases_tabulate(&account->phases, &table);
    sound &= save(&table, folder, "phases");
    if (account->earlier) {
        comparison_tabulate(&account->comparison, &table);
        sound &= save(&table, folder, "comparison");
    }
    if (account->job->host_count) {
        job_tabulate_hosts(account->job, &table, false);
        sound &= save(&table, folder, "hosts");
    }
    if (facts_text(&account->job->whole.facts, "ranks")) {
        job_tabulate_ranks(account->job, &table, false);
        sound &= save(&table, folder, "ranks");
    }
    return sound;
}

void account_close(struct account *account)
{
    for (size_t i = 0; i < account->picture_count; i++)
        free(account->pictures[i]);
    free(account->pictures);
    free(account->machine);
    free(account->phases.all);
    table_free(&account->routines);
    headline_free(&account->headline);
    headline_free(&account->earlier_headline);
    comparison_free(&account->comparison);
}
