#include "plot/scene/stroke.h"

#include <math.h>

#include "base/memory.h"

/* Round caps lengthen each dash by the line's width. */
static const float patterns[][7] = {
    {INFINITY, 1}, {7, 6},        {0.5F, 4.5F},        {10, 5, 0.5F, 5},
    {18, 6},       {3, 5, 3, 11}, {0.5F, 4, 0.5F, 10}, {10, 5, 0.5F, 4, 0.5F, 5},
};

struct dasher {
    struct scene *scene;
    const struct shape *stroke;
    const float *pattern;
    size_t index;        /* in the pattern; a gap if it is odd */
    float left;          /* of that dash or gap */
    struct shape *piece; /* that is being drawn, or NULL */
};

const float *stroke_pattern(size_t number)
{
    return patterns[number % COUNT(patterns)];
}

static struct point between(struct point from, struct point to, float share)
{
    return share >= 1
               ? to
               : (struct point){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

static void add_point(struct dasher *dasher, struct point point)
{
    if (!dasher->piece) {
        dasher->piece = scene_add(dasher->scene, SHAPE_STROKE, dasher->stroke->colour);
        dasher->piece->size = dasher->stroke->size;
    }
    *APPEND(dasher->piece->points, dasher->piece->count) = point;
}

static void add_segment(struct dasher *dasher, struct point from, struct point to)
{
    float length = hypotf(to.x - from.x, to.y - from.y);

    for (float rest = length; rest > 0;) {
        float step = fminf(dasher->left, rest);
        bool is_dash = dasher->index % 2 == 0;

        if (is_dash && !dasher->piece)
            add_point(dasher, between(from, to, 1 - rest / length));
        rest -= step;
        if (is_dash)
            add_point(dasher, between(from, to, 1 - rest / length));
        dasher->left -= step;
        if (dasher->left > 0)
            continue;
        dasher->index = dasher->pattern[dasher->index + 1] > 0 ? dasher->index + 1 : 0;
        dasher->left = dasher->pattern[dasher->index];
        dasher->piece = NULL;
    }
}

/* The point of a segment that is nearest to its end `near`, and within the range. */
static struct point cut(struct point near, struct point far, float top, float bottom)
{
    float y = fminf(fmaxf(near.y, top), bottom);

    return y == near.y ? near : between(near, far, (y - near.y) / (far.y - near.y));
}

void stroke_add(struct scene *scene, const struct shape *stroke, const float *pattern, float top,
                float bottom)
{
    pattern = pattern ? pattern : stroke_pattern(0);
    struct dasher dasher = {scene, stroke, pattern, .left = *pattern};

    if (stroke->count == 1 && stroke->points->y >= top && stroke->points->y <= bottom)
        add_point(&dasher, *stroke->points);
    for (size_t i = 1; i < stroke->count; i++) {
        struct point from = stroke->points[i - 1], to = stroke->points[i];

        if (from.y < top || from.y > bottom)
            dasher.piece = NULL;
        if (fmaxf(from.y, to.y) >= top && fminf(from.y, to.y) <= bottom)
            add_segment(&dasher, cut(from, to, top, bottom), cut(to, from, top, bottom));
    }
}
