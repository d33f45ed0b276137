#include "plot/output/terminal.h"

#include "base/memory.h"
#include "plot/draw/cells.h"
#include "plot/layout/colours.h"
#include "plot/layout/panel_labels.h"
#include "plot/layout/screen.h"

#define BOLD_STYLE ((struct style){TERMINAL_COLOUR, TERMINAL_COLOUR, WEIGHT_BOLD})

/* Returns the column after the legend's last entry. */
static int draw_legend(const struct text_grid *grid, const struct legend *legend, int bottom,
                       const struct panel *panel)
{
    int x = 0;

    for (size_t i = 0; i < legend->count; i++) {
        const struct legend_entry *entry = &legend->entries[i];
        int y = bottom - legend->rows + entry->row, room;

        x = entry->x;
        for (int cell = 0; entry->swatch && cell < SCREEN_SWATCH; cell++)
            cells_draw_swatch(grid, x++, y, panel, entry->colour);
        x += entry->swatch != SWATCH_NONE;
        room = grid->width - 1 - x;
        x = text_grid_write(grid, x, y, entry->label, ANCHOR_START,
                            room < SCREEN_LONGEST_LABEL ? room : SCREEN_LONGEST_LABEL,
                            panel && !i     ? BOLD_STYLE
                            : entry->swatch ? PLAIN_STYLE
                                            : FAINT_STYLE);
    }
    return x;
}

static void draw_side_label(const struct text_grid *grid, struct box box, int y, const char *label,
                            struct style style)
{
    text_grid_write(grid, box.left - 2, y, label, ANCHOR_END, box.left - 2, style);
    text_grid_put(grid, box.left - 1, y, "┤+", FAINT_STYLE);
}

static void draw_column(const struct text_grid *grid, struct box box, int x, const char *choices,
                        struct style style)
{
    for (int y = box.top; y < box.bottom; y++)
        text_grid_put(grid, x, y, choices, style);
}

/* Without colour a span is a row of symbols, so its name needs blanks around it. */
static void draw_caption(const struct text_grid *grid, const struct lanes *lanes,
                         const struct caption *caption)
{
    const struct lane *lane = &lanes->all[caption->lane];
    int blank = !grid->depth && lane->kind != MARK_STEP &&
                text_grid_measure(caption->text) + 4 <= caption->room;
    AUTO_FREE char *text = memory_format("%*s%s%*s", blank, "", caption->text, blank, "");

    text_grid_write(grid, lane->frame.box.left + caption->x, lane->frame.box.top, text,
                    caption->anchor, grid->width, COLOUR_STYLE(INK));
}

static void draw_stack(const struct text_grid *grid, const struct layout *layout,
                       const struct lane_stack *stack)
{
    draw_legend(grid, &stack->captions.legend, stack->box.top, NULL);
    draw_column(grid, stack->box, layout->left - 1, "│|", FAINT_STYLE);
    for (size_t i = stack->first; i < stack->end; i++) {
        const struct lane *lane = &layout->lanes.all[i];
        struct style style = PLAIN_STYLE;

        if (layout->lanes.run_count > 1)
            style.colour = cells_colour(colour_of_run(lane->run));
        if (lane->has_label)
            draw_side_label(grid, stack->box, lane->frame.box.top, lane->label, style);
        cells_draw_lane(grid, lane);
    }
    for (size_t i = 0; i < stack->captions.count; i++)
        draw_caption(grid, &layout->lanes, &stack->captions.all[i]);
}

/* The terminal's background may be dark or light, so phases get boundaries instead of shading. */
static void draw_boundaries(const struct text_grid *grid, const struct layout *layout,
                            struct box box)
{
    const struct lane *lane = layout->lanes.all;

    if (layout->lanes.run_count > 1 || !layout->lanes.count || lane->kind != MARK_PHASE ||
        (int)lane->count > box_width(box) / 6)
        return;
    for (size_t i = 1; i < lane->count; i++)
        draw_column(grid, box,
                    box.left + (int)lane_place(lane, lane->marks[i]->start, box_width(box)), "┊ ",
                    FAINT_STYLE);
}

static void draw_markers(const struct text_grid *grid, const struct layout *layout,
                         const struct frame *frame)
{
    int64_t times[2];

    for (size_t i = layout_markers(layout, times); i-- > 0;)
        draw_column(grid, frame->box, (int)frame_x(frame, times[i]), "╎!", PLAIN_STYLE);
}

static void draw_curves(const struct text_grid *grid, const struct layout *layout,
                        const struct placed_panel *placed)
{
    struct box box = placed->frame.box;
    struct frame dots = cells_frame(placed);
    size_t spaces = placed->values.count - 1, stride = 1;

    /* Labels are evenly spread, with a row between them, and both ends have one. */
    while (stride < spaces &&
           (spaces % stride || stride * (size_t)(box_height(box) - 1) < 2 * spaces))
        stride++;
    for (size_t i = 0; i < placed->values.count; i += stride) {
        const struct tick *tick = &placed->values.ticks[i];

        draw_side_label(grid, box, box.top + (int)frame_y_of_place(&dots, tick->place) / DOTS_DOWN,
                        tick->label, PLAIN_STYLE);
    }
    draw_boundaries(grid, layout, box);
    draw_markers(grid, layout, &placed->frame);
    cells_draw_curves(grid, placed);
}

