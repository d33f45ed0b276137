/* Where the parts of one page lie. From the top: the title, strips of phases and steps, panels,
 * lanes of blocks, and the time axis. */
#pragma once

#include "plot/layout/captions.h"
#include "plot/layout/legend.h"

/* In pixels. */
constexpr int MARGIN = 14;
constexpr int TITLE_SIZE = 20;
constexpr int LABEL_SIZE = 15;
constexpr int SMALL_SIZE = 14;
constexpr int CAPTION_SIZE = 13;
constexpr int TICK = 5;
constexpr int LEGEND_ROW = 22;
constexpr int LEGEND_SWATCH = 24;
constexpr int LEGEND_ROOM = 420;
constexpr int SCALE_WIDTH = 16;

extern const struct text_sizes layout_text_sizes;

/* What is to be on a page. */
struct sheet {
    const struct dataset *dataset;
    struct panel *panels;
    size_t count;
    const char *title; /* or NULL */
    int width, height; /* a height of 0 means as high as the parts need */
    int grain;         /* as in struct frame */
};

struct placed_panel {
    const struct panel *panel;
    struct frame frame;
    struct ticks values;
    struct legend legend;
};

/* Some of the lanes, one below the other, under their legend. */
struct lane_stack {
    size_t first, end;
    struct captions captions;
    struct box box; /* of the lanes */
};

struct layout {
    struct sheet sheet; /* with its height settled */
    struct time_axis axis;
    struct ticks times;
    int left, right, bottom; /* of all panels and lanes */
    struct placed_panel *placed;
    struct lanes lanes;
    struct lane_stack strips, blocks;
};

/* Makes the sheet that a dataset's request asks for. Free its panels with panels_free. */
struct sheet layout_sheet(struct dataset *dataset, int default_width);

/* False if the parts do not fit. The layout is to be freed either way. */
bool layout_place(struct layout *layout, const struct sheet *sheet);

void layout_free(struct layout *layout);

/* The room above a panel. */
int layout_legend_height(const struct placed_panel *placed);

/* The room for the label of a row or a lane. */
float layout_label_room(const struct layout *layout);

/* The width of the widest label of a heat map's rows, or else of a panel's value ticks. */
int layout_widest_label(const struct placed_panel *placed, bool of_rows,
                        const struct text_sizes *sizes);

/* Starts a layout in pixels or in cells: sets its time axis and lanes, but places nothing. */
void layout_open(struct layout *layout, const struct sheet *sheet, struct lane_room room);

/* Gives the times of the markers of start and end that lie on the axis, and returns how many. */
size_t layout_markers(const struct layout *layout, int64_t times[2]);

/* Chooses about `wanted` ticks for a panel's values, and widens the frame's range to them. */
void layout_values(struct placed_panel *placed, int wanted);
