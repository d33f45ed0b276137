#include "plot/draw/strips.h"

#include "plot/layout/colours.h"
#include "plot/layout/spans.h"
#include "plot/scene/font.h"

/* Many narrow phases would only make stripes behind the curves. */
constexpr int LEAST_SHADED = 6; /* pixels */
constexpr int FEW_PHASES = 40;

static void paint_lanes(struct scene *scene, const struct layout *layout,
                        const struct lane_stack *stack)
{
    struct canvas all = scene_add_image(scene, stack->box);

    memset(all.pixels, 0xff, 3 * (size_t)all.width * (size_t)all.height);
    for (size_t i = stack->first; i < stack->end; i++) {
        const struct lane *lane = &layout->lanes.all[i];
        struct box box = lane->frame.box;

        spans_paint(lane,
                    &(struct canvas){all.width, box_height(box),
                                     canvas_at(&all, 0, box.top - stack->box.top)},
                    lane->frame.grain);
    }
}

static int baseline(struct box box)
{
    return (box.top + box.bottom + 1) / 2 + 4;
}

void strips_draw(struct scene *scene, const struct layout *layout, const struct lane_stack *stack)
{
    int free_from = 0;

    if (stack->first == stack->end)
        return;
    paint_lanes(scene, layout, stack);
    for (size_t i = stack->first; i < stack->end; i++) {
        const struct lane *lane = &layout->lanes.all[i];
        struct box box = lane->frame.box;

        if (!lane->has_label || baseline(box) < free_from)
            continue;
        font_add_text(scene, lane->label, SMALL_SIZE,
                      point_at(box.left - 2 * TICK, baseline(box) + 1), ANCHOR_END,
                      (float)(box.left - 3 * TICK))
            ->colour = layout->sheet.dataset->run_count > 1 ? colour_of_run(lane->run) : INK;
        if (box_height(box) < SMALL_SIZE)
            scene_add_box(scene,
                          (struct box){box.left - TICK, (box.top + box.bottom) / 2, box.left,
                                       (box.top + box.bottom) / 2 + 1},
                          INK);
        free_from = baseline(box) + SMALL_SIZE + 2;
    }
    for (size_t i = 0; i < stack->captions.count; i++) {
        const struct caption *caption = &stack->captions.all[i];
        struct box box = layout->lanes.all[caption->lane].frame.box;

        font_add_text(scene, caption->text, CAPTION_SIZE,
                      point_at(box.left + caption->x, baseline(box)), caption->anchor,
                      (float)box_width(box));
    }
}

/* Finds where a phase lies in a box. False unless it is wide enough to show. */
static bool find_span(const struct lane *lane, size_t index, struct box within, struct box *span)
{
    *span = within;
    span->left += (int)lane_place(lane, lane->marks[index]->start, box_width(within));
    span->right = within.left + (int)lane_place(lane, lane->marks[index]->end, box_width(within));
    return box_width(*span) >= (lane->count <= FEW_PHASES ? 1 : LEAST_SHADED * lane->frame.grain);
}

void strips_shade(struct scene *scene, const struct layout *layout, struct box box)
{
    const struct lanes *lanes = &layout->lanes;

    for (size_t number = 0; layout->sheet.dataset->run_count == 1 && number < lanes->first_block;
         number++) {
        const struct lane *lane = &lanes->all[number];
        struct box span;
        int done = 0;

        for (size_t i = 0; lane->kind == MARK_PHASE && i < lane->count; i++) {
            if (!find_span(lane, i, box, &span) || span.right <= done)
                continue;
            scene_add_box(
                scene, span,
                colour_mix(colour_of_tint(lane->tints[lane->marks[i]->name]), PAPER, 0.3F));
            done = span.right;
        }
    }
}

static void draw_lane_boundaries(struct scene *scene, const struct lane *lane, struct box box,
                                 uint32_t colour)
{
    struct box span;
    size_t wide = 0;
    int done = box.left;

    for (size_t i = 0; i < lane->count; i++)
        wide += find_span(lane, i, box, &span);
    for (size_t i = 0; wide <= FEW_PHASES && i < lane->count; i++) {
        if (!find_span(lane, i, box, &span))
            continue;
        for (int x = span.left; x <= span.right; x += box_width(span)) {
            if (x > done + 1 && x < box.right)
                scene_add_box(scene, (struct box){x, box.top, x + 1, box.bottom}, colour);
            done = x;
        }
    }
}

void strips_draw_boundaries(struct scene *scene, const struct layout *layout,
                            const struct placed_panel *placed)
{
    const struct panel *panel = placed->panel;

    for (size_t i = 0; i < layout->lanes.first_block; i++) {
        const struct lane *lane = &layout->lanes.all[i];
        bool run_is_shown = panel->several_runs || lane->run == panel->lines[0]->run;

        if (lane->kind != MARK_PHASE || !run_is_shown)
            continue;
        if (panel->heat_map)
            draw_lane_boundaries(scene, lane, placed->frame.box, PAPER);
        else if (layout->sheet.dataset->run_count > 1)
            draw_lane_boundaries(scene, lane, placed->frame.box,
                                 colour_mix(colour_of_run(lane->run), PAPER, 0.4F));
    }
}
