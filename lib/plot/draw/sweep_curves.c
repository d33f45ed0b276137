#include "plot/draw/sweep_curves.h"

#include "base/memory.h"
#include "plot/layout/colours.h"
#include "plot/layout/layout.h"
#include "plot/scene/font.h"
#include "plot/scene/stroke.h"

constexpr int IDEAL_GREY = 0x808080;

/* In pixels. */
constexpr float END_ROOM = 24; /* beside the least and the greatest number */

constexpr float CAP = 6; /* half of the bar at a whisker's end */

float sweep_curves_x(const struct sweep *sweep, struct box box, double place)
{
    float room = sweep->axis.of_words ? 0 : END_ROOM;

    return (float)box.left + room + (float)place * ((float)box_width(box) - 2 * room);
}

struct pen {
    struct scene *scene;
    const struct frame *frame;
    uint32_t colour;
};

/* A stroke of no length is a dot. */
static void add_stroke(struct pen pen, struct point from, struct point to, float width,
                       const float *pattern)
{
    struct point ends[] = {from, to};
    struct shape stroke = {SHAPE_STROKE, pen.colour, width, .points = ends,
                           .count = from.x == to.x && from.y == to.y ? 1 : 2};

    stroke_add(pen.scene, &stroke, pattern, frame_top(pen.frame), frame_bottom(pen.frame));
}

static void draw_whisker(struct pen pen, float x, const struct bucket *repeats)
{
    float top = frame_y_of_line(pen.frame, repeats->max),
          bottom = frame_y_of_line(pen.frame, repeats->min);

    add_stroke(pen, (struct point){x, top}, (struct point){x, bottom}, 1.5F, NULL);
    add_stroke(pen, (struct point){x - CAP, top}, (struct point){x + CAP, top}, 1.5F, NULL);
    add_stroke(pen, (struct point){x - CAP, bottom}, (struct point){x + CAP, bottom}, 1.5F, NULL);
}

/* Within a category the curves stand side by side, so that no whisker hides another. */
static struct point locate(const struct sweep *sweep, const struct sweep_point *point,
                           const struct frame *frame)
{
    float curves = (float)sweep->curves.count;
    float room = (float)box_width(frame->box) / (float)sweep->axis.cells.count;
    float step = sweep->axis.of_words ? fminf(3 * CAP, 0.7F * room / curves) : 0;

    return (struct point){sweep_curves_x(sweep, frame->box, point->place) +
                              step * ((float)point->curve - (curves - 1) / 2),
                          frame_y_of_line(frame, bucket_mean(&point->repeats))};
}

void sweep_curves_draw(struct scene *scene, const struct sweep *sweep, size_t panel,
                       const struct frame *frame)
{
    float dot = (int)sweep->axis.cells.count * 12 > box_width(frame->box) ? 4 : 8;
    struct point ideal_end = {0};

    FOR_EACH (point, sweep->points, sweep->count) {
        if (point->panel != panel)
            continue;
        bool is_joined = !sweep->axis.of_words && point > sweep->points &&
                         sweep_points_share_curve(point - 1, point);
        struct point at = locate(sweep, point, frame);
        struct pen pen = {scene, frame,
                          point->is_ideal ? IDEAL_GREY : colour_of_place(point->curve)};

        if (point->is_ideal) {
            if (is_joined)
                add_stroke(pen, locate(sweep, point - 1, frame), at, 1.5F, stroke_pattern(1));
            else if (sweep->axis.of_words || sweep->axis.cells.count == 1)
                add_stroke(pen, (struct point){at.x - 16, at.y}, (struct point){at.x + 17, at.y},
                           1.5F, stroke_pattern(1));
            if (at.x > ideal_end.x && at.y >= frame_top(frame) && at.y <= frame_bottom(frame))
                ideal_end = at;
            continue;
        }
        if (is_joined)
            add_stroke(pen, locate(sweep, point - 1, frame), at, 2,
                       stroke_pattern(sweep->has_dashes ? point->curve : 0));
        if (point->repeats.min < point->repeats.max)
            draw_whisker(pen, at.x, &point->repeats);
        add_stroke(pen, at, at, dot, NULL);
    }
    if (ideal_end.x > 0)
        font_add_text(scene, "ideal", SMALL_SIZE, (struct point){ideal_end.x, ideal_end.y - 7},
                      ANCHOR_MIDDLE, LEGEND_ROOM)
            ->colour = FAINT_INK;
}
