#include "plot/layout/layout.h"

#include <sys/param.h>

#include "base/memory.h"
#include "base/stamp.h"
#include "plot/layout/colours.h"
#include "plot/layout/panel_labels.h"
#include "plot/layout/spans.h"
#include "plot/layout/values.h"
#include "plot/scene/font.h"

/* In pixels. */
constexpr int PANEL_HEIGHT = 230; /* by which the default height grows when there are many */
constexpr int LEAST_PANEL = 24;
constexpr int ROW_LABEL_ROOM = 220;
constexpr int TIME_TICK_SPACE = 90;
constexpr int AXIS_HEIGHT = 2 * MARGIN + TICK + SMALL_SIZE + LABEL_SIZE;
constexpr int PHASE_LANE = 24;
constexpr int STEP_LANE = 19;
constexpr int BLOCK_LANE = 21;
constexpr int TALL_LANE = 48; /* where there is nothing but lanes */
constexpr int THIN_LANE = 3;
constexpr int CAPTIONED_LANE = 16;

static int measure_label(const char *text)
{
    return (int)fminf(font_width(text, SMALL_SIZE), 1e6F) + 1;
}

const struct text_sizes layout_text_sizes = {measure_label, LEGEND_SWATCH + TICK, 22, LEGEND_ROOM,
                                             4};

/* An end that the user did not choose gets a margin, to keep dots and markers off the border. */
static struct time_axis choose_times(const struct dataset *dataset)
{
    const struct request *request = dataset->request;
    int64_t span = dataset->to - dataset->from, margin = span ? span / 100 + 1 : MICROS;

    return (struct time_axis){dataset->from - (request->from.kind && span ? 0 : margin),
                              dataset->to + (request->to.kind && span ? 0 : margin),
                              dataset->origin, request->clock};
}

struct sheet layout_sheet(struct dataset *dataset, int default_width)
{
    const struct request *request = dataset->request;
    struct sheet sheet = {.dataset = dataset,
                          .title = request->title,
                          .width = request->width ? request->width : default_width,
                          .height = request->height,
                          .grain = 1};

    sheet.panels = panels_arrange(dataset, &sheet.count);
    colours_assign(sheet.panels, sheet.count);
    return sheet;
}

void layout_open(struct layout *layout, const struct sheet *sheet, struct lane_room room)
{
    struct time_axis axis = choose_times(sheet->dataset);

    *layout = (struct layout){
        .sheet = *sheet, .axis = axis, .placed = memory_new(sheet->count, sizeof *layout->placed)};
    for (size_t i = 0; i < sheet->count; i++) {
        layout->placed[i].panel = &sheet->panels[i];
        layout->placed[i].frame =
            (struct frame){.from = axis.from, .to = axis.to, .grain = sheet->grain};
    }
    lanes_arrange(&layout->lanes, sheet->dataset, axis.from, axis.to, room);
}

size_t layout_markers(const struct layout *layout, int64_t times[2])
{
    const struct request *request = layout->sheet.dataset->request;
    const struct time_axis *axis = &layout->axis;
    size_t count = 0;

    for (int is_end = 0; is_end < 2; is_end++) {
        times[count] = is_end ? instant_resolve(request->end, axis->origin) : axis->origin;
        count += (is_end ? request->end : request->start).kind && times[count] >= axis->from &&
                 times[count] <= axis->to;
    }
    return count;
}

void layout_values(struct placed_panel *placed, int wanted)
{
    values_choose(&placed->frame, &placed->values, placed->panel->axis, wanted);
    placed->frame.low /= placed->panel->scale;
    placed->frame.high /= placed->panel->scale;
}

float layout_label_room(const struct layout *layout)
{
    return fminf(ROW_LABEL_ROOM, (float)layout->sheet.width / 6);
}

int layout_widest_label(const struct placed_panel *placed, bool of_rows,
                        const struct text_sizes *sizes)
{
    int widest = 0;

    for (size_t i = 0; i < (of_rows ? panel_measured(placed->panel) : placed->values.count); i++) {
        AUTO_FREE char *row = of_rows ? panel_line_label(placed->panel, i) : NULL;
        int width = sizes->measure(row ? row : placed->values.ticks[i].label);

        widest = MAX(widest, width);
    }
    return widest;
}

