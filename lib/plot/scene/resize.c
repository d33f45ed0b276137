#include "plot/scene/resize.h"

#include <math.h>

#include "base/memory.h"

static struct point stretch_point(struct point point, struct point scale)
{
    return (struct point){point.x * scale.x, point.y * scale.y};
}

static int stretch(int length, float scale)
{
    return (int)lroundf((float)length * scale);
}

/* A thin box keeps one thickness wherever it lies, and never vanishes. */
static int stretch_end(int start, int end, float scale)
{
    return end - start == 1 ? stretch(start, scale) + stretch(1, fmaxf(scale, 1))
                            : stretch(end, scale);
}

static struct box stretch_box(struct box box, struct point scale)
{
    return (struct box){stretch(box.left, scale.x), stretch(box.top, scale.y),
                        stretch_end(box.left, box.right, scale.x),
                        stretch_end(box.top, box.bottom, scale.y)};
}

/* Each new pixel is the nearest old one, so that no colour is made that stands for no value. */
static void stretch_image(struct shape *image, struct box box)
{
    struct canvas from = {box_width(image->box), box_height(image->box), image->pixels};
    struct canvas to = {box_width(box), box_height(box),
                        memory_new((size_t)box_width(box) * (size_t)box_height(box) + 1, 3)};

    for (int y = 0; y < to.height; y++)
        for (int x = 0; x < to.width; x++)
            canvas_set(&to, x, y,
                       canvas_get(&from, x * from.width / to.width, y * from.height / to.height));
    free(image->pixels);
    image->pixels = to.pixels;
}

void scene_resize(struct scene *scene, int width, int height)
{
    struct point scale = {(float)width / (float)scene->width, (float)height / (float)scene->height};

    FOR_EACH (shape, scene->shapes, scene->count) {
        if (shape->kind == SHAPE_IMAGE)
            stretch_image(shape, stretch_box(shape->box, scale));
        for (size_t i = 0; i < shape->count; i++) {
            if (shape->kind == SHAPE_BAND)
                shape->boxes[i] = stretch_box(shape->boxes[i], scale);
            else
                shape->points[i] = stretch_point(shape->points[i], scale);
        }
        shape->size *= shape->kind == SHAPE_BAND ? 1 : scale.x;
        shape->box = stretch_box(shape->box, scale);
        shape->at = stretch_point(shape->at, scale);
    }
    scene->width = width;
    scene->height = height;
}
