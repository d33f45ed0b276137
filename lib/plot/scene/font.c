#include "plot/scene/font.h"

#include FT_ADVANCES_H
#include FT_MODULE_H
#include <math.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/utf8.h"

static const FT_Byte file[] = {
#embed FONT
};

static thread_local FT_Face loaded;

static void *resize(FT_Memory memory, long old_size, long size, void *block)
{
    (void)memory, (void)old_size;
    return memory_resize(block, (size_t)size, 1);
}

static void *allocate(FT_Memory memory, long size)
{
    return resize(memory, 0, size, NULL);
}

static void release(FT_Memory memory, void *block)
{
    (void)memory;
    free(block);
}

static FT_Face face(void)
{
    static struct FT_MemoryRec_ memory = {.alloc = allocate, .free = release, .realloc = resize};
    FT_Library library = NULL;

    if (loaded)
        return loaded;
    if (FT_New_Library(&memory, &library) == 0)
        FT_Add_Default_Modules(library);
    if (FT_New_Memory_Face(library, file, sizeof file, 0, &loaded))
        report_fatal("cannot load the font " FONT);
    return loaded;
}

void font_forget(void)
{
    loaded = NULL;
}

struct text font_file(void)
{
    return (struct text){(const char *)file, sizeof file};
}

unsigned font_glyph(uint32_t character)
{
    return FT_Get_Char_Index(face(), character);
}

bool font_part(unsigned glyph, unsigned index, unsigned *part)
{
    FT_Int number = 0, x, y;
    FT_UInt flags;
    bool found =
        !FT_Load_Glyph(face(), glyph, FT_LOAD_NO_RECURSE) && index < face()->glyph->num_subglyphs;

    if (found)
        FT_Get_SubGlyph_Info(face()->glyph, index, &number, &flags, &x, &y, &(FT_Matrix){0});
    *part = (unsigned)number;
    return found;
}

/* A glyph that the font lacks is most often East Asian, which an SVG viewer
 * draws square. */
float font_advance(unsigned glyph)
{
    FT_Fixed advance = 0;

    FT_Get_Advance(face(), glyph, FT_LOAD_NO_SCALE, &advance);
    return glyph ? (float)advance / (float)face()->units_per_EM : 1;
}

static float take_width(const char **text, float size)
{
    return size * font_advance(font_glyph(utf8_take(text)));
}

float font_width(const char *text, float size)
{
    float width = 0;

    while (*text)
        width += take_width(&text, size);
    return width;
}

/* Returns a new string: the text as valid UTF-8, no wider than `room`. */
static char *shorten(const char *text, float size, float room)
{
    AUTO_FREE char *clean = utf8_clean(text);
    char *fitted = memory_new(strlen(clean) + sizeof "…", 1), *to = fitted;
    float width = font_width(clean, size), half = (room - size) / 2, done = 0;
    bool shortened = false;

    for (const char *rest = clean; *rest;) {
        const char *start = rest;
        float before = done;

        done += take_width(&rest, size);
        if (width > room + 0.5F && done > half && width - before > half) {
            to = stpcpy(to, shortened ? "" : "…");
            shortened = true;
        } else {
            to = mempcpy(to, start, (size_t)(rest - start));
        }
    }
    return fitted;
}

struct shape *font_add_text(struct scene *scene, const char *text, float size, struct point at,
                            enum anchor anchor, float room)
{
    struct shape *shape = scene_add(scene, SHAPE_TEXT, INK);

    shape->text = shorten(text, size, room);
    shape->size = size;
    shape->at = at;
    shape->anchor = anchor;
    return shape;
}

void font_draw(const struct shape *text, glyph_drawer *draw, void *context)
{
    FT_Matrix turn = {.xy = -0x10000, .yx = 0x10000};
    float along = -font_width(text->text, text->size) * (float)text->anchor / 2;

    FT_Set_Char_Size(face(), 0, lroundf(text->size * 64), 72, 72);
    for (const char *rest = text->text; *rest;) {
        FT_UInt glyph = font_glyph(utf8_take(&rest));
        float x = text->vertical ? roundf(text->at.x) : text->at.x + along;
        float y = text->vertical ? text->at.y - along : roundf(text->at.y);
        FT_Vector within = {lroundf((x - floorf(x)) * 64), -lroundf((y - floorf(y)) * 64)};

        FT_Set_Transform(face(), text->vertical ? &turn : NULL, &within);
        if (FT_Load_Glyph(face(), glyph, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) == 0)
            draw(face()->glyph, (int)floorf(x), (int)floorf(y), context);
        along += text->size * font_advance(glyph);
    }
}
