#include "plot/scene/scene.h"

#include <math.h>

#include "base/memory.h"

struct shape *scene_add(struct scene *scene, enum shape_kind kind, uint32_t colour)
{
    struct shape *shape = APPEND(scene->shapes, scene->count);

    shape->kind = kind;
    shape->colour = colour;
    return shape;
}

void scene_add_box(struct scene *scene, struct box box, uint32_t colour)
{
    scene_add(scene, SHAPE_BOX, colour)->box = box;
}

struct canvas scene_add_image(struct scene *scene, struct box box)
{
    struct shape *image = scene_add(scene, SHAPE_IMAGE, 0);

    image->box = box;
    image->pixels = memory_new((size_t)box_width(box) * (size_t)box_height(box), 3);
    return (struct canvas){box_width(box), box_height(box), image->pixels};
}

void scene_free(struct scene *scene)
{
    for (size_t i = 0; i < scene->count; i++)
        free(scene->shapes[i].data);
    free(scene->shapes);
}

uint32_t colour_mix(uint32_t colour, uint32_t under, float opacity)
{
    uint32_t mixed = 0;

    for (int shift = 0; shift < 24; shift += 8)
        mixed |= (uint32_t)lroundf((float)(colour >> shift & 0xff) * opacity +
                                   (float)(under >> shift & 0xff) * (1 - opacity))
                 << shift;
    return mixed;
}
