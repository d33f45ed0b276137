#include "plot/draw/cells.h"

#include "base/memory.h"
#include "plot/draw/curves.h"
#include "plot/draw/heat_map.h"
#include "plot/layout/colours.h"
#include "plot/layout/spans.h"

constexpr int BRAILLE = 0x2800;
constexpr int MOST_BANDS = 2;

struct brush {
    const struct text_grid *grid;
    struct box box;
    struct style style;
    char symbol; /* or 0 for Braille dots */
};

static float brightness(uint32_t colour)
{
    return 0.299F * (float)(colour >> 16 & 0xff) + 0.587F * (float)(colour >> 8 & 0xff) +
           0.114F * (float)(colour & 0xff);
}

uint32_t cells_colour(uint32_t colour)
{
    return colour_mix(PAPER, colour,
                      fmaxf(0, (110 - brightness(colour)) / (255 - brightness(colour))));
}

static char symbol_of_curve(const struct text_grid *grid, const struct panel *panel,
                            uint32_t colour)
{
    static const char symbols[MOST_CURVES + 1] = "*+ox#@%&abcdefgh";

    if (grid->depth || panel->count == 1 || panel->heat_map)
        return 0;
    for (size_t i = 0; i < panel_measured(panel); i++)
        if (panel->colours[i] == colour)
            return symbols[i % MOST_CURVES];
    return '=';
}

/* The Braille character for a set of dots, or without UTF-8 the nearest ASCII one. */
static uint32_t character_of_dots(uint8_t dots)
{
    int rows = (dots & 0x09 ? 1 : 0) + (dots & 0x12 ? 2 : 0) + (dots & 0x24 ? 4 : 0) +
               (dots & 0xc0 ? 8 : 0);

    return text_grid_has_unicode() ? BRAILLE + (uint32_t)dots : (uint32_t)" '-'-:-|_:::.|||"[rows];
}

