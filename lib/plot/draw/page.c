#include "plot/draw/page.h"

#include "base/memory.h"
#include "plot/draw/curves.h"
#include "plot/draw/heat_map.h"
#include "plot/draw/stack.h"
#include "plot/draw/strips.h"
#include "plot/layout/panel_labels.h"
#include "plot/scene/font.h"
#include "plot/scene/stroke.h"

/* How far below its middle a line of digits has its baseline, in ems. */
static const float to_baseline = 0.36F;

void page_draw_legend(struct scene *scene, const struct legend *legend, struct box box)
{
    float room = fminf(LEGEND_ROOM, (float)(box_width(box) - LEGEND_SWATCH - TICK));

    for (size_t i = 0; i < legend->count; i++) {
        const struct legend_entry *entry = &legend->entries[i];
        int x = box.left + entry->x, reach = entry->swatch == SWATCH_LINE ? 2 : 7;
        int middle = box.top - 3 - (legend->rows - entry->row) * LEGEND_ROW + LEGEND_ROW / 2;

        struct point ends[] = {point_at(x, middle), point_at(x + LEGEND_SWATCH, middle)};

        if (entry->pattern)
            stroke_add(scene,
                       &(struct shape){SHAPE_STROKE, entry->colour, 2, .count = 2, .points = ends},
                       entry->pattern, 0, INFINITY);
        else if (entry->swatch)
            scene_add_box(scene, (struct box){x, middle - reach, x + LEGEND_SWATCH, middle + reach},
                          entry->colour);
        x += entry->swatch ? LEGEND_SWATCH + TICK + 1 : 0;
        font_add_text(scene, entry->label, SMALL_SIZE, point_at(x, middle + TICK), ANCHOR_START,
                      room)
            ->colour = entry->swatch ? INK : FAINT_INK;
    }
}

void page_draw_border(struct scene *scene, struct box box)
{
    scene_add_box(scene, (struct box){box.left - 1, box.top - 1, box.right + 1, box.top}, INK);
    scene_add_box(scene, (struct box){box.left - 1, box.bottom, box.right + 1, box.bottom + 1},
                  INK);
    scene_add_box(scene, (struct box){box.left - 1, box.top, box.left, box.bottom}, INK);
    scene_add_box(scene, (struct box){box.right, box.top, box.right + 1, box.bottom}, INK);
}

/* A tick on the left of `x` for ANCHOR_END, and on its right for ANCHOR_START. */
static void draw_side_tick(struct scene *scene, float room, int x, float y, const char *label,
                           enum anchor anchor)
{
    int start = anchor == ANCHOR_END ? x - TICK : x;
    struct point at = {(float)(anchor == ANCHOR_END ? x - TICK - 4 : x + TICK + 4),
                       y + to_baseline * SMALL_SIZE};

    scene_add_box(scene, (struct box){start, (int)y, start + TICK, (int)y + 1}, INK);
    font_add_text(scene, label, SMALL_SIZE, at, anchor, fmaxf(room, 150));
}

static float size_to_fit(const char *label, float room)
{
    return fminf(LABEL_SIZE, LABEL_SIZE * room / font_width(label, LABEL_SIZE));
}

/* The blank that is nearest to the middle, or NULL. */
static char *middle_blank(char *text)
{
    char *middle = text + strlen(text) / 2, *best = NULL;

    for (char *at = text; (at = strchr(at, ' ')); at++)
        best = !best || labs(at - middle) < labs(best - middle) ? at : best;
    return best;
}

/* A label that is too long gets smaller, and then a second line. */
static void draw_side_label(struct scene *scene, int x, struct box box, const char *label)
{
    constexpr int LEAST_SIZE = 11;
    float room = (float)(box_height(box) + LEGEND_ROW), size = size_to_fit(label, room);
    AUTO_FREE char *first = memory_format("%s", label);
    char *blank = size < LEAST_SIZE ? middle_blank(first) : NULL;
    int y = (box.top + box.bottom) / 2;

    size = fmaxf(size, LEAST_SIZE);
    if (blank) {
        *blank = 0;
        font_add_text(scene, first, size, point_at(x - LEAST_SIZE + 2, y), ANCHOR_MIDDLE, room)
            ->vertical = true;
    }
    font_add_text(scene, blank ? blank + 1 : first, size, point_at(blank ? x + 4 : x, y),
                  ANCHOR_MIDDLE, room)
        ->vertical = true;
}

