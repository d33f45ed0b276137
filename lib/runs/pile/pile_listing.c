#include "runs/pile/pile_listing.h"

#include "base/memory.h"
#include "base/message.h"
#include "series/columns.h"

enum { FILE_NAME, KIND, HOST, USE, REMARK, COLUMNS };

/* "cpu and memory; its load is not counted, as sar.txt has that too" */
static char *describe_pieces(const struct pile_file *file, bool redact)
{
    unsigned counted = 0, told = 0;
    char *text = NULL;

    FOR_EACH (piece, file->pieces, file->piece_count)
        counted |= piece->twin ? 0 : piece->family;
    if (counted)
        text = family_list(counted);
    FOR_EACH (piece, file->pieces, file->piece_count) {
        if (!piece->twin || told & piece->family)
            continue;
        unsigned alike = 0;

        FOR_EACH (other, file->pieces, file->piece_count)
            alike |= other->twin == piece->twin ? other->family : 0;
        AUTO_FREE char *list = family_list(alike);

        memory_append(&text, "; ", "%s not counted, as %s measured the same%s", list,
                      redact                ? "another log"
                      : piece->twin == file ? "another of its tables"
                                            : piece->twin->name,
                      piece->twin->kind == file->kind && piece->twin != file && !file->traits.host
                          ? " (if that is of another host, give each host a folder)"
                          : "");
        told |= alike;
    }
    return text;
}

static char *describe(const struct pile_file *file, bool redact)
{
    if (!pile_file_counts(file))
        return memory_format("%s", redact ? "" : file->fault ? file->fault : file->apart);
    char *text =
        file->is_output
            ? memory_format(file->matches ? "phases" : "--phase and --step would find phases in it")
            : describe_pieces(file, redact);

    if (file->remark && !redact)
        memory_append(&text, "; ", "%s", file->remark);
    if (file->traits.guesses_interval)
        memory_append(&text, "; ",
                      "the time between its samples is a guess, which --interval replaces");
    return text;
}

void pile_listing_keep(const struct pile *pile, struct facts *facts, bool redact)
{
    for (size_t i = 0; i < pile->count; i++) {
        const struct pile_file *file = &pile->files[i];
        AUTO_FREE char *field = memory_format("source_%zu", i + 1), *row = NULL,
                       *remark = describe(file, redact);
        AUTO_FREE char *name = redact ? memory_format("log %zu", i + 1)
                               : file->label && file->traits.labels.count > 1
                                   ? memory_format("%s, lines of %s", file->name, file->label)
                                   : memory_format("%s", file->name);
        const char *const cells[COLUMNS] = {name, file->kind ? file->kind : "",
                                            file->host && !redact ? file->host : "",
                                            file->fault   ? "passed over"
                                            : file->apart ? "apart"
                                                          : "counted",
                                            remark};

        for (size_t at = 0; at < COLUMNS; at++) {
            AUTO_FREE char *escaped = column_escape(text_of(cells[at]));

            memory_append(&row, "\t", "%s", escaped);
        }
        facts_set(facts, field, row);
    }
}

/* Each table of a log is read on its own, and has the same to say of the log's time. */
void pile_listing_report_notes(const struct pile *pile)
{
    FOR_EACH (file, pile->files, pile->count) {
        if (!file->notes || file->apart)
            continue;
        struct names said = {0};

        for (struct text rest = text_of(file->notes), note; text_split(&rest, '\n', &note);) {
            AUTO_FREE char *cause = text_copy(text_between(text_find(note, ": "), text_end(note)));
            size_t known = said.count;

            if (names_number(&said, text_of(cause)) == known)
                report("%s%.*s", file->name, (int)note.length, note.at);
        }
        names_free(&said);
    }
}

void pile_listing_tabulate(const struct facts *facts, struct table *table)
{
    table_add_columns(table, "file kind host use remark");
    for (size_t i = 0; i < facts->fields.count; i++) {
        struct text rest = facts->values[i] ? text_of(facts->values[i]) : (struct text){0}, cell;

        for (int at = 0; at < COLUMNS && text_starts(facts->fields.texts[i], "source_"); at++) {
            AUTO_FREE char *text =
                text_split(&rest, '\t', &cell) && cell.length ? column_unescape(cell) : NULL;

            table_add_text(table, text);
        }
    }
}

static const char *cell_of(const struct table *table, size_t row, size_t column)
{
    return table_at(table, row, column)->text ? table_at(table, row, column)->text : "";
}

bool pile_listing_counts(const struct table *table, size_t row)
{
    return strcmp(cell_of(table, row, USE), "counted") == 0 &&
           !strstr(cell_of(table, row, REMARK), "not counted") &&
           !strstr(cell_of(table, row, REMARK), "taken");
}

char *pile_listing_words(const struct table *table, size_t row)
{
    const char *use = cell_of(table, row, USE), *host = cell_of(table, row, HOST),
               *kind = cell_of(table, row, KIND);
    char *words = memory_format("%s: %s%s%s", cell_of(table, row, FILE_NAME), kind,
                                *host ? " of " : "", host);

    if (strcmp(use, "counted") != 0)
        memory_append(&words, *kind ? ", " : "",
                      strcmp(use, "apart") == 0 ? "kept apart" : "passed over");
    if (*cell_of(table, row, REMARK))
        memory_append(&words, ": ", "%s", cell_of(table, row, REMARK));
    return words;
}

void pile_listing_report(const struct facts *facts, bool all)
{
    struct table table = {0};

    pile_listing_tabulate(facts, &table);
    for (size_t row = 0; row < table_row_count(&table); row++) {
        AUTO_FREE char *words = pile_listing_words(&table, row);

        if (all || !pile_listing_counts(&table, row))
            report("%s", words);
    }
    table_free(&table);
}
