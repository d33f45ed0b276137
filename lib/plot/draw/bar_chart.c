#include "plot/draw/bar_chart.h"

#include "base/memory.h"
#include "base/message.h"
#include "plot/draw/page.h"
#include "plot/layout/bars.h"
#include "plot/layout/screen.h"
#include "plot/scene/font.h"
#include "plot/scene/text_grid.h"

/* In pixels. */
constexpr int USUAL_WIDTH = 1600;
constexpr int USUAL_BAR = 34;
constexpr int THINNEST_BAR = 16;
constexpr int BELOW_BARS = 64;
constexpr int VALUE_ROOM = 90;

static size_t most_bars(const struct request *request, int bars)
{
    size_t room = request->top ? request->top : MOST_BARS;

    return (size_t)bars < room ? (size_t)bars : room;
}

static char *value_label(const struct bar *bar)
{
    return memory_format(bar->sum >= 1000 ? "%.0f" : "%.3g", bar->sum);
}

static int x_of(struct box box, double value, double high)
{
    return box.left + (int)lround(value / high * box_width(box));
}

static void draw_bar(struct scene *scene, const struct bars *bars, const struct bar *bar,
                     struct box row, double high)
{
    int middle = (row.top + row.bottom) / 2, top = row.top + box_height(row) / 7,
        bottom = row.bottom - box_height(row) / 7;
    AUTO_FREE char *value = value_label(bar);
    double sum = 0;

    if (bar->whole > 0)
        scene_add_box(scene, (struct box){row.left, top, x_of(row, bar->whole, high), bottom},
                      WHOLE_GREY);
    for (size_t i = 0; i < bars->part_count; sum += bar->parts[i++]) {
        struct box part = {x_of(row, sum, high), top, x_of(row, sum + bar->parts[i], high), bottom};

        if (box_width(part) > 0)
            scene_add_box(scene, part, bars->legend.entries[i].colour);
    }
    font_add_text(scene, bar->label, SMALL_SIZE, point_at(row.left - 2 * TICK, middle + TICK),
                  ANCHOR_END, (float)(row.left - 2 * TICK - MARGIN));
    font_add_text(scene, value, SMALL_SIZE, point_at(x_of(row, sum, high) + TICK, middle + TICK),
                  ANCHOR_START, VALUE_ROOM);
}

static void draw_bars(struct scene *scene, const struct bars *bars, struct box box)
{
    double low = 0, high = bars->most > 0 ? bars->most : 1;
    struct ticks ticks;

    ticks_for_values(&ticks, &low, &high, box_width(box) > 600 ? 10 : 3);
    for (size_t i = 0; i < ticks.count; i++) {
        int x = x_of(box, ticks.ticks[i].place, 1);

        scene_add_box(scene, (struct box){x - 1, box.top, x, box.bottom}, i ? GRID_GREY : INK);
        font_add_text(scene, ticks.ticks[i].label, SMALL_SIZE,
                      point_at(x, box.bottom + TICK + SMALL_SIZE), ANCHOR_MIDDLE, 2 * VALUE_ROOM);
    }
    for (int i = 0, count = (int)bars->count; i < count; i++)
        draw_bar(scene, bars, &bars->all[i],
                 (struct box){box.left, box.top + box_height(box) * i / count, box.right,
                              box.top + box_height(box) * (i + 1) / count},
                 high);
    font_add_text(scene, bars->axis_title, LABEL_SIZE,
                  point_at((box.left + box.right) / 2, scene->height - MARGIN), ANCHOR_MIDDLE,
                  (float)box_width(box));
    page_draw_legend(scene, &bars->legend, box);
}