static void place_sides(struct layout *layout, int panel_height)
{
    float left = 0, right = 0;

    for (size_t i = 0; i < layout->sheet.count; i++) {
        struct placed_panel *placed = &layout->placed[i];

        layout_values(placed, panel_height < 120 ? 2 : panel_height < 500 ? 5 : 10);
        bool heat_map = placed->panel->heat_map;
        /* measure_label rounds up, but the margins are rounded down. */
        float widest = (float)layout_widest_label(placed, heat_map, &layout_text_sizes) - 1;

        left = fmaxf(left, heat_map ? fminf(widest, layout_label_room(layout)) : widest);
        if (heat_map)
            right = fmaxf(right, (float)layout_widest_label(placed, false, &layout_text_sizes) - 1);
    }
    /* A lane has no vertical axis label, so its own label may use that room too. */
    for (size_t i = 0; i < layout->lanes.count; i++)
        left = fmaxf(left, fminf(font_width(layout->lanes.all[i].label, SMALL_SIZE) + 1,
                                 1.5F * layout_label_room(layout)) -
                               LABEL_SIZE - MARGIN);
    layout->left = MARGIN + LABEL_SIZE + MARGIN + (int)left + 2 * TICK;
    layout->right = layout->sheet.width - (right > 0 ? 3 * MARGIN + SCALE_WIDTH + 2 * TICK +
                                                           (int)right + LABEL_SIZE - TICK
                                                     : 2 * MARGIN + TICK);
}

static int legend_height(const struct legend *legend)
{
    return 2 * TICK + (legend->rows ? legend->rows * LEGEND_ROW + 2 : 0);
}

int layout_legend_height(const struct placed_panel *placed)
{
    return legend_height(&placed->legend) + (placed->legend.rows ? 0 : LEGEND_ROW / 2);
}

static int stack_height(const struct lane_stack *stack)
{
    return stack->first == stack->end
               ? 0
               : legend_height(&stack->captions.legend) + box_height(stack->box);
}

/* Stacks the lanes downwards from y = 0, and finds their captions and legend. */
static void fill_stack(struct layout *layout, struct lane_stack *stack, int block_lane,
                       int legend_rows)
{
    int top = 0,
        tall = layout->sheet.count || layout->lanes.first_block < layout->lanes.count ? 1 : 2;

    for (size_t i = stack->first; i < stack->end; i++) {
        struct lane *lane = &layout->lanes.all[i];
        int height = lane->kind == MARK_BLOCK  ? block_lane
                     : lane->kind == MARK_STEP ? STEP_LANE * tall
                                               : PHASE_LANE * tall;
        int gap = height < 6 ? 0 : lane->has_label && height >= CAPTIONED_LANE ? 3 : 1;

        lane->frame.box = (struct box){layout->left, top + gap, layout->right, top + height};
        lane->frame.grain = layout->sheet.grain;
        if (lane->kind == MARK_STEP)
            spans_group_steps(lane, 4, 60);
        top += height;
    }
    stack->box = (struct box){layout->left, 0, layout->right, top};
    captions_find(&stack->captions, &layout->lanes, stack->first, stack->end, &layout->axis,
                  &layout_text_sizes, CAPTIONED_LANE - 3);
    legend_arrange(&stack->captions.legend, &layout_text_sizes, box_width(stack->box), legend_rows);
}

/* Moves a stack so that its legend starts at `top`, and returns its bottom. */
static int move_stack(struct layout *layout, struct lane_stack *stack, int top)
{
    int bottom = top + stack_height(stack), shift = bottom - stack->box.bottom;

    for (size_t i = stack->first; i < stack->end; i++) {
        layout->lanes.all[i].frame.box.top += shift;
        layout->lanes.all[i].frame.box.bottom += shift;
    }
    stack->box.top += shift;
    stack->box.bottom += shift;
    return bottom;
}

/* The height that panels get if the user gives none. */
static int usual_height(const struct sheet *sheet)
{
    int needed = (int)sheet->count * PANEL_HEIGHT;
    int plain = sheet->width * 9 / 16;

    return needed > plain + PANEL_HEIGHT / 2 ? needed : plain;
}

