#include "plot/layout/screen.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/memory.h"
#include "plot/layout/spans.h"
#include "plot/scene/text_grid.h"

constexpr int AXIS_ROWS = 3;
constexpr int LEAST_ROWS = 2;  /* of a panel */
constexpr int DECENT_ROWS = 5; /* of a panel, if the picture may grow */
constexpr int LEAST_COLUMNS = 20;
constexpr int LARGEST = 1000;

static const struct text_sizes text_sizes = {text_grid_measure, SCREEN_SWATCH + 1, 2,
                                             SCREEN_LONGEST_LABEL, 1};

static int clamp(long least, long value, long most)
{
    return (int)(value < least ? least : value > most ? most : value);
}

static int choose_size(const char *variable, int terminal, int otherwise, bool follows)
{
    const char *text = getenv(variable);
    long given = text && !(follows && terminal) ? strtol(text, NULL, 10) : 0;

    return clamp(1, given > 0 ? given : terminal ? terminal : otherwise, LARGEST);
}

/* The last line is left for the prompt. COLUMNS and LINES do not change on SIGWINCH, so --follow
 * goes by TIOCGWINSZ, and never draws beyond the terminal. */
void screen_size(const struct request *request, int *width, int *height)
{
    struct winsize size = {0};
    bool follows = request->follow && request->on_terminal;

    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
        ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    *width = choose_size("COLUMNS", size.ws_col, 80, follows);
    *height = choose_size("LINES", size.ws_row, 24, follows) - 1;
    if (request->width) {
        *width = follows && *width < request->width ? *width : request->width;
        *height = follows && *height < request->height ? *height : request->height;
    }
    *height = clamp(1, *height, LARGEST);
}

/* The last column stays blank, as terminals differ in whether they wrap after it. */
static void place_sides(struct layout *layout, int rows)
{
    int widest = 0;

    for (size_t i = 0; i < layout->sheet.count; i++) {
        struct placed_panel *placed = &layout->placed[i];

        layout_values(placed, rows > 10 ? 5 : 4);
        widest = clamp(widest, layout_widest_label(placed, placed->panel->heat_map, &text_sizes),
                       LARGEST);
    }
    for (size_t i = 0; i < layout->lanes.count; i++)
        widest = clamp(widest, text_grid_measure(layout->lanes.all[i].label), LARGEST);
    layout->right = clamp(LEAST_COLUMNS, layout->sheet.width, LARGEST) - 1;
    layout->left = clamp(0, widest, layout->right / 4) + 2;
}

/* Returns the stack's rows. */
static int fill_stack(struct layout *layout, struct lane_stack *stack, size_t first, size_t end,
                      int legend_rows)
{
    *stack = (struct lane_stack){.first = first, .end = end};
    for (size_t i = first; i < end; i++) {
        struct lane *lane = &layout->lanes.all[i];

        lane->frame.box = (struct box){layout->left, 0, layout->right, 1};
        if (lane->kind == MARK_STEP)
            spans_group_steps(lane, 1.5, 8);
    }
    captions_find(&stack->captions, &layout->lanes, first, end, &layout->axis, &text_sizes, 1);
    legend_arrange(&stack->captions.legend, &text_sizes, layout->right, legend_rows);
    return (int)(end - first) + stack->captions.legend.rows;
}

static int move_stack(struct layout *layout, struct lane_stack *stack, int top)
{
    top += stack->captions.legend.rows;
    stack->box =
        (struct box){layout->left, top, layout->right, top + (int)(stack->end - stack->first)};
    for (size_t i = stack->first; i < stack->end; i++, top++)
        layout->lanes.all[i].frame.box = (struct box){layout->left, top, layout->right, top + 1};
    return top;
}

static int fill_legend(const struct layout *layout, struct placed_panel *placed)
{
    const struct panel *panel = placed->panel;
    char *label = memory_format("%s", panel->label);

    if (panel->heat_map && panel->several_entities)
        memory_append(&label, " by ", "%s", panel->lines[0]->entity->keys);
    legend_add(&placed->legend, label, SWATCH_NONE, 0);
    legend_add_panel(&placed->legend, panel);
    legend_arrange(&placed->legend, &text_sizes, layout->right,
                   panel->heat_map ? 1 : clamp(1, layout->sheet.height / 6, 6));
    return placed->legend.rows;
}

/* Returns the rows that are left for the panels' curves. */
static int fit_panels(struct layout *layout, int room, bool may_grow)
{
    struct sheet *sheet = &layout->sheet;

    for (size_t i = 0; i < sheet->count; i++)
        room -= fill_legend(layout, &layout->placed[i]);
    if (may_grow)
        return clamp(DECENT_ROWS * (long)sheet->count, room, LARGEST);
    while (sheet->count > 1 && room < LEAST_ROWS * (int)sheet->count) {
        room += layout->placed[--sheet->count].legend.rows;
        legend_free(&layout->placed[sheet->count].legend);
    }
    return clamp((long)sheet->count, room, LARGEST);
}

void screen_place(struct layout *layout, const struct sheet *sheet, bool may_grow)
{
    int top = (sheet->title != NULL) + (sheet->dataset->request->remark != NULL);
    int room = sheet->height - top - AXIS_ROWS;
    int legend_rows = may_grow ? 6 : clamp(1, sheet->height / 8, 6);
    size_t lanes = (size_t)clamp(1, sheet->count ? room / 3 : room - 6, LARGEST);

    layout_open(layout, sheet, (struct lane_room){lanes, lanes});
    place_sides(layout, clamp(may_grow ? DECENT_ROWS : 1, room / ((int)sheet->count + 1), LARGEST));
    room -= fill_stack(layout, &layout->strips, 0, layout->lanes.first_block, legend_rows);
    room -= fill_stack(layout, &layout->blocks, layout->lanes.first_block, layout->lanes.count,
                       legend_rows);
    room = fit_panels(layout, room, may_grow);
    top = move_stack(layout, &layout->strips, top);
    for (size_t i = 0; i < layout->sheet.count; i++) {
        int rows = room / (int)(layout->sheet.count - i);

        top += layout->placed[i].legend.rows;
        layout->placed[i].frame.box = (struct box){layout->left, top, layout->right, top + rows};
        top += rows;
        room -= rows;
    }
    layout->bottom = move_stack(layout, &layout->blocks, top);
    if (may_grow || layout->bottom + AXIS_ROWS < sheet->height)
        layout->sheet.height = layout->bottom + AXIS_ROWS;
    ticks_for_times(&layout->times, &layout->axis,
                    clamp(2, (layout->right - layout->left) / (layout->axis.clock ? 11 : 8), 20));
}
