#include "plot/output/readout.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/utf8.h"
#include "plot/draw/heat_map.h"

constexpr int COLUMN_WIDTH = 2; /* pixels */
constexpr int CELL_ROOM = 200;
constexpr int NO_COLOUR = -1;

struct readout {
    struct output *output;
    const struct layout *layout;
    int columns;
    char previous[CELL_ROOM];
};

void readout_write_text(struct output *output, const char *text)
{
    while (*text) {
        uint32_t code = utf8_take(&text);

        if (code > '~' || code == '<' || code == '>' || code == '&')
            output_format(output, "&#%u;", code);
        else
            output_text(output, (struct text){&(char){(char)code}, 1});
    }
}

static void begin_group(struct readout *readout, const char *title, const char *kind,
                        struct box box)
{
    output_format(readout->output, "<div data-kind=\"%s\" data-top=\"%d\" data-bottom=\"%d\"><b>",
                  kind, box.top, box.bottom);
    readout_write_text(readout->output, title);
    output_format(readout->output, "</b>\n");
}

static void end_group(struct readout *readout)
{
    output_format(readout->output, "</div>\n");
}

static void begin_row(struct readout *readout, const char *label, long colour)
{
    output_format(readout->output, colour == NO_COLOUR ? "<p><i>" : "<p data-colour=\"#%06lx\"><i>",
                  colour);
    readout_write_text(readout->output, label);
    output_format(readout->output, "</i><span>");
    *readout->previous = 0;
}

/* A cell that repeats the one before it is left empty. */
static void add_cell(struct readout *readout, const char *text)
{
    text = *text ? text : "-";
    if (strncmp(text, readout->previous, CELL_ROOM - 1) != 0) {
        snprintf(readout->previous, CELL_ROOM, "%s", text);
        readout_write_text(readout->output, readout->previous);
    }
    output_text(readout->output, text_of("\t"));
}

static void end_row(struct readout *readout)
{
    output_format(readout->output, "</span></p>\n");
}

static void write_times(struct readout *readout, const char *label, bool clock)
{
    const struct time_axis *axis = &readout->layout->axis;

    begin_row(readout, label, NO_COLOUR);
    for (int x = 0; x < readout->columns; x++) {
        double since = (double)(axis->to - axis->from) * (x + 0.5) / readout->columns;
        AUTO_FREE char *text = ticks_name_time(axis, axis->from + (int64_t)since, clock);

        add_cell(readout, text);
    }
    end_row(readout);
}

static void write_lane(struct readout *readout, const struct lane *lane)
{
    AUTO_FREE long *columns = lane_columns(lane, readout->columns);

    begin_row(readout, lane->label, NO_COLOUR);
    for (int x = 0; x < readout->columns; x++) {
        size_t index = (size_t)columns[x];
        char text[CELL_ROOM] = "";

        if (columns[x] != NO_MARK)
            snprintf(text, sizeof text, lane->kind == MARK_STEP ? "%.160s #%zu" : "%.160s",
                     lane_name(lane, index), lane->done ? lane->done[index] : 0);
        add_cell(readout, text);
    }
    end_row(readout);
}

/* Writes `digits` significant digits, or all that stand before the point. Returns the end. */
static char *put_number(char *to, double value, int digits)
{
    bool whole = fabs(value) >= pow(10, digits - 1) && fabs(value) < 1e9;

    return to + snprintf(to, CELL_ROOM / 4, whole ? "%.*f" : "%.*g", whole ? 0 : digits, value);
}

/* The panel's frame, with a pixel for each column. */
static struct frame column_frame(const struct readout *readout, const struct placed_panel *placed)
{
    struct frame frame = placed->frame;

    frame.box = (struct box){.right = readout->columns};
    frame.grain = 1;
    return frame;
}

