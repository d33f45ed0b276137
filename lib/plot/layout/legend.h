/* A legend: what the colours of a panel or of lanes stand for, arranged in rows. */
#pragma once

#include "plot/layout/panels.h"

enum swatch { SWATCH_NONE, SWATCH_LINE, SWATCH_PATCH };

struct legend_entry {
    char *label;
    enum swatch swatch;
    uint32_t colour;
    const float *pattern; /* of a line, or NULL */
    int x, row;           /* set by legend_arrange */
};

/* All zeros is empty. */
struct legend {
    struct legend_entry *entries;
    size_t count;
    size_t omitted; /* entries that were too many to add */
    int rows;       /* set by legend_arrange */
};

/* How much room text and legends take, in pixels or in terminal cells. */
struct text_sizes {
    int (*measure)(const char *text);
    int swatch;  /* with the space after it */
    int space;   /* between entries */
    int longest; /* a label is shortened to this */
    int padding; /* around the name in a span */
};

/* Adds an entry. The legend frees the label. */
void legend_add(struct legend *legend, char *label, enum swatch swatch, uint32_t colour);

/* Adds an entry for each of a panel's curves, in their order, and a count of those left out. */
void legend_add_panel(struct legend *legend, const struct panel *panel);

/* Places the entries in at most `most_rows` rows. If some do not fit, a last entry counts them. */
void legend_arrange(struct legend *legend, const struct text_sizes *sizes, int width,
                    int most_rows);

void legend_free(struct legend *legend);

/* Returns, as a new string, a count with commas between its thousands. */
char *legend_count(size_t count);
