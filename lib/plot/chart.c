#include "plot/chart.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/report.h"
#include "base/stamp.h"
#include "plot/curves.h"
#include "plot/font.h"
#include "plot/heat_map.h"
#include "plot/ticks.h"

/* In pixels. */
enum {
    DEFAULT_WIDTH = 1600,
    DEFAULT_HEIGHT = 900,
    PANEL_HEIGHT = 230, /* by which the default grows when there are many */
    LEAST_PANEL = 24,
    MARGIN = 14,
    TITLE_SIZE = 20,
    LABEL_SIZE = 15,
    SMALL_SIZE = 14,
    TICK = 5,
    LEGEND_ROW = 22,
    LEGEND_SWATCH = 24,
    LEGEND_SPACE = 22,
    LEGEND_ROOM = 420,
    ROW_LABEL_ROOM = 220,
    SCALE_WIDTH = 16,
    TIME_TICK_SPACE = 90,
};

enum { GRID_GREY = 0xe4e4e4 };

/* How far below its middle a line of digits has its baseline, in ems. */
static const float to_baseline = 0.36F;

struct placed_panel {
    const struct panel *panel;
    struct frame frame;
    struct ticks values;
    int legend_height;
};

struct chart {
    struct scene *scene;
    const struct dataset *dataset;
    struct placed_panel *placed;
    size_t count;
    int64_t from, to;
    int left, right; /* of all panels */
    struct ticks times;
};

static struct point point_at(int x, int y)
{
    return (struct point){(float)x, (float)y};
}

/* Returns the legend's height. It is drawn if `top` is not 0. */
static int lay_out_legend(const struct chart *chart, const struct panel *panel, int top)
{
    float room = fminf(LEGEND_ROOM, (float)(chart->right - chart->left - LEGEND_SWATCH - TICK));
    int x = chart->left, rows = 1;

    if (panel->heat_map)
        return LEGEND_ROW / 2;
    for (size_t i = 0; i < panel->count && i < (size_t)2 * MOST_CURVES; i++) {
        char *label = panel_line_label(panel, i);
        int width = LEGEND_SWATCH + TICK + (int)fminf(font_width(label, SMALL_SIZE) + 1, room);

        if (x > chart->left && x + width > chart->right) {
            x = chart->left;
            rows++;
        }
        int middle = top + rows * LEGEND_ROW - LEGEND_ROW / 2;

        if (top) {
            scene_add_box(chart->scene, (struct box){x, middle - 2, x + LEGEND_SWATCH, middle + 2},
                          curve_colour(panel, i));
            scene_add_text(chart->scene, label, SMALL_SIZE,
                           point_at(x + LEGEND_SWATCH + TICK + 1, middle + TICK), ANCHOR_START,
                           room);
        }
        x += width + LEGEND_SPACE;
        free(label);
    }
    return rows * LEGEND_ROW + 2;
}

static void choose_value_ticks(struct placed_panel *placed, int height)
{
    double low = placed->panel->low, high = placed->panel->high;

    ticks_for_values(&placed->values, &low, &high, height < 120 ? 2 : height < 500 ? 5 : 10);
    placed->frame.low = low / placed->panel->scale;
    placed->frame.high = high / placed->panel->scale;
}

static float widest_tick(const struct ticks *ticks)
{
    float widest = 0;

    for (size_t i = 0; i < ticks->count; i++)
        widest = fmaxf(widest, font_width(ticks->ticks[i].label, SMALL_SIZE));
    return widest;
}

static float row_label_room(const struct chart *chart)
{
    return fminf(ROW_LABEL_ROOM, (float)chart->scene->width / 6);
}

static float widest_row_label(const struct chart *chart, const struct panel *panel)
{
    float widest = 0;

    for (size_t i = 0; i < panel->count - panel->capacities; i++) {
        char *label = panel_line_label(panel, i);

        widest = fmaxf(widest, font_width(label, SMALL_SIZE));
        free(label);
    }
    return fminf(widest, row_label_room(chart));
}

static void place_sides(struct chart *chart, int panel_height)
{
    float left = 0, right = 0;

    for (struct placed_panel *placed = chart->placed; placed < chart->placed + chart->count;
         placed++) {
        choose_value_ticks(placed, panel_height);
        if (placed->panel->heat_map) {
            left = fmaxf(left, widest_row_label(chart, placed->panel));
            right = fmaxf(right, widest_tick(&placed->values));
        } else {
            left = fmaxf(left, widest_tick(&placed->values));
        }
    }
    chart->left = MARGIN + LABEL_SIZE + MARGIN + (int)left + 2 * TICK;
    chart->right = chart->scene->width -
                   (right > 0 ? 3 * MARGIN + SCALE_WIDTH + 2 * TICK + (int)right + LABEL_SIZE - TICK
                              : 2 * MARGIN + TICK);
}

