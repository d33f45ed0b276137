#include "plot/layout/panel_labels.h"

#include "base/memory.h"
#include "plot/data/lines.h"

constexpr int MOST_LISTED = 3; /* columns in a label */

/* Returns, as a new string, the columns of a panel, if they are few; else NULL. */
static char *list_columns(const struct panel *panel)
{
    struct names columns = {0};
    char *list = NULL;

    for (size_t i = 0; i < panel_measured(panel); i++)
        names_number_of_string(&columns, panel->lines[i]->quantity->name);
    for (size_t i = 0; i < columns.count && columns.count <= MOST_LISTED; i++) {
        AUTO_FREE char *words =
            (columns.count > 1 ? column_words : column_title)(columns.texts[i].at);

        memory_append(&list, ", ", "%s", words);
    }
    names_free(&columns);
    return list;
}

/* A unit's quantity is the last resort: bytes that were read are no memory. */
void panel_name(struct panel *panel, const struct unit *unit)
{
    const struct line *first = panel->lines[0];
    AUTO_FREE char *columns = list_columns(panel);

    if (line_is_of_unknown_log(first))
        memory_append(&panel->label, "", "%.*s:", (int)strcspn(first->quantity->file, "."),
                      first->quantity->file);
    if (panel->count > 1 && !panel->several_entities && *first->entity->label)
        memory_append(&panel->label, " ", "%s:", first->entity->label);
    memory_append(&panel->label, " ", "%s",
                  columns                          ? columns
                  : !unit                          ? ""
                  : strcmp(unit->symbol, "%") == 0 ? "Share"
                                                   : unit->quantity);
}

/* Each file of one process has a sum of its own, which needs the file's name if no other does. */
static bool names_file(const struct panel *panel, size_t index)
{
    struct line *const *line = &panel->lines[index];

    return panel->several_files || (index && lines_are_twins(line[-1], *line)) ||
           (index + 1 < panel->count && lines_are_twins(*line, line[1]));
}

char *panel_line_label(const struct panel *panel, size_t index)
{
    const struct line *line = panel->lines[index];

    if (panel->of_states)
        return memory_format("%s", state_kinds[line->quantity->order].words);
    bool capacity = index >= panel->count - panel->capacities;
    bool alone = panel->count == 1;
    bool names_entity = capacity ? panel->capacities > 1 && panel->several_entities
                                 : panel->several_entities || alone;
    bool is_named = (names_entity && *line->entity->label) || panel->several_runs;
    bool names_quantity =
        capacity || panel->several_quantities || !is_named || (alone && !panel->labelled);
    char *words = column_words(line->quantity->name), *label = NULL;
    const char *parts[] = {
        panel->heat_map ? "" : panel->runs[line->run].label,
        names_file(panel, index) ? line->quantity->file : "",
        !names_entity     ? ""
        : panel->heat_map ? line->entity->brief
                          : line->entity->label,
        names_quantity ? words : "",
    };

    for (size_t i = 0; i < COUNT(parts); i++)
        if (*parts[i])
            memory_append(&label, ": ", "%.400s", parts[i]);
    free(words);
    return label ? label : memory_new(1, 1);
}
