#include "plot/output/html.h"

#include "plot/draw/chart.h"
#include "plot/draw/page.h"
#include "plot/output/readout.h"
#include "plot/output/svg.h"

static const char cursor_script[] = {
#embed "cursor.js" suffix(, 0)
};

static const char cursor_style[] = {
#embed "cursor.css" suffix(, 0)
};

constexpr int DEFAULT_WIDTH = 1280;
constexpr int MOST_BYTES = 1100000;
constexpr int COARSEST = 256;
constexpr int NO_FILE = -1;

static void write_fragment(struct output *output, const struct layout *layout)
{
    struct scene scene = {0};

    page_draw(&scene, layout);
    output_format(output,
                  "<div class=\"tplot\" tabindex=\"0\" role=\"group\" "
                  "aria-label=\"Plot; the arrow keys move a cursor\">\n<style>\n%s</style>\n"
                  "<svg viewBox=\"0 0 %d %d\">\n",
                  cursor_style, scene.width, scene.height);
    svg_write_shapes(output, &scene, readout_write_text);
    output_format(output, "</svg>\n");
    readout_write(output, layout);
    output_format(output, "<script>\n%s</script>\n</div>\n", cursor_script);
    scene_free(&scene);
}

/* Returns the fragment as a new string, or NULL if it is too large: with NO_FILE for a descriptor,
 * the output fails once its buffer is full. */
static char *fragment_within(const struct layout *layout, size_t most)
{
    struct output temporary;

    output_open(&temporary, NO_FILE);
    output_reserve(&temporary, most);
    write_fragment(&temporary, layout);
    char *text = temporary.error ? NULL : text_copy(output_held(&temporary));

    output_close(&temporary);
    return text;
}

/* Noisy data makes long paths, so a fragment that is too large is drawn again in wider columns. */
bool html_draw(struct picture *picture, struct dataset *dataset)
{
    struct sheet sheet = layout_sheet(dataset, DEFAULT_WIDTH);
    struct layout layout;

    for (size_t most = MOST_BYTES; !picture->text && chart_lay_out(&layout, &sheet);) {
        picture->text = fragment_within(&layout, most);
        layout_free(&layout);
        if (sheet.grain < COARSEST)
            sheet.grain *= 2;
        else
            most *= 2;
    }
    panels_free(sheet.panels, sheet.count);
    return picture->text;
}

void html_write(struct output *output, const void *picture)
{
    const struct scene *scene = ((const struct picture *)picture)->scenes;

    output_format(output,
                  "<svg viewBox=\"0 0 %d %d\" "
                  "style=\"display: block; width: 100%%; height: auto; background: #fff\">\n",
                  scene->width, scene->height);
    svg_write_shapes(output, scene, readout_write_text);
    output_format(output, "</svg>\n");
}
