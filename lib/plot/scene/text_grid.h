/* Characters in rows and columns, as a terminal shows them. */
#pragma once

#include "plot/scene/scene.h"

constexpr int TERMINAL_COLOUR = 1 << 24; /* the default foreground or background */

enum colour_depth { COLOURS_NONE, COLOURS_256, COLOURS_ALL };

struct style {
    uint32_t colour, background;
    enum { WEIGHT_PLAIN, WEIGHT_BOLD, WEIGHT_FAINT } weight;
};

struct text_grid_cell {
    uint32_t code; /* 0 in the right half of a wide character */
    struct style style;
    uint8_t dots; /* the bits of a Braille pattern (U+2800) */
};

struct text_grid {
    int width, height;
    enum colour_depth depth;
    struct text_grid_cell *cells;
};

#define COLOUR_STYLE(colour) ((struct style){colour, TERMINAL_COLOUR, WEIGHT_PLAIN})
#define PLAIN_STYLE COLOUR_STYLE(TERMINAL_COLOUR)
#define FAINT_STYLE ((struct style){TERMINAL_COLOUR, TERMINAL_COLOUR, WEIGHT_FAINT})

/* Whether the locale is UTF-8. */
bool text_grid_has_unicode(void);

/* The columns that any text takes. */
int text_grid_measure(const char *text);

/* Makes a blank grid, with the colours that the environment allows. */
void text_grid_open(struct text_grid *grid, int width, int height, bool on_terminal);

/* The cell at a place, or NULL outside the grid. */
struct text_grid_cell *text_grid_at(const struct text_grid *grid, int x, int y);

/* Puts a character of one column: the first of two in a UTF-8 locale, else the second. */
void text_grid_put(const struct text_grid *grid, int x, int y, const char *choices,
                   struct style style);

/* Puts any text, which loses its middle if it is wider than `room`, and keeps the cells'
 * background. Returns the column after it. */
int text_grid_write(const struct text_grid *grid, int x, int y, const char *text,
                    enum anchor anchor, int room, struct style style);

/* Frees the grid, and returns its lines as a new string. Its only escapes set styles (SGR). */
char *text_grid_close(struct text_grid *grid);
