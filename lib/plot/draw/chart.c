#include "plot/draw/chart.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/message.h"
#include "plot/draw/page.h"

/* In pixels. A page has the shape that fits both letter and A4. */
enum { DEFAULT_WIDTH = 1600, PAGE_WIDTH = 1230, PAGE_HEIGHT = 900 };

bool chart_lay_out(struct layout *layout, const struct sheet *sheet)
{
    if (!panels_within_limit(sheet->count))
        return false;
    if (layout_place(layout, sheet))
        return true;
    report("%dx%d is too small for %zu panel(s)%s; give a larger --size, or fewer columns",
           sheet->width, layout->sheet.height, sheet->count,
           layout->lanes.count ? " and the marks" : "");
    layout_free(layout);
    return false;
}

static bool draw_sheet(struct scene *scene, const struct sheet *sheet)
{
    struct layout layout;

    if (!chart_lay_out(&layout, sheet))
        return false;
    page_draw(scene, &layout);
    layout_free(&layout);
    return true;
}

bool chart_draw(struct scene *scene, struct dataset *dataset)
{
    const struct request *request = dataset->request;
    size_t count;
    struct panel *panels = panels_arrange(dataset, &count);
    bool fits = draw_sheet(scene, &(struct sheet){dataset, panels, count, request->title,
                                                  request->width ? request->width : DEFAULT_WIDTH,
                                                  request->height, 1});

    panels_free(panels, count);
    return fits;
}

static bool has_blocks(const struct dataset *dataset)
{
    struct lanes lanes;

    lanes_arrange(&lanes, dataset, dataset->from, dataset->to, (struct lane_room){0});
    bool found = lanes.count > lanes.first_block;

    lanes_free(&lanes);
    return found;
}

/* With no panel it is a page of marks. */
static bool draw_page(struct scene *scene, const struct dataset *dataset, const struct panel *panel,
                      const char *subject)
{
    const struct request *request = dataset->request;
    char *title = request->title ? memory_format("%s – %s", request->title, subject) : NULL;
    bool fits =
        draw_sheet(scene, &(struct sheet){dataset, panel, panel != NULL, title ? title : subject,
                                          request->width ? request->width : PAGE_WIDTH,
                                          request->height ? request->height : PAGE_HEIGHT, 1});

    free(title);
    return fits;
}

bool chart_draw_pages(struct scene **pages, size_t *count, struct dataset *dataset)
{
    size_t panel_count;
    struct panel *panels = panels_arrange(dataset, &panel_count);
    bool fits = true, blocks = has_blocks(dataset);

    for (size_t i = 0; i < panel_count && fits; i++)
        fits = draw_page(APPEND(*pages, *count), dataset, &panels[i], panels[i].label);
    if (fits && (blocks || !panel_count))
        fits = draw_page(APPEND(*pages, *count), dataset, NULL, blocks ? "Blocks" : "Marks");
    panels_free(panels, panel_count);
    return fits;
}