bool bar_chart_draw(struct picture *picture, struct dataset *dataset)
{
    const struct request *request = dataset->request;
    struct scene *scene = APPEND(picture->scenes, picture->count);
    struct bars bars;
    float widest = 2 * MARGIN; /* half of the first tick's label */
    bool fits = bars_arrange(
        &bars, dataset,
        most_bars(request,
                  request->height ? (request->height - 2 * BELOW_BARS) / THINNEST_BAR : INT32_MAX));

    scene->width = request->width ? request->width : USUAL_WIDTH;
    for (size_t i = 0; i < bars.count; i++)
        widest = fmaxf(widest, font_width(bars.all[i].label, SMALL_SIZE));
    struct box box = {MARGIN + 2 * TICK + 1 + (int)fminf(widest, (float)scene->width / 3),
                      .right = scene->width - VALUE_ROOM};

    legend_arrange(&bars.legend, &layout_text_sizes, box_width(box), 4);
    box.top = MARGIN + (request->title ? TITLE_SIZE + MARGIN : 0) + bars.legend.rows * LEGEND_ROW;
    scene->height =
        request->height
            ? request->height
            : box.top + (int)bars.count * (bars.count < 8 ? 2 * USUAL_BAR : USUAL_BAR) + BELOW_BARS;
    box.bottom = scene->height - BELOW_BARS;
    if (fits && !(fits = box_height(box) >= THINNEST_BAR / 2 * (int)bars.count &&
                         box_width(box) >= VALUE_ROOM))
        report("%dx%d is too small for these bars; give a larger --size", scene->width,
               scene->height);
    if (fits)
        draw_bars(scene, &bars, box);
    if (fits && request->title)
        page_draw_title(scene, request->title);
    bars_free(&bars);
    return fits;
}

/* Neighbouring parts differ in their character too, for a terminal with no colours. */
static void put_part(const struct text_grid *grid, const struct bars *bars, size_t part, int x,
                     int y)
{
    static const char *const fills[] = {"█#", "▓=", "▒%", "▞+"};

    text_grid_put(grid, x, y,
                  part == bars->part_count ? "·." : fills[grid->depth ? 0 : part % COUNT(fills)],
                  COLOUR_STYLE(bars->legend.entries[part].colour));
}

static void put_bar(const struct text_grid *grid, const struct bars *bars, const struct bar *bar,
                    struct box row)
{
    double high = bars->most > 0 ? bars->most : 1, sum = 0;
    AUTO_FREE char *value = value_label(bar);
    int x = row.left;

    text_grid_write(grid, row.left - 1, row.top, bar->label, ANCHOR_END, row.left - 1, PLAIN_STYLE);
    for (size_t i = 0; i < bars->part_count; i++)
        for (sum += bar->parts[i]; x < x_of(row, sum, high); x++)
            put_part(grid, bars, i, x, row.top);
    for (;
         bar->whole > 0 && bars->legend.count > bars->part_count && x < x_of(row, bar->whole, high);
         x++)
        put_part(grid, bars, bars->part_count, x, row.top);
    text_grid_write(grid, x + 1, row.top, value, ANCHOR_START, grid->width - x - 1, PLAIN_STYLE);
}

bool bar_chart_draw_text(struct picture *picture, struct dataset *dataset)
{
    const struct request *request = dataset->request;
    int width, height, left = 0, y = 0;
    struct bars bars;
    struct text_grid grid;

    screen_size(request, &width, &height);
    if (bars_arrange(&bars, dataset, most_bars(request, height > 10 ? height - 5 : 5))) {
        for (size_t i = 0; i < bars.count; i++)
            left = (int)fmax(left, fmin(text_grid_measure(bars.all[i].label), width / 3.0));
        text_grid_open(&grid, width, (int)(bars.count + bars.legend.count) + 1 + !!request->title,
                       request->on_terminal);
        if (request->title)
            text_grid_write(&grid, 0, y++, request->title, ANCHOR_START, width, PLAIN_STYLE);
        text_grid_write(&grid, 0, y++, bars.axis_title, ANCHOR_START, width, FAINT_STYLE);
        for (size_t i = 0; i < bars.count; i++)
            put_bar(&grid, &bars, &bars.all[i], (struct box){left + 1, y++, width - 10, 0});
        for (size_t i = 0; i < bars.legend.count; i++, y++) {
            put_part(&grid, &bars, i, left + 1, y);
            text_grid_write(&grid, left + 3, y, bars.legend.entries[i].label, ANCHOR_START,
                            width - left - 3, FAINT_STYLE);
        }
        picture->text = text_grid_close(&grid);
    }
    bars_free(&bars);
    return picture->text;
}