static void draw_heat_map(const struct text_grid *grid, const struct layout *layout,
                          const struct placed_panel *placed, int legend_end)
{
    const struct ticks *values = &placed->values;
    struct box box = placed->frame.box;
    size_t count = panel_measured(placed->panel), rows = (size_t)box_height(box);
    int x = text_grid_write(grid, legend_end + 2, box.top - 1, values->ticks->label, ANCHOR_START,
                            grid->width, PLAIN_STYLE);

    cells_draw_scale(grid, x + 1, box.top - 1, SCREEN_SCALE);
    text_grid_write(grid, x + SCREEN_SCALE + 2, box.top - 1, values->ticks[values->count - 1].label,
                    ANCHOR_START, grid->width, PLAIN_STYLE);
    for (size_t row = 0; row < rows; row++) {
        size_t first = (row * count + rows - 1) / rows;

        if (first >= ((row + 1) * count + rows - 1) / rows)
            continue;
        AUTO_FREE char *label = panel_line_label(placed->panel, first);

        draw_side_label(grid, box, box.bottom - 1 - (int)row, label, PLAIN_STYLE);
    }
    cells_draw_heat_map(grid, placed);
    draw_markers(grid, layout, &placed->frame);
}

static void draw_axis(const struct text_grid *grid, const struct layout *layout, size_t unseen)
{
    int y = layout->bottom, width = layout->right - layout->left, free_from = 0;
    AUTO_FREE char *title =
        unseen ? memory_format("%zu more panel(s) need more lines; %s", unseen, layout->times.title)
               : NULL;

    text_grid_put(grid, layout->left - 1, y, "└+", FAINT_STYLE);
    for (int x = layout->left; x < layout->right; x++)
        text_grid_put(grid, x, y, "─-", FAINT_STYLE);
    for (size_t i = 0; i < layout->times.count; i++) {
        const struct tick *tick = &layout->times.ticks[i];
        int x = layout->left + (int)fmin(tick->place * width, width - 1);
        int length = text_grid_measure(tick->label), start = x - (length - 1) / 2;

        text_grid_put(grid, x, y, "┬+", FAINT_STYLE);
        start = start + length <= layout->right ? start : layout->right - length;
        if (start >= free_from)
            free_from = 1 + text_grid_write(grid, start, y + 1, tick->label, ANCHOR_START, length,
                                            PLAIN_STYLE);
    }
    text_grid_write(grid, layout->right / 2, y + 2, title ? title : layout->times.title,
                    ANCHOR_MIDDLE, layout->right, PLAIN_STYLE);
}

static char *draw_layout(const struct layout *layout, size_t unseen)
{
    struct text_grid grid;

    text_grid_open(&grid, layout->sheet.width, layout->sheet.height,
                   layout->sheet.dataset->request->on_terminal);
    if (layout->sheet.title)
        text_grid_write(&grid, layout->right / 2, 0, layout->sheet.title, ANCHOR_MIDDLE,
                        layout->right, BOLD_STYLE);
    if (layout->sheet.dataset->request->remark)
        text_grid_write(&grid, layout->right / 2, 1, layout->sheet.dataset->request->remark,
                        ANCHOR_MIDDLE, layout->right, PLAIN_STYLE);
    draw_stack(&grid, layout, &layout->strips);
    for (size_t i = 0; i < layout->sheet.count; i++) {
        const struct placed_panel *placed = &layout->placed[i];
        int legend_end = draw_legend(&grid, &placed->legend, placed->frame.box.top, placed->panel);

        draw_column(&grid, placed->frame.box, layout->left - 1, "│|", FAINT_STYLE);
        if (placed->panel->heat_map)
            draw_heat_map(&grid, layout, placed, legend_end);
        else
            draw_curves(&grid, layout, placed);
    }
    draw_stack(&grid, layout, &layout->blocks);
    draw_axis(&grid, layout, unseen);
    return text_grid_close(&grid);
}

bool terminal_draw(struct picture *picture, struct dataset *dataset)
{
    const struct request *request = dataset->request;
    struct sheet sheet = layout_sheet(dataset, 0);
    struct layout layout;

    if (panels_within_limit(sheet.count)) {
        screen_size(request, &sheet.width, &sheet.height);
        screen_place(&layout, &sheet, !request->height && !request->follow);
        picture->text = draw_layout(&layout, sheet.count - layout.sheet.count);
        layout_free(&layout);
    }
    panels_free(sheet.panels, sheet.count);
    return picture->text;
}
