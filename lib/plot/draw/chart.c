#include "plot/draw/chart.h"

#include "base/memory.h"
#include "base/message.h"
#include "plot/draw/page.h"

/* In pixels. The page of --pages has proportions that fit both letter and A4. */
constexpr int DEFAULT_WIDTH = 1600;
constexpr int PAGE_WIDTH = 1230;
constexpr int PAGE_HEIGHT = 900;

bool chart_lay_out(struct layout *layout, const struct sheet *sheet)
{
    if (!panels_within_limit(sheet->count))
        return false;
    if (layout_place(layout, sheet))
        return true;
    if (sheet->dataset->request->paper.unit > 0)
        report(
            "the picture is too small for %zu panel(s); give a larger --size, a smaller --font-size, or fewer columns",
            sheet->count);
    else
        report("%dx%d is too small for %zu panel(s)%s; give a larger --size, or fewer columns",
               sheet->width, layout->sheet.height, sheet->count,
               layout->lanes.count ? " and the marks" : "");
    layout_free(layout);
    return false;
}

static bool add_scene(struct picture *picture, const struct sheet *sheet)
{
    struct layout layout;

    if (!chart_lay_out(&layout, sheet))
        return false;
    page_draw(APPEND(picture->scenes, picture->count), &layout);
    layout_free(&layout);
    return true;
}

bool chart_draw(struct picture *picture, struct dataset *dataset)
{
    struct sheet sheet = layout_sheet(dataset, DEFAULT_WIDTH);
    bool fits = add_scene(picture, &sheet);

    panels_free(sheet.panels, sheet.count);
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

/* Adds a page for one panel of a sheet, or for NULL a page of the marks alone. */
static bool add_page(struct picture *picture, struct sheet page, struct panel *panel,
                     const char *subject)
{
    AUTO_FREE char *title = page.title ? memory_format("%s – %s", page.title, subject) : NULL;

    page.title = title ? title : subject;
    page.panels = panel;
    page.count = panel != NULL;
    page.height = page.height ? page.height : PAGE_HEIGHT;
    return add_scene(picture, &page);
}

bool chart_draw_pages(struct picture *picture, struct dataset *dataset)
{
    struct sheet sheet = layout_sheet(dataset, PAGE_WIDTH);
    bool fits = true, blocks = has_blocks(dataset);

    for (size_t i = 0; i < sheet.count && fits; i++)
        fits = add_page(picture, sheet, &sheet.panels[i], sheet.panels[i].label);
    if (fits && (blocks || !sheet.count))
        fits = add_page(picture, sheet, NULL, blocks ? "Blocks" : "Marks");
    panels_free(sheet.panels, sheet.count);
    return fits;
}