/* Where a column has several samples, its cell has their mean, the least and the greatest. */
static void write_curve(struct readout *readout, const struct placed_panel *placed, size_t index)
{
    struct frame frame = column_frame(readout, placed);
    struct trace trace = trace_copy(&placed->panel->lines[index]->trace);
    double scale = placed->panel->scale;
    int x = 0;

    trace_merge_columns(&trace, frame.from, frame_micros_per_grain(&frame));
    for (size_t i = 0; i < trace.count; i++) {
        const struct bucket *bucket = &trace.buckets[i];
        struct columns cover = frame_cover(&frame, &trace, i);
        char text[CELL_ROOM];
        char *end =
            put_number(text, bucket_mean(bucket) * scale, bucket->min < bucket->max ? 3 : 4);

        if (bucket->min < bucket->max)
            put_number(stpcpy(put_number(stpcpy(end, " "), bucket->min * scale, 3), " "),
                       bucket->max * scale, 3);
        for (; x < cover.end; x++)
            add_cell(readout, x < cover.first ? "" : text);
    }
    add_cell(readout, "");
    trace_free(&trace);
}

static void write_heat_row(struct readout *readout, const struct placed_panel *placed, size_t first,
                           size_t end)
{
    const struct panel *panel = placed->panel;
    struct frame frame = column_frame(readout, placed);
    AUTO_FREE double *highest = heat_map_row(panel->lines + first, end - first, &frame);
    AUTO_FREE char *low = panel_line_label(panel, first), *high = panel_line_label(panel, end - 1);
    const char *keys = panel->several_entities ? panel->lines[first]->entity->keys : "";
    AUTO_FREE char *label = memory_format(
        end - first > 1 ? "%.60s %.60s to %.60s, highest" : "%.60s %.120s", keys, low, high);

    begin_row(readout, label, NO_COLOUR);
    for (int x = 0; x < readout->columns; x++) {
        char text[CELL_ROOM] = "";

        if (!isnan(highest[x]))
            put_number(text, highest[x] * panel->scale, 3);
        add_cell(readout, text);
    }
    end_row(readout);
}

static void write_panel(struct readout *readout, const struct placed_panel *placed)
{
    const struct panel *panel = placed->panel;
    size_t count = panel_measured(panel);
    size_t rows = (size_t)(box_height(placed->frame.box) / (1 + placed->frame.grain / 8));

    rows = count < rows ? count : rows;
    begin_group(readout, panel->label, panel->heat_map ? "map" : "curves", placed->frame.box);
    for (size_t row = rows; panel->heat_map && row-- > 0;)
        write_heat_row(readout, placed, row * count / rows, (row + 1) * count / rows);
    for (size_t i = 0; i < placed->legend.count; i++) {
        const struct legend_entry *entry = &placed->legend.entries[i];

        if (panel->heat_map || entry->swatch == SWATCH_NONE)
            continue;
        begin_row(readout, entry->label, entry->colour);
        write_curve(readout, placed, i);
        end_row(readout);
    }
    end_group(readout);
}

void readout_write(struct output *output, const struct layout *layout)
{
    const struct time_axis *axis = &layout->axis;
    int width = layout->right - layout->left, column = COLUMN_WIDTH * layout->sheet.grain;
    struct readout readout = {output, layout, (width + column - 1) / column, ""};

    output_format(output,
                  "<div hidden class=\"tplot-data\" data-left=\"%d\" data-right=\"%d\" "
                  "data-columns=\"%d\">\n",
                  layout->left, layout->right, readout.columns);
    begin_group(&readout, "", "marks",
                layout->lanes.first_block || !layout->sheet.count ? layout->strips.box
                                                                  : layout->placed->frame.box);
    write_times(&readout, "time", axis->clock);
    if (axis->clock || ticks_is_dated(axis->from))
        write_times(&readout, axis->clock ? "elapsed" : "clock", !axis->clock);
    for (size_t i = 0; i < layout->lanes.first_block; i++)
        write_lane(&readout, &layout->lanes.all[i]);
    end_group(&readout);
    for (size_t i = 0; i < layout->sheet.count; i++)
        write_panel(&readout, &layout->placed[i]);
    if (layout->blocks.first < layout->blocks.end) {
        begin_group(&readout, "Block", "lanes", layout->blocks.box);
        for (size_t i = layout->blocks.first; i < layout->blocks.end; i++)
            write_lane(&readout, &layout->lanes.all[i]);
        end_group(&readout);
    }
    output_format(output, "</div>\n");
}
