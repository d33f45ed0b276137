#include "plot/draw/sweep_chart.h"

#include "base/memory.h"
#include "base/message.h"
#include "plot/draw/page.h"
#include "plot/draw/sweep_curves.h"
#include "plot/layout/values.h"
#include "plot/scene/font.h"

/* In pixels. */
constexpr int USUAL_WIDTH = 1280;
constexpr int ROW_HEIGHT = 400;
constexpr int LONE_HEIGHT = 600; /* of a panel that has the picture to itself */
constexpr int SMALL_WIDTH = 400;
constexpr int SMALL_HEIGHT = 330; /* of a panel that fits a phone */
constexpr int LEAST_FRAME = 60;
constexpr int HEADROOM = 18;        /* above the greatest value, for the label of an ideal */
constexpr float LONGEST_WORD = 160; /* of a category that stands upright */

static int widest_tick(const struct ticks *ticks)
{
    int widest = 0;

    for (size_t i = 0; i < ticks->count; i++)
        widest = (int)fmax(widest, layout_text_sizes.measure(ticks->ticks[i].label));
    return widest;
}

/* Returns the height of the categories if they are too wide to lie side by side; else 0. */
static float upright_height(const struct sweep_axis *axis, int width)
{
    float widest = 0;

    for (size_t i = 0; axis->of_words && i < axis->cells.count; i++)
        widest = fmaxf(widest, font_width(axis->cells.texts[i].at, SMALL_SIZE) + TICK);
    return widest * (float)axis->cells.count > (float)width ? fminf(widest, LONGEST_WORD) : 0;
}

/* A label that would run into the one before it is left out. */
static void draw_x_ticks(struct scene *scene, const struct sweep *sweep, struct box box,
                         float upright)
{
    const struct sweep_axis *axis = &sweep->axis;
    float free_from = 0;

    for (size_t i = 0; i < (axis->of_words ? axis->cells.count : axis->ticks.count); i++) {
        const struct tick *tick = axis->of_words ? NULL : &axis->ticks.ticks[i];
        const char *label = tick ? tick->label : axis->cells.texts[i].at;
        int x = (int)sweep_curves_x(sweep, box, tick ? tick->place : axis->places[i]);
        float half = (upright > 0 ? SMALL_SIZE : font_width(label, SMALL_SIZE)) / 2;

        scene_add_box(scene, (struct box){x, box.top, x + 1, box.bottom}, GRID_GREY);
        scene_add_box(scene, (struct box){x, box.bottom, x + 1, box.bottom + 1 + TICK}, INK);
        if ((float)x - half < free_from)
            continue;
        free_from = (float)x + half + (float)(tick ? TICK : 0);
        if (upright > 0)
            font_add_text(scene, label, SMALL_SIZE, point_at(x + TICK, box.bottom + 2 * TICK),
                          ANCHOR_END, upright)
                ->vertical = true;
        else
            font_add_text(scene, label, SMALL_SIZE, point_at(x, box.bottom + TICK + 4 + SMALL_SIZE),
                          ANCHOR_MIDDLE, (float)box_width(box));
    }
}

static void choose_values(struct frame *frame, struct ticks *ticks, const struct sweep_panel *panel,
                          int height)
{
    values_choose(frame, ticks, panel->axis, height < 250 ? 2 : height < 550 ? 6 : 10);
}

/* Draws a panel and its labels within `cell`, the first `side` pixels of which are for its value
 * axis. False if they do not fit. */
static bool draw_panel(struct scene *scene, const struct sweep *sweep, size_t number,
                       struct box cell, int side)
{
    struct box box = {cell.left + side, cell.top + TICK, cell.right - 2 * MARGIN, cell.bottom};
    float upright = upright_height(&sweep->axis, box_width(box));
    struct frame frame = {.inset = 5.5F};
    struct ticks values;

    box.bottom -= 2 * MARGIN + TICK + LABEL_SIZE + (int)fmaxf(upright, SMALL_SIZE);
    if (box_width(box) < LEAST_FRAME || box_height(box) < LEAST_FRAME ||
        (upright > 0 && (int)sweep->axis.cells.count * (SMALL_SIZE + 1) > box_width(box)))
        return false;
    frame.box = box;
    frame.box.top += HEADROOM;
    choose_values(&frame, &values, &sweep->panels[number], box_height(cell));
    draw_x_ticks(scene, sweep, box, upright);
    page_draw_values(scene, &frame, &values, sweep->panels[number].label, cell.left);
    page_draw_border(scene, box);
    sweep_curves_draw(scene, sweep, number, &frame);
    font_add_text(scene, sweep->axis_label, LABEL_SIZE,
                  point_at((box.left + box.right) / 2, cell.bottom - MARGIN), ANCHOR_MIDDLE,
                  (float)box_width(box));
    return true;
}

