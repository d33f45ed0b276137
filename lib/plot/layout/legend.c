#include "plot/layout/legend.h"

#include "base/memory.h"
#include "plot/layout/colours.h"
#include "plot/layout/panel_labels.h"

char *legend_count(size_t count)
{
    size_t power = 1;

    while (count / power >= 1000)
        power *= 1000;
    char *text = memory_format("%zu", count / power);

    while (power /= 1000)
        memory_append(&text, ",", "%03zu", count / power % 1000);
    return text;
}

void legend_add(struct legend *legend, char *label, enum swatch swatch, uint32_t colour)
{
    *APPEND(legend->entries, legend->count) =
        (struct legend_entry){.label = label, .swatch = swatch, .colour = colour};
}

static void add_count_entry(struct legend *legend, size_t count, const char *remark)
{
    char *label = legend_count(count);

    memory_append(&label, " ", "%s", remark);
    legend_add(legend, label, SWATCH_NONE, 0);
}

void legend_add_panel(struct legend *legend, const struct panel *panel)
{
    const char *run = panel->runs[panel->lines[0]->run].label;

    if (panel->heat_map && *run)
        legend_add(legend, memory_format("%.200s", run), SWATCH_LINE,
                   colour_of_run(panel->lines[0]->run));
    for (size_t i = 0; !panel->heat_map && i < panel->count && i < (size_t)2 * MOST_CURVES; i++) {
        legend_add(legend, panel_line_label(panel, i),
                   i < panel->stacked ? SWATCH_PATCH : SWATCH_LINE, panel->colours[i]);
        legend->entries[legend->count - 1].pattern = panel_pattern(panel, i);
    }
    if (panel->left_out)
        add_count_entry(legend, panel->left_out, "more left out");
}

/* Returns how many entries lie in the first `most_rows` rows. */
static size_t place(struct legend *legend, const struct text_sizes *sizes, int width, int most_rows)
{
    int x = 0, row = 0;

    for (size_t i = 0; i < legend->count; i++) {
        struct legend_entry *entry = &legend->entries[i];
        int needed = sizes->measure(entry->label);

        needed = needed < sizes->longest ? needed : sizes->longest;
        needed += entry->swatch ? sizes->swatch : 0;
        if (x && x + needed > width) {
            x = 0;
            if (++row == most_rows)
                return i;
        }
        entry->x = x;
        entry->row = row;
        legend->rows = row + 1;
        x += needed + sizes->space;
    }
    return legend->count;
}

void legend_arrange(struct legend *legend, const struct text_sizes *sizes, int width, int most_rows)
{
    size_t total = legend->count + legend->omitted;
    size_t shown = place(legend, sizes, width, most_rows);

    for (; shown < total; shown--) {
        while (legend->count > shown)
            free(legend->entries[--legend->count].label);
        add_count_entry(legend, total - shown, "more");
        if (place(legend, sizes, width, most_rows) == legend->count)
            return;
    }
}

void legend_free(struct legend *legend)
{
    for (size_t i = 0; i < legend->count; i++)
        free(legend->entries[i].label);
    free(legend->entries);
}