static void put_dot(const struct brush *brush, int x, int y)
{
    static const uint8_t bits[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    struct box box = brush->box;

    x = x < 0 ? 0 : x < DOTS_ACROSS * box_width(box) ? x : DOTS_ACROSS * box_width(box) - 1;
    y = y < 0 ? 0 : y < DOTS_DOWN * box_height(box) ? y : DOTS_DOWN * box_height(box) - 1;
    struct text_grid_cell *cell =
        text_grid_at(brush->grid, box.left + x / DOTS_ACROSS, box.top + y / DOTS_DOWN);

    if (!cell)
        return;
    /* A cell has one style. So a line replaces the dots of a band, which would look like the line,
     * and lines that overlap take turns from cell to cell. */
    if (cell->style.weight != brush->style.weight)
        cell->dots = 0;
    bool keeps_old = cell->dots && cell->style.colour != brush->style.colour && x / DOTS_ACROSS % 2;

    cell->dots |= bits[y % DOTS_DOWN][x % DOTS_ACROSS];
    cell->code = !brush->symbol ? character_of_dots(cell->dots)
                 : keeps_old    ? cell->code
                                : (uint32_t)brush->symbol;
    cell->style = keeps_old ? cell->style : brush->style;
}

static void put_line(const struct brush *brush, struct point from, struct point to)
{
    int steps = (int)fmaxf(fabsf(to.x - from.x), fabsf(to.y - from.y)) + 1;

    for (int i = 0; i <= steps; i++)
        put_dot(brush, (int)(from.x + (to.x - from.x) * (float)i / (float)steps),
                (int)(from.y + (to.y - from.y) * (float)i / (float)steps));
}

/* Filled, a band would hide its mean, so it is two faint rows of dots. */
static void put_band(struct brush brush, const struct shape *band)
{
    brush.style.weight = WEIGHT_FAINT;
    brush.symbol = brush.symbol ? '.' : 0;
    for (const struct box *box = band->boxes; box < band->boxes + band->count; box++) {
        put_dot(&brush, box->left, box->top);
        put_dot(&brush, box->left, box->bottom - 1);
    }
}

struct frame cells_frame(const struct placed_panel *placed)
{
    struct frame frame = placed->frame;

    frame.box =
        (struct box){0, 0, DOTS_ACROSS * box_width(frame.box), DOTS_DOWN * box_height(frame.box)};
    frame.inset = 1.5F;
    return frame;
}

void cells_draw_curves(const struct text_grid *grid, const struct placed_panel *placed)
{
    const struct panel *panel = placed->panel;
    struct frame frame = cells_frame(placed);
    struct scene scene = {0};

    curves_draw(&scene, panel, &frame, 0);
    for (const struct shape *shape = scene.shapes; shape < scene.shapes + scene.count; shape++) {
        struct brush brush = {grid, placed->frame.box, COLOUR_STYLE(cells_colour(shape->colour)),
                              symbol_of_curve(grid, panel, shape->colour)};

        if (shape->kind == SHAPE_BAND && panel_measured(panel) <= MOST_BANDS)
            put_band(brush, shape);
        if (shape->kind == SHAPE_BOX)
            put_line(&brush, point_at(shape->box.left, shape->box.top),
                     point_at(shape->box.left, shape->box.bottom - 1));
        for (size_t i = 0; shape->kind == SHAPE_STROKE && i < shape->count; i++)
            put_line(&brush, shape->points[i ? i - 1 : 0], shape->points[i]);
    }
    scene_free(&scene);
}

/* The colours of a heat map grow brighter with the value, and PAPER is a missing one. */
static void put_heat(const struct text_grid *grid, int x, int y, uint32_t upper, uint32_t lower)
{
    static const char *const shades[] = {"·.", "░-", "▒+", "▓#", "█@"};
    static const float darkest = 30, brightest = 216;
    size_t last = COUNT(shades) - 1;

    if (upper == PAPER && lower == PAPER)
        return;
    uint32_t highest =
        upper == PAPER || (lower != PAPER && brightness(lower) > brightness(upper)) ? lower : upper;
    float place = fminf(fmaxf((brightness(highest) - darkest) / (brightest - darkest), 0), 1);

    if (!grid->depth)
        text_grid_put(grid, x, y, shades[lroundf(place * (float)last)], PLAIN_STYLE);
    else if (upper == lower || !text_grid_has_unicode())
        text_grid_put(grid, x, y, " ", (struct style){TERMINAL_COLOUR, highest, WEIGHT_PLAIN});
    else if (upper == PAPER)
        text_grid_put(grid, x, y, "▄", COLOUR_STYLE(lower));
    else
        text_grid_put(
            grid, x, y, "▀",
            (struct style){upper, lower == PAPER ? TERMINAL_COLOUR : lower, WEIGHT_PLAIN});
}

void cells_draw_heat_map(const struct text_grid *grid, const struct placed_panel *placed)
{
    struct box box = placed->frame.box;
    struct frame frame = placed->frame;
    struct scene scene = {0};

    frame.box = (struct box){0, 0, box_width(box), 2 * box_height(box)};
    struct canvas halves = heat_map_draw(&scene, placed->panel, &frame);

    for (int y = 0; y < box_height(box); y++)
        for (int x = 0; x < box_width(box); x++)
            put_heat(grid, box.left + x, box.top + y, canvas_get(&halves, x, 2 * y),
                     canvas_get(&halves, x, 2 * y + 1));
    scene_free(&scene);
}

void cells_draw_scale(const struct text_grid *grid, int x, int y, int width)
{
    for (int i = 0; i < width; i++)
        put_heat(grid, x + i, y, heat_map_colour(i, width), heat_map_colour(i, width));
}

/* Draws a cell of a mark. A colour that is no mark's is the lane's background, and stays blank. */
static void put_mark(const struct text_grid *grid, int x, int y, uint32_t colour)
{
    static const char symbols[TINTS + 1] = "=~+:%*o&x@^$";
    const char *symbol = colour == STEP_DARK ? "▒#" : colour == STEP_PALE ? "░-" : NULL;
    char own[2] = "";

    for (size_t tint = 0; tint < TINTS; tint++) {
        if (colour == colour_of_tint(tint)) {
            *own = symbols[tint];
            symbol = own;
        }
    }
    if (symbol)
        text_grid_put(grid, x, y, grid->depth ? " " : symbol,
                      grid->depth ? (struct style){INK, colour, WEIGHT_PLAIN} : PLAIN_STYLE);
}

void cells_draw_lane(const struct text_grid *grid, const struct lane *lane)
{
    struct box box = lane->frame.box;
    struct canvas row = {box_width(box), 1, memory_new((size_t)box_width(box), 3)};

    spans_paint(lane, &row, 1);
    for (int x = 0; x < row.width; x++)
        put_mark(grid, box.left + x, box.top, canvas_get(&row, x, 0));
    free(row.pixels);
}

void cells_draw_swatch(const struct text_grid *grid, int x, int y, const struct panel *panel,
                       uint32_t colour)
{
    if (!panel) {
        put_mark(grid, x, y, colour);
        return;
    }
    char symbol[] = {symbol_of_curve(grid, panel, colour), 0};

    text_grid_put(grid, x, y, *symbol ? symbol : "━-", COLOUR_STYLE(cells_colour(colour)));
}