static bool place_panels(struct chart *chart)
{
    int top = chart->dataset->request->title ? MARGIN + TITLE_SIZE + TICK : TICK;
    int room = chart->scene->height - top - (2 * MARGIN + TICK + SMALL_SIZE + LABEL_SIZE);
    int count = chart->count > 1 ? (int)chart->count : 1;

    place_sides(chart, room / count - LEGEND_ROW);
    if (chart->right - chart->left < 4 * LEAST_PANEL)
        return false;
    for (struct placed_panel *placed = chart->placed; placed < chart->placed + count; placed++)
        room -= placed->legend_height = 2 * TICK + lay_out_legend(chart, placed->panel, 0);
    for (struct placed_panel *placed = chart->placed; placed < chart->placed + count; placed++) {
        top += placed->legend_height;
        placed->frame.box = (struct box){chart->left, top, chart->right, top + room / count};
        placed->frame.from = chart->from;
        placed->frame.to = chart->to;
        placed->frame.inset = placed->panel->heat_map ? 0.5F : 5.5F;
        top += room / count;
    }
    return room / count >= LEAST_PANEL;
}

static void draw_border(struct scene *scene, struct box box)
{
    scene_add_box(scene, (struct box){box.left - 1, box.top - 1, box.right + 1, box.top}, INK);
    scene_add_box(scene, (struct box){box.left - 1, box.bottom, box.right + 1, box.bottom + 1},
                  INK);
    scene_add_box(scene, (struct box){box.left - 1, box.top, box.left, box.bottom}, INK);
    scene_add_box(scene, (struct box){box.right, box.top, box.right + 1, box.bottom}, INK);
}

/* A tick on the left of `x` for ANCHOR_END, and on its right for ANCHOR_START. */
static void draw_side_tick(const struct chart *chart, int x, float y, const char *label,
                           enum anchor anchor)
{
    int start = anchor == ANCHOR_END ? x - TICK : x;
    struct point at = {(float)(anchor == ANCHOR_END ? x - TICK - 4 : x + TICK + 4),
                       y + to_baseline * SMALL_SIZE};

    scene_add_box(chart->scene, (struct box){start, (int)y, start + TICK, (int)y + 1}, INK);
    scene_add_text(chart->scene, label, SMALL_SIZE, at, anchor, fmaxf(row_label_room(chart), 150));
}

static void draw_side_label(const struct chart *chart, int x, struct box box, const char *label)
{
    float room = (float)(box_height(box) + LEGEND_ROW);
    float size = fmaxf(fminf(LABEL_SIZE, LABEL_SIZE * room / font_width(label, LABEL_SIZE)), 11);

    scene_add_text(chart->scene, label, size, point_at(x, (box.top + box.bottom) / 2),
                   ANCHOR_MIDDLE, room)
        ->upright = true;
}

static int time_tick_x(const struct chart *chart, size_t index)
{
    return chart->left +
           (int)(chart->times.ticks[index].place * (chart->right - chart->left - 1) + 0.5);
}

static void draw_line_panel(const struct chart *chart, const struct placed_panel *placed)
{
    struct box box = placed->frame.box;

    for (size_t i = 0; i < chart->times.count; i++) {
        int x = time_tick_x(chart, i);

        scene_add_box(chart->scene, (struct box){x, box.top, x + 1, box.bottom}, GRID_GREY);
    }
    for (const struct tick *tick = placed->values.ticks;
         tick < placed->values.ticks + placed->values.count; tick++) {
        float y = frame_y_of_place(&placed->frame, tick->place);

        scene_add_box(chart->scene, (struct box){box.left, (int)y, box.right, (int)y + 1},
                      GRID_GREY);
        draw_side_tick(chart, box.left - 1, y, tick->label, ANCHOR_END);
    }
    draw_side_label(chart, MARGIN + LABEL_SIZE, box, placed->panel->label);
    lay_out_legend(chart, placed->panel, box.top - placed->legend_height + 2 * TICK - 1);
    curves_draw(chart->scene, placed->panel, &placed->frame);
}

static void draw_heat_panel(const struct chart *chart, const struct placed_panel *placed)
{
    const struct panel *panel = placed->panel;
    struct box box = placed->frame.box;
    struct box scale = {box.right + MARGIN, box.top, box.right + MARGIN + SCALE_WIDTH, box.bottom};
    size_t rows = panel->count - panel->capacities, step = 1;

    while (step * (size_t)box_height(box) < rows * (SMALL_SIZE + 3))
        step *= 2;
    for (size_t i = 0; i < rows; i += step) {
        char *label = panel_line_label(panel, i);

        draw_side_tick(chart, box.left - 1,
                       frame_y_of_place(&placed->frame, ((double)i + 0.5) / (double)rows), label,
                       ANCHOR_END);
        free(label);
    }
    draw_side_label(chart, MARGIN + LABEL_SIZE, box,
                    panel->several_things ? panel->lines[0]->thing->keys : "");
    heat_map_draw(chart->scene, panel, &placed->frame);

    heat_map_draw_scale(chart->scene, scale);
    draw_border(chart->scene, scale);
    for (const struct tick *tick = placed->values.ticks;
         tick < placed->values.ticks + placed->values.count; tick++)
        draw_side_tick(chart, scale.right + 1, frame_y_of_place(&placed->frame, tick->place),
                       tick->label, ANCHOR_START);
    draw_side_label(chart, chart->scene->width - MARGIN, box, panel->label);
}

