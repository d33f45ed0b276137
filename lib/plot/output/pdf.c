/* The structure and the operators are those of ISO 32000-1 (PDF 1.7). */
#include "plot/output/pdf.h"

#include <zlib.h>

#include "base/memory.h"
#include "base/utf8.h"
#include "plot/output/encoding.h"
#include "plot/scene/font.h"
#include "plot/scene/font_subset.h"

/* The objects that others refer to before they are written. */
enum { CATALOG = 1, PAGES, TYPEFACE, GLYPHS, DESCRIPTOR, FONT_FILE, CHARACTERS, FIRST_FREE };

struct document {
    struct output file;
    size_t *offsets; /* of each object, by its number */
    size_t object_count;
    uint32_t characters[FONT_GLYPHS]; /* that each glyph has been used for, or 0 */
};

/* A page while its shapes are added. */
struct page {
    struct document *document;
    struct output content;
    char *images, *opacities; /* entries of its resources */
    uint32_t colour;
};

/* For the number 0, it takes the next free one. Returns the number. */
static size_t begin_object(struct document *document, size_t number)
{
    if (!number) {
        number = document->object_count;
        (void)APPEND(document->offsets, document->object_count);
    }
    document->offsets[number] = output_held(&document->file).length;
    output_format(&document->file, "%zu 0 obj\n", number);
    return number;
}

static size_t add_stream(struct document *document, size_t number, const char *entries,
                         struct text bytes)
{
    struct text packed = encoding_deflate(bytes);

    number = begin_object(document, number);
    output_format(&document->file, "<<%s/Filter/FlateDecode/Length %zu>>\nstream\n", entries,
                  packed.length);
    output_text(&document->file, packed);
    output_format(&document->file, "\nendstream\nendobj\n");
    free((char *)packed.at);
    return number;
}

static void set_colour(struct page *page, uint32_t colour)
{
    for (int is_fill = 0; is_fill < 2 && colour != page->colour; is_fill++)
        output_format(&page->content, "%.3f %.3f %.3f %s\n", (colour >> 16) / 255.0,
                      (colour >> 8 & 0xff) / 255.0, (colour & 0xff) / 255.0, is_fill ? "rg" : "RG");
    page->colour = colour;
}

static void add_rectangle(struct page *page, struct box box)
{
    output_format(&page->content, "%d %d %d %d re\n", box.left, box.top, box_width(box),
                  box_height(box));
}

static void add_image(struct page *page, const struct shape *image)
{
    int width = box_width(image->box), height = box_height(image->box);
    AUTO_FREE char *entries = memory_format(
        "/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceRGB/BitsPerComponent 8", width, height);
    size_t number = add_stream(page->document, 0, entries,
                               (struct text){image->data, 3 * (size_t)width * (size_t)height});

    memory_append(&page->images, "", "/I%zu %zu 0 R", number, number);
    output_format(&page->content, "q %d 0 0 %d %d %d cm /I%zu Do Q\n", width, -height,
                  image->box.left, image->box.bottom, number);
}

static void add_band(struct page *page, const struct shape *band)
{
    AUTO_FREE char *name = memory_format("/O%.0f ", 1000 * band->size);

    if (!strstr(page->opacities, name))
        memory_append(&page->opacities, "", "%s<</ca %.3f>>", name, band->size);
    output_format(&page->content, "q %sgs\n", name);
    FOR_EACH (box, band->boxes, band->count)
        add_rectangle(page, *box);
    output_format(&page->content, "f Q\n");
}

/* With round caps, a line of no length is a dot. */
static void add_stroke(struct page *page, const struct shape *stroke)
{
    output_format(&page->content, "%.2f w %.2f %.2f m\n", stroke->size, stroke->points->x,
                  stroke->points->y);
    for (size_t i = stroke->count > 1; i < stroke->count; i++)
        output_format(&page->content, "%.2f %.2f l\n", stroke->points[i].x, stroke->points[i].y);
    output_format(&page->content, "S\n");
}

static void add_text(struct page *page, const struct shape *text)
{
    float back = font_width(text->text, text->size) * (float)text->anchor / 2;

    output_format(&page->content, "BT /F %.2f Tf %s %.2f %.2f Tm <", text->size,
                  text->vertical ? "0 -1 -1 0" : "1 0 0 -1",
                  text->at.x - (text->vertical ? 0 : back),
                  text->at.y + (text->vertical ? back : 0));
    for (const char *rest = text->text; *rest;) {
        uint32_t character = utf8_take(&rest);
        unsigned glyph = font_glyph(character);

        page->document->characters[glyph] = glyph ? character : UTF8_REPLACEMENT;
        output_format(&page->content, "%04x", glyph);
    }
    output_format(&page->content, "> Tj ET\n");
}

static void add_shape(struct page *page, const struct shape *shape)
{
    set_colour(page, shape->colour);
    switch (shape->kind) {
    case SHAPE_BOX:
        add_rectangle(page, shape->box);
        output_format(&page->content, "f\n");
        break;
    case SHAPE_IMAGE:
        add_image(page, shape);
        break;
    case SHAPE_BAND:
        add_band(page, shape);
        break;
    case SHAPE_STROKE:
        add_stroke(page, shape);
        break;
    case SHAPE_TEXT:
        add_text(page, shape);
        break;
    }
}