static void fill_blocks(struct layout *layout, int room, int legend_rows)
{
    size_t count = layout->lanes.count - layout->lanes.first_block;
    int height = MIN(layout->sheet.count ? BLOCK_LANE : TALL_LANE, room / (count ? (int)count : 1));

    captions_free(&layout->blocks.captions);
    layout->blocks =
        (struct lane_stack){.first = layout->lanes.first_block, .end = layout->lanes.count};
    fill_stack(layout, &layout->blocks, height > 1 ? height : 1, legend_rows);
}

/* With no panels, the blocks get all the room that the strips and legends leave. */
static void place_lanes(struct layout *layout, int lane_room, int room, int legend_rows)
{
    layout->strips.end = layout->lanes.first_block;
    fill_stack(layout, &layout->strips, 0, legend_rows);
    fill_blocks(layout, lane_room, legend_rows);
    if (layout->sheet.count)
        return;
    room -= stack_height(&layout->strips);
    fill_blocks(layout, room - legend_height(&layout->blocks.captions.legend), legend_rows);
    if (stack_height(&layout->blocks) > room)
        fill_blocks(layout, room - legend_height(&(struct legend){.rows = legend_rows}),
                    legend_rows);
}

static bool place_panels(struct layout *layout, int top, int room)
{
    size_t count = layout->sheet.count;

    for (size_t i = 0; i < count; i++) {
        legend_add_panel(&layout->placed[i].legend, layout->placed[i].panel);
        legend_arrange(&layout->placed[i].legend, &layout_text_sizes, layout->right - layout->left,
                       99);
        room -= layout_legend_height(&layout->placed[i]);
    }
    for (struct placed_panel *placed = layout->placed; placed < layout->placed + count; placed++) {
        top += layout_legend_height(placed);
        placed->frame.box = (struct box){layout->left, top, layout->right, top + room / (int)count};
        placed->frame.inset = placed->panel->heat_map ? 0.5F : 5.5F;
        top += room / (int)count;
    }
    layout->bottom = move_stack(layout, &layout->blocks, top);
    return room >= (int)count * LEAST_PANEL;
}

/* On a narrow picture, elapsed times may stand closer. */
static int count_time_ticks(const struct layout *layout)
{
    int width = layout->right - layout->left;
    int fewest = layout->axis.clock ? 2 : MIN(2 * width / TIME_TICK_SPACE, 5);

    return MAX(fewest, MIN(width / TIME_TICK_SPACE, 30));
}

bool layout_place(struct layout *layout, const struct sheet *sheet)
{
    int top = sheet->title ? MARGIN + TITLE_SIZE + TICK : TICK;
    int height = sheet->height ? sheet->height : usual_height(sheet);
    int room = height - top - AXIS_HEIGHT, legend_rows = (int)fmax(1, MIN(height / 150, 6));
    int lane_room = sheet->count ? MIN(height / 4, 300) : room * 3 / 4;

    layout_open(layout, sheet,
                (struct lane_room){(size_t)lane_room / THIN_LANE, (size_t)lane_room / BLOCK_LANE});
    /* The lanes' height depends on the left and right margins, so here it is a guess. */
    int for_lanes =
        sheet->height ? MIN(2 * BLOCK_LANE * (int)layout->lanes.count, room * 2 / 3) : 0;

    place_sides(layout, (room - for_lanes) / (sheet->count ? (int)sheet->count : 1) - LEGEND_ROW);
    if (layout->right - layout->left < 4 * LEAST_PANEL)
        return false;
    place_lanes(layout, lane_room, room, legend_rows);
    int marks = stack_height(&layout->strips) + stack_height(&layout->blocks);

    if (!sheet->height)
        layout->sheet.height = height = (sheet->count ? height : top + AXIS_HEIGHT) + marks;
    ticks_for_times(&layout->times, &layout->axis, count_time_ticks(layout));
    return place_panels(layout, move_stack(layout, &layout->strips, top),
                        height - top - AXIS_HEIGHT - marks);
}

void layout_free(struct layout *layout)
{
    for (size_t i = 0; i < layout->sheet.count; i++)
        legend_free(&layout->placed[i].legend);
    free(layout->placed);
    captions_free(&layout->strips.captions);
    captions_free(&layout->blocks.captions);
    lanes_free(&layout->lanes);
}
