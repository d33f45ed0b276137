#include "runs/results.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/atomic_write.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

static const char table_names[] = "breakdown|comparison|findings|gpus|hosts|logs|metrics|phases|"
                                  "programs|ranks|routines|runs|statistics|study|summary";

bool is_result(const char *folder, const char *path)
{
    struct text name = text_of(basename(path)), parent = text_of(basename(folder));

    if (text_is(parent, "tables"))
        return text_among((struct text){name.at, strcspn(name.at, ".")}, table_names);
    if (text_is(parent, "plots"))
        return text_starts(name, "PLOT_");
    return text_is(name, "report.html");
}

static bool is_our_page(const char *path)
{
    char start[sizeof PAGE_START] = "";
    int descriptor = is_filled_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;

    if (descriptor < 0)
        return false;
    bool is_ours = read(descriptor, start, sizeof start - 1) > 0 && strcmp(start, PAGE_START) == 0;

    close(descriptor);
    return is_ours;
}

bool results_are_ours(const char *folder)
{
    AUTO_FREE char *page = memory_format("%s/report.html", folder),
                   *tables = memory_format("%s/tables", folder), **paths = folder_list(tables);
    const char *foreign = access(page, F_OK) == 0 ? page : NULL;

    if (is_our_page(page))
        return true;
    for (char **path = paths; *path && !foreign; path++)
        if (text_ends(text_of(*path), ".tsv") || text_ends(text_of(*path), ".json"))
            foreign = *path;
    if (foreign)
        report("%s is not of an earlier report; name another folder with --out", foreign);
    return !foreign;
}

static void remove_file(const char *folder, struct text name, const char *ending)
{
    AUTO_FREE char *path = memory_format("%s/%.*s.%s", folder, TEXT_SHOWN(name), ending);

    unlink(path);
}

/* Without a page beside them, the next report would take the tables for someone's own. */
static void write_unfinished(struct output *output, const void *)
{
    output_text(output, text_of(PAGE_START "<title>Report</title>This report is not finished.\n"));
}

/* Any of the old results could be a link, through which nothing may be written. */
bool results_clear(const char *folder)
{
    AUTO_FREE char *tables = memory_format("%s/tables", folder);

    if (is_link(tables))
        unlink(tables);
    if (!folder_make(tables) || access(tables, W_OK) != 0) {
        report("cannot write in %s; name another folder with --out", tables);
        return false;
    }

    for (struct text rest = text_of(table_names), name; text_split(&rest, '|', &name);) {
        remove_file(tables, name, "tsv");
        remove_file(tables, name, "json");
    }
    AUTO_FREE char *page = memory_format("%s/report.html", folder);

    return atomic_replace(page, write_unfinished, NULL);
}