/* Returns the number of its object. */
static size_t add_page(struct document *document, const struct scene *scene, struct paper paper)
{
    struct page page = {document, .images = memory_new(1, 1), .opacities = memory_new(1, 1)};
    struct paper_size size = paper_points(paper, scene->width, scene->height);

    output_open(&page.content, OUTPUT_KEPT);
    output_format(&page.content, "%f 0 0 %f 0 %f cm 1 J 1 j\n", size.width / scene->width,
                  -size.height / scene->height, size.height);
    FOR_EACH (shape, scene->shapes, scene->count)
        add_shape(&page, shape);
    size_t content = add_stream(document, 0, "", output_held(&page.content));
    size_t number = begin_object(document, 0);

    output_format(&document->file,
                  "<</Type/Page/Parent %d 0 R/MediaBox[0 0 %.3f %.3f]/Contents %zu 0 R\n"
                  "/Resources<</Font<</F %d 0 R>>/XObject<<%s>>/ExtGState<<%s>>>>>>\nendobj\n",
                  PAGES, size.width, size.height, content, TYPEFACE, page.images, page.opacities);
    output_close(&page.content);
    free(page.images);
    free(page.opacities);
    return number;
}

/* By this map a viewer finds and copies the text. Its characters are in UTF-16. */
static void add_characters(struct document *document)
{
    struct output map;

    output_open(&map, OUTPUT_KEPT);
    output_format(&map, "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
                        "/CMapName /Characters def /CMapType 2 def\n"
                        "1 begincodespacerange <0000> <ffff> endcodespacerange\n");
    for (unsigned glyph = 0; glyph < FONT_GLYPHS; glyph++) {
        uint32_t character = document->characters[glyph];

        if (character > 0xffff)
            character = 0xd800dc00 | (character - 0x10000) >> 10 << 16 | (character & 0x3ff);
        if (character)
            output_format(&map, "1 beginbfchar <%04x> <%04x> endbfchar\n", glyph, character);
    }
    output_format(&map, "endcmap CMapName currentdict /CMap defineresource pop end end\n");
    add_stream(document, CHARACTERS, "", output_held(&map));
    output_close(&map);
}

static void add_font(struct document *document)
{
    struct output *file = &document->file;
    struct text subset = font_subset(document->characters);
    AUTO_FREE char *length = memory_format("/Length1 %zu", subset.length);
    uLong tag = crc32_z(0, (const Bytef *)document->characters, sizeof document->characters);
    char name[] = "AAAAAA+DejaVuSans";

    /* Different subsets need different names, or a document that includes both may mix them. */
    for (size_t i = 0; name[i] != '+'; i++, tag /= 26)
        name[i] = (char)('A' + tag % 26);
    add_stream(document, FONT_FILE, length, subset);
    free((char *)subset.at);
    add_characters(document);
    begin_object(document, DESCRIPTOR);
    output_format(file,
                  "<</Type/FontDescriptor/FontName/%s/Flags 32/FontBBox[-1021 -463 1793 1232]\n"
                  "/ItalicAngle 0/Ascent 928/Descent -236/CapHeight 729/StemV 80"
                  "/FontFile2 %d 0 R>>\nendobj\n",
                  name, FONT_FILE);
    begin_object(document, GLYPHS);
    output_format(file,
                  "<</Type/Font/Subtype/CIDFontType2/BaseFont/%s/FontDescriptor %d 0 R\n"
                  "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
                  "/CIDToGIDMap/Identity/W[\n",
                  name, DESCRIPTOR);
    for (unsigned glyph = 0; glyph < FONT_GLYPHS; glyph++)
        if (document->characters[glyph])
            output_format(file, "%u[%.0f]\n", glyph, 1000 * font_advance(glyph));
    output_format(file, "]>>\nendobj\n");
    begin_object(document, TYPEFACE);
    output_format(file,
                  "<</Type/Font/Subtype/Type0/BaseFont/%s/Encoding/Identity-H"
                  "/DescendantFonts[%d 0 R]/ToUnicode %d 0 R>>\nendobj\n",
                  name, GLYPHS, CHARACTERS);
}

static void add_cross_references(struct document *document)
{
    struct output *file = &document->file;
    size_t start = output_held(file).length;

    output_format(file, "xref\n0 %zu\n0000000000 65535 f \n", document->object_count);
    for (size_t i = 1; i < document->object_count; i++)
        output_format(file, "%010zu 00000 n \n", document->offsets[i]);
    output_format(file, "trailer\n<</Size %zu/Root %d 0 R>>\nstartxref\n%zu\n%%%%EOF\n",
                  document->object_count, CATALOG, start);
}

void pdf_write(struct output *output, const void *subject)
{
    const struct picture *picture = subject;
    AUTO_FREE struct document *document = memory_new(1, sizeof *document);
    AUTO_FREE char *pages = NULL;

    while (document->object_count < FIRST_FREE)
        (void)APPEND(document->offsets, document->object_count);
    output_open(&document->file, OUTPUT_KEPT);
    output_format(&document->file, "%%PDF-1.4\n%%\xe2\xe3\xcf\xd3\n");
    FOR_EACH (scene, picture->scenes, picture->count)
        memory_append(&pages, " ", "%zu 0 R", add_page(document, scene, picture->paper));
    add_font(document);
    begin_object(document, PAGES);
    output_format(&document->file, "<</Type/Pages/Count %zu/Kids[%s]>>\nendobj\n", picture->count,
                  pages);
    begin_object(document, CATALOG);
    output_format(&document->file, "<</Type/Catalog/Pages %d 0 R>>\nendobj\n", PAGES);
    add_cross_references(document);
    output_text(output, output_held(&document->file));
    output_close(&document->file);
    free(document->offsets);
}