void page_draw_values(struct scene *scene, const struct frame *frame, const struct ticks *values,
                      const char *label, int left)
{
    struct box box = frame->box;

    for (const struct tick *tick = values->ticks; tick < values->ticks + values->count; tick++) {
        float y = frame_y_of_place(frame, tick->place);

        scene_add_box(scene, (struct box){box.left, (int)y, box.right, (int)y + 1}, GRID_GREY);
        draw_side_tick(scene, (float)(box.left - left), box.left - 1, y, tick->label, ANCHOR_END);
    }
    draw_side_label(scene, left + MARGIN + LABEL_SIZE, box, label);
}

static int time_tick_x(const struct layout *layout, size_t index)
{
    return layout->left +
           (int)(layout->times.ticks[index].place * (layout->right - layout->left - 1) + 0.5);
}

static void draw_at_times(struct scene *scene, const struct layout *layout, int top, int bottom,
                          uint32_t colour)
{
    for (size_t i = 0; i < layout->times.count; i++) {
        int x = time_tick_x(layout, i);

        scene_add_box(scene, (struct box){x, top, x + 1, bottom}, colour);
    }
}

static void draw_line_panel(struct scene *scene, const struct layout *layout,
                            const struct placed_panel *placed)
{
    struct box box = placed->frame.box;

    strips_shade(scene, layout, box);
    draw_at_times(scene, layout, box.top, box.bottom, GRID_GREY);
    page_draw_values(scene, &placed->frame, &placed->values, placed->panel->label, 0);
    stack_draw(scene, placed->panel, &placed->frame);
    strips_draw_boundaries(scene, layout, placed);
    curves_draw(scene, placed->panel, &placed->frame, placed->panel->stacked);
}

static void draw_colour_scale(struct scene *scene, struct box box)
{
    struct canvas canvas = scene_add_image(scene, box);

    for (int y = 0; y < canvas.height; y++) {
        uint32_t colour = heat_map_colour(canvas.height - 1 - y, canvas.height);

        for (int x = 0; x < canvas.width; x++)
            canvas_set(&canvas, x, y, colour);
    }
    page_draw_border(scene, box);
}

static void draw_heat_panel(struct scene *scene, const struct layout *layout,
                            const struct placed_panel *placed)
{
    const struct panel *panel = placed->panel;
    struct box box = placed->frame.box;
    struct box scale = {box.right + MARGIN, box.top, box.right + MARGIN + SCALE_WIDTH, box.bottom};
    size_t rows = panel_measured(panel), step = 1;

    while (step * (size_t)box_height(box) < rows * (SMALL_SIZE + 3))
        step *= 2;
    for (size_t i = 0; i < rows; i += step) {
        AUTO_FREE char *label = panel_line_label(panel, i);

        draw_side_tick(scene, layout_label_room(layout), box.left - 1,
                       frame_y_of_place(&placed->frame, ((double)i + 0.5) / (double)rows), label,
                       ANCHOR_END);
    }
    draw_side_label(scene, MARGIN + LABEL_SIZE, box,
                    panel->several_entities ? panel->lines[0]->entity->keys : "");
    heat_map_draw(scene, panel, &placed->frame);
    strips_draw_boundaries(scene, layout, placed);

    draw_colour_scale(scene, scale);
    for (const struct tick *tick = placed->values.ticks;
         tick < placed->values.ticks + placed->values.count; tick++)
        draw_side_tick(scene, layout_label_room(layout), scale.right + 1,
                       frame_y_of_place(&placed->frame, tick->place), tick->label, ANCHOR_START);
    draw_side_label(scene, scene->width - MARGIN, box, panel->label);
}

