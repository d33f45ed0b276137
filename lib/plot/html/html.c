#include "plot/html/html.h"

#include "base/fragment.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "plot/draw/chart.h"
#include "plot/draw/page.h"
#include "plot/html/samples.h"
#include "plot/output/svg.h"

static const char style[] = {
#embed "plots.css" suffix(, 0)
};

static const char save_script[] = {
#embed "save.js" suffix(, 0)
};

static const unsigned char dygraphs_script[] = {
#embed DYGRAPHS suffix(, 0)
};

static const char samples_script[] = {
#embed "samples.js" suffix(, 0)
};

static const char figure_script[] = {
#embed "figure.js" suffix(, 0)
};

static const char explore_script[] = {
#embed "explore.js" suffix(, 0)
};

constexpr int DEFAULT_WIDTH = 1100;
constexpr size_t MOST_SVG_BYTES = 400000;
constexpr int COARSEST = 64;

/* In ASCII, so that the page's encoding does not matter. */
static void write_text(struct output *output, const char *text)
{
    while (*text) {
        uint32_t code = utf8_take(&text);

        if (code > '~' || code == '<' || code == '>' || code == '&')
            output_format(output, "&#%u;", code);
        else
            output_text(output, (struct text){&(char){(char)code}, 1});
    }
}

/* Writes the part of a scene from `top` to `bottom`. */
static void write_figure(struct output *output, const struct scene *scene, const char *kind,
                         int top, int bottom)
{
    output_format(
        output, "<figure class=\"tplot-%s\"><svg viewBox=\"0 %d %d %d\" style=\"--width: %dpx\">\n",
        kind, top, scene->width, bottom - top, scene->width);
    svg_write_shapes(output, scene, write_text);
    output_format(output, "</svg></figure>\n");
}

static void write_head(struct output *output, const struct layout *layout)
{
    struct scene scene = {.width = layout->sheet.width};

    page_draw_head(&scene, layout);
    write_figure(output, &scene, "head", 0, layout->strips.box.bottom + 1);
    scene_free(&scene);
}

static void write_panel(struct output *output, const struct layout *layout,
                        const struct placed_panel *placed)
{
    struct scene scene = {.width = layout->sheet.width};
    struct box box = placed->frame.box;

    page_draw_panel(&scene, layout, placed);
    page_draw_times(&scene, layout, box.bottom);
    write_figure(output, &scene, "panel", box.top - layout_legend_height(placed),
                 box.bottom + TIMES_HEIGHT);
    scene_free(&scene);
}

static void write_foot(struct output *output, const struct layout *layout)
{
    struct scene scene = {.width = layout->sheet.width};
    int top = !layout->sheet.count ? layout->strips.box.bottom
              : layout->blocks.first < layout->blocks.end
                  ? layout->placed[layout->sheet.count - 1].frame.box.bottom
                  : layout->bottom + TIMES_HEIGHT;

    page_draw_foot(&scene, layout);
    write_figure(output, &scene, "foot", top, layout->sheet.height);
    scene_free(&scene);
}

static void write_key(struct output *output, const struct layout *layout)
{
    int64_t markers[2];
    bool has_bands = false;

    FOR_EACH (panel, layout->sheet.panels, layout->sheet.count)
        for (size_t i = panel->stacked; i < panel->count && !panel->heat_map; i++)
            has_bands |= (int)panel->lines[i]->trace.whole.count > layout->sheet.width / 8;
    output_format(
        output, "<p class=\"tplot-key\">%s%s</p>\n",
        has_bands
            ? "Where samples are dense, a line is their mean, and a pale band runs from the least to the greatest. "
            : "",
        layout_markers(layout, markers)
            ? "Upright dashed lines are the start and the end of the run."
            : "");
}

/* Noisy data makes long paths, so figures that are too large are drawn again in wider columns. */
static bool write_figures(struct output *output, struct sheet sheet)
{
    size_t start = output_held(output).length;
    struct layout layout;

    do {
        output->at = output->buffer + start;
        if (!chart_lay_out(&layout, &sheet))
            return false;
        write_key(output, &layout);
        write_head(output, &layout);
        FOR_EACH (placed, layout.placed, sheet.count)
            write_panel(output, &layout, placed);
        write_foot(output, &layout);
        layout_free(&layout);
        sheet.grain *= 2;
    } while (output_held(output).length - start > MOST_SVG_BYTES && sheet.grain <= COARSEST);
    return true;
}

/* A browser's tools would look for the map that the library's last line names. */
static void write_library(struct output *output)
{
    struct text script = text_of((const char *)dygraphs_script);
    const char *map = strstr(script.at, "//# sourceMappingURL");

    output_text(output, text_of("<script>\n"));
    output_text(output, map ? text_between(script.at, map) : script);
    output_text(output, text_of("\n</script>\n"));
}

static void write_assets(struct output *output, bool can_zoom)
{
    output_format(output, "</div>\n%s<style>\n%s</style>\n", FRAGMENT_ASSETS, style);
    if (can_zoom) {
        write_library(output);
        output_format(output, "<script>{\n%s%s%s}</script>\n", samples_script, figure_script,
                      explore_script);
    }
    output_format(output, "<script>{\n%s}</script>\n", save_script);
}

/* The samples come first, as drawing merges their buckets. */
bool html_draw(struct picture *picture, struct dataset *dataset)
{
    struct sheet sheet = layout_sheet(dataset, DEFAULT_WIDTH);
    struct layout layout;
    struct output output;

    output_open(&output, OUTPUT_KEPT);
    output_format(&output, "<div class=\"tplot\">\n");
    if (chart_lay_out(&layout, &sheet)) {
        samples_write(&output, &layout);
        layout_free(&layout);
        if (write_figures(&output, sheet)) {
            write_assets(&output, true);
            picture->text = text_copy(output_held(&output));
        }
    }
    output_close(&output);
    panels_free(sheet.panels, sheet.count);
    return picture->text;
}

void html_write(struct output *output, const void *subject)
{
    const struct picture *picture = subject;

    output_format(output, "<div class=\"tplot tplot-grid\">\n");
    FOR_EACH (scene, picture->scenes, picture->count)
        write_figure(output, scene, "panel", 0, scene->height);
    if (picture->caption) {
        output_format(output, "<p class=\"tplot-key\">");
        write_text(output, picture->caption);
        output_format(output, "</p>\n");
    }
    write_assets(output, false);
}