/* On a heat map the dashes alternate with white, to show on any colour. */
static void draw_marker(const struct chart *chart, const struct placed_panel *placed, int64_t time)
{
    enum { DASH = 8, PERIOD = 13 };
    struct box box = placed->frame.box;

    if (time < chart->from || time > chart->to)
        return;
    int x = (int)lroundf(frame_x(&placed->frame, time)) - 1;

    if (placed->panel->heat_map)
        scene_add_box(chart->scene, (struct box){x, box.top, x + 2, box.bottom}, PAPER);
    for (int y = box.top; y < box.bottom; y += PERIOD)
        scene_add_box(chart->scene,
                      (struct box){x, y, x + 2, y + DASH < box.bottom ? y + DASH : box.bottom}, 0);
}

static void draw_panel(const struct chart *chart, const struct placed_panel *placed)
{
    const struct dataset *dataset = chart->dataset;
    struct box box = placed->frame.box;

    (placed->panel->heat_map ? draw_heat_panel : draw_line_panel)(chart, placed);
    if (dataset->request->start.kind)
        draw_marker(chart, placed, dataset->origin);
    if (dataset->request->end.kind)
        draw_marker(chart, placed, instant_resolve(dataset->request->end, dataset->origin));
    draw_border(chart->scene, box);
    for (size_t i = 0; i < chart->times.count; i++) {
        int x = time_tick_x(chart, i);

        scene_add_box(chart->scene, (struct box){x, box.bottom, x + 1, box.bottom + 1 + TICK}, INK);
    }
}

static void draw_titles(const struct chart *chart)
{
    struct scene *scene = chart->scene;
    int middle = (chart->left + chart->right) / 2;
    int y = chart->placed[chart->count - 1].frame.box.bottom + TICK + 4 + SMALL_SIZE;
    float room = (float)(2 * (middle < scene->width / 2 ? middle : scene->width - middle) - MARGIN);

    for (size_t i = 0; i < chart->times.count; i++)
        scene_add_text(scene, chart->times.ticks[i].label, SMALL_SIZE,
                       point_at(time_tick_x(chart, i), y), ANCHOR_MIDDLE, room);
    scene_add_text(scene, chart->times.title, LABEL_SIZE,
                   point_at(middle, y + LABEL_SIZE + 2 * TICK), ANCHOR_MIDDLE, room);
    if (chart->dataset->request->title)
        scene_add_text(scene, chart->dataset->request->title, TITLE_SIZE,
                       point_at(middle, MARGIN + TITLE_SIZE - 2), ANCHOR_MIDDLE, room);
}

/* An end that the user did not choose gets a margin, which keeps dots and markers off the
 * border. */
static void choose_times(struct chart *chart)
{
    const struct dataset *dataset = chart->dataset;
    int64_t span = dataset->to - dataset->from, margin = span ? span / 100 + 1 : MICROS;

    chart->from = dataset->from - (dataset->request->from.kind && span ? 0 : margin);
    chart->to = dataset->to + (dataset->request->to.kind && span ? 0 : margin);
}

static void draw_all(struct chart *chart)
{
    int wanted = (int)fmax(2, fmin((chart->right - chart->left) / (double)TIME_TICK_SPACE, 30));

    if (chart->dataset->request->clock)
        ticks_for_clock(&chart->times, chart->from, chart->to, wanted);
    else
        ticks_for_elapsed(&chart->times, chart->from, chart->to, chart->dataset->origin, wanted);
    for (size_t i = 0; i < chart->count; i++)
        draw_panel(chart, &chart->placed[i]);
    draw_titles(chart);
}

bool chart_draw(struct scene *scene, struct dataset *dataset)
{
    const struct request *request = dataset->request;
    struct chart chart = {.scene = scene, .dataset = dataset};
    struct panel *panels = panels_arrange(dataset, &chart.count);
    bool fits = chart.count <= MOST_PANELS;
    int needed = (int)chart.count * PANEL_HEIGHT;

    scene->width = request->width ? request->width : DEFAULT_WIDTH;
    scene->height = request->height                              ? request->height
                    : needed > DEFAULT_HEIGHT + PANEL_HEIGHT / 2 ? needed
                                                                 : DEFAULT_HEIGHT;
    chart.placed = memory_new(chart.count, sizeof *chart.placed);
    for (size_t i = 0; i < chart.count; i++)
        chart.placed[i].panel = &panels[i];
    choose_times(&chart);
    if (!fits)
        report("%zu panels are more than the limit of %d; choose columns with -y", chart.count,
               MOST_PANELS);
    else if (!(fits = place_panels(&chart)))
        report("%dx%d is too small for %zu panel(s); give a larger --size, or fewer columns",
               scene->width, scene->height, chart.count);
    else
        draw_all(&chart);
    free(chart.placed);
    panels_free(panels, chart.count);
    return fits;
}
