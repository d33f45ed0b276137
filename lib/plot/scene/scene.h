/* A picture as a list of shapes, back to front, that each output format can draw. Coordinates are
 * pixels from the top left corner, and colours are 0xRRGGBB. */
#pragma once

#include "plot/scene/canvas.h"
#include "plot/scene/paper.h"

struct point {
    float x, y;
};

struct box {
    int left, top, right, bottom; /* right and bottom lie outside */
};

enum shape_kind {
    SHAPE_BOX,
    SHAPE_IMAGE,  /* `pixels` fills the box, 3 bytes for each; nothing may lie under it */
    SHAPE_BAND,   /* `boxes` side by side, left to right, in a translucent colour */
    SHAPE_STROKE, /* a line through `points`, left to right; one point alone is a dot */
    SHAPE_TEXT,
};

enum anchor { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END };

struct shape {
    enum shape_kind kind;
    uint32_t colour;
    float size; /* a stroke's width, a text's em, or a band's opacity */
    struct box box;
    size_t count;
    union {
        void *data;
        unsigned char *pixels;
        struct box *boxes;
        struct point *points;
        char *text; /* valid UTF-8 with no control characters */
    };
    struct point at; /* on a text's baseline */
    enum anchor anchor;
    bool vertical; /* the text reads upwards */
};

struct scene {
    int width, height;
    struct shape *shapes;
    size_t count;
};

/* What has been drawn and is yet to be written: scenes, or the file's text. All zeros is empty. */
struct picture {
    struct scene *scenes;
    size_t count;
    char *text;
    char *caption; /* of scenes on a page of HTML, or NULL */
    struct paper paper;
    bool is_paged; /* it is a document with a page for each panel */
};

constexpr int INK = 0x1a1a1a;
constexpr int FAINT_INK = 0x606060;
constexpr int GRID_GREY = 0xe4e4e4;
constexpr int PAPER = 0xffffff;

/* Adds a shape, whose data the scene then owns. The pointer is valid until the next is added. */
struct shape *scene_add(struct scene *scene, enum shape_kind kind, uint32_t colour);

void scene_add_box(struct scene *scene, struct box box, uint32_t colour);

/* Adds an image, and returns its pixels to fill in. */
struct canvas scene_add_image(struct scene *scene, struct box box);

void scene_free(struct scene *scene);

/* The colour that `opacity` of one colour makes on another. */
uint32_t colour_mix(uint32_t colour, uint32_t under, float opacity);

static inline struct point point_at(int x, int y)
{
    return (struct point){(float)x, (float)y};
}

static inline int box_width(struct box box)
{
    return box.right - box.left;
}

static inline int box_height(struct box box)
{
    return box.bottom - box.top;
}