/* On a heat map the dashes alternate with white, to show on any colour. */
static void draw_marker(struct scene *scene, const struct placed_panel *placed, int64_t time)
{
    constexpr int DASH = 8;
    constexpr int PERIOD = 13;
    struct box box = placed->frame.box;
    int x = (int)lroundf(frame_x(&placed->frame, time)) - 1;

    if (placed->panel->heat_map)
        scene_add_box(scene, (struct box){x, box.top, x + 2, box.bottom}, PAPER);
    for (int y = box.top; y < box.bottom; y += PERIOD)
        scene_add_box(scene,
                      (struct box){x, y, x + 2, y + DASH < box.bottom ? y + DASH : box.bottom}, 0);
}

void page_draw_panel(struct scene *scene, const struct layout *layout,
                     const struct placed_panel *placed)
{
    int64_t markers[2];
    struct box box = placed->frame.box;

    (placed->panel->heat_map ? draw_heat_panel : draw_line_panel)(scene, layout, placed);
    for (size_t i = layout_markers(layout, markers); i-- > 0;)
        draw_marker(scene, placed, markers[i]);
    page_draw_legend(scene, &placed->legend, box);
    page_draw_border(scene, box);
    draw_at_times(scene, layout, box.bottom, box.bottom + 1 + TICK, INK);
}

void page_draw_title(struct scene *scene, const char *title)
{
    font_add_text(scene, title, TITLE_SIZE, point_at(scene->width / 2, MARGIN + TITLE_SIZE - 2),
                  ANCHOR_MIDDLE, (float)(scene->width - 2 * MARGIN));
}

/* The middle of the panels, and the room for a text that is centred there. */
static int find_middle(const struct layout *layout, float *room)
{
    int middle = (layout->left + layout->right) / 2, width = layout->sheet.width;

    *room = (float)(2 * (middle < width / 2 ? middle : width - middle) - MARGIN);
    return middle;
}

void page_draw_times(struct scene *scene, const struct layout *layout, int bottom)
{
    for (size_t i = 0; i < layout->times.count; i++)
        font_add_text(scene, layout->times.ticks[i].label, SMALL_SIZE,
                      point_at(time_tick_x(layout, i), bottom + TICK + 4 + SMALL_SIZE),
                      ANCHOR_MIDDLE, (float)layout->sheet.width);
}

static void draw_stack(struct scene *scene, const struct layout *layout,
                       const struct lane_stack *stack)
{
    strips_draw(scene, layout, stack);
    page_draw_legend(scene, &stack->captions.legend, stack->box);
}

void page_draw_head(struct scene *scene, const struct layout *layout)
{
    float room;
    int middle = find_middle(layout, &room);

    draw_stack(scene, layout, &layout->strips);
    if (layout->sheet.title)
        font_add_text(scene, layout->sheet.title, TITLE_SIZE,
                      point_at(middle, MARGIN + TITLE_SIZE - 2), ANCHOR_MIDDLE, room);
}

void page_draw_foot(struct scene *scene, const struct layout *layout)
{
    float room;
    int middle = find_middle(layout, &room);

    draw_stack(scene, layout, &layout->blocks);
    if (!layout->sheet.count || layout->blocks.first < layout->blocks.end) {
        scene_add_box(scene,
                      (struct box){layout->left, layout->bottom, layout->right, layout->bottom + 1},
                      INK);
        draw_at_times(scene, layout, layout->bottom, layout->bottom + 1 + TICK, INK);
        page_draw_times(scene, layout, layout->bottom);
    }
    const char *title = layout->times.title, *unit = strrchr(title, '(');
    AUTO_FREE char *brief =
        unit && font_width(title, LABEL_SIZE) > room ? memory_format("Time %s", unit) : NULL;

    font_add_text(scene, brief ? brief : title, LABEL_SIZE,
                  point_at(middle, layout->bottom + TIMES_HEIGHT + LABEL_SIZE + TICK),
                  ANCHOR_MIDDLE, room);
}

void page_draw(struct scene *scene, const struct layout *layout)
{
    scene->width = layout->sheet.width;
    scene->height = layout->sheet.height;
    page_draw_head(scene, layout);
    for (size_t i = 0; i < layout->sheet.count; i++)
        page_draw_panel(scene, layout, &layout->placed[i]);
    if (layout->sheet.count && layout->blocks.first == layout->blocks.end)
        page_draw_times(scene, layout, layout->bottom);
    page_draw_foot(scene, layout);
}