/* All panels get the same room for their value axes, so that they line up. */
static int side_width(const struct sweep *sweep, int height)
{
    int widest = 0;
    struct ticks values;

    FOR_EACH (panel, sweep->panels, sweep->panel_count) {
        if (!panel->label)
            continue;
        choose_values(&(struct frame){0}, &values, panel, height);
        widest = (int)fmax(widest, widest_tick(&values));
    }
    return 2 * MARGIN + LABEL_SIZE + 2 * TICK + widest;
}

static bool draw_grid(struct scene *scene, struct sweep *sweep, const struct request *request)
{
    int count = (int)sweep->shown_count, drawn = 0;
    int columns = count == 1 || (sweep->axis.of_words && sweep->axis.cells.count > 24) ? 1 : 2;
    int rows = (count + columns - 1) / columns, bottom = sweep->note ? LEGEND_ROW + TICK : 0;

    scene->width = request->width ? request->width : USUAL_WIDTH;
    struct box whole = {5 * MARGIN, .right = scene->width - 2 * MARGIN};

    legend_arrange(&sweep->legend, &layout_text_sizes, box_width(whole), MOST_CURVES);
    whole.top =
        MARGIN + (request->title ? TITLE_SIZE + MARGIN : 0) + sweep->legend.rows * LEGEND_ROW;
    scene->height = request->height
                        ? request->height
                        : whole.top + (count == 1 ? LONE_HEIGHT : rows * ROW_HEIGHT) + bottom;
    int width = scene->width / columns, height = (scene->height - whole.top - bottom) / rows;
    int side = side_width(sweep, height);

    for (size_t i = 0; i < sweep->panel_count; i++) {
        int x = drawn % columns * width, y = whole.top + drawn / columns * height;

        if (!sweep->panels[i].label)
            continue;
        if (!draw_panel(scene, sweep, i, (struct box){x, y, x + width, y + height}, side)) {
            report("%dx%d is too small for %d panel(s) with %zu values of '%s'; give a larger "
                   "--size, or choose with -y and -w",
                   scene->width, scene->height, count, sweep->axis.cells.count, request->against);
            return false;
        }
        drawn++;
    }
    page_draw_legend(scene, &sweep->legend, whole);
    return true;
}

bool sweep_chart_draw(struct picture *picture, struct dataset *dataset)
{
    const char *title = dataset->request->title;
    struct scene *scene = APPEND(picture->scenes, picture->count);
    struct sweep sweep;
    bool ok = sweep_arrange(&sweep, dataset) && draw_grid(scene, &sweep, dataset->request);

    if (ok && title)
        page_draw_title(scene, title);
    if (ok && sweep.note)
        font_add_text(scene, sweep.note, SMALL_SIZE,
                      point_at(scene->width / 2, scene->height - 2 * TICK), ANCHOR_MIDDLE,
                      (float)(scene->width - 2 * MARGIN))
            ->colour = FAINT_INK;
    sweep_free(&sweep);
    return ok;
}

static bool draw_alone(struct scene *scene, struct sweep *sweep, size_t number, int width)
{
    struct box cell = {MARGIN, .right = width};

    legend_arrange(&sweep->legend, &layout_text_sizes, box_width(cell), MOST_CURVES);
    cell.top = TICK + sweep->legend.rows * LEGEND_ROW;
    cell.bottom = cell.top + SMALL_HEIGHT + (int)upright_height(&sweep->axis, width * 2 / 3);
    *scene = (struct scene){width, cell.bottom, NULL, 0};
    if (!draw_panel(scene, sweep, number, (struct box){0, cell.top, width, cell.bottom},
                    side_width(sweep, SMALL_HEIGHT)))
        return false;
    page_draw_legend(scene, &sweep->legend, cell);
    return true;
}

bool sweep_chart_draw_apart(struct picture *picture, struct dataset *dataset)
{
    const struct request *request = dataset->request;
    struct sweep sweep;

    if (request->width || request->title)
        return sweep_chart_draw(picture, dataset);
    bool ok = sweep_arrange(&sweep, dataset);

    for (size_t i = 0; ok && i < sweep.panel_count; i++) {
        struct scene *scene =
            sweep.panels[i].label ? APPEND(picture->scenes, picture->count) : NULL;

        for (int width = SMALL_WIDTH; scene && !draw_alone(scene, &sweep, i, width);)
            width += SMALL_WIDTH;
    }
    picture->caption = sweep.note;
    sweep.note = NULL;
    sweep_free(&sweep);
    return ok;
}
