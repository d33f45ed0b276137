#include "plot/draw/sweep_curves.h"

#include "base/memory.h"
#include "plot/layout/colours.h"
#include "plot/layout/layout.h"
#include "plot/scene/font.h"

constexpr int IDEAL_GREY = 0x808080;

/* In pixels. */
constexpr float END_ROOM = 24; /* beside the least and the greatest number */
constexpr float DASH = 7;
constexpr float DASH_PERIOD = 13;
constexpr float CAP = 6; /* half of the bar at a whisker's end */

float sweep_curves_x(const struct sweep *sweep, struct box box, double place)
{
    float room = sweep->axis.of_words ? 0 : END_ROOM;

    return (float)box.left + room + (float)place * ((float)box_width(box) - 2 * room);
}

/* A stroke of no length is a dot. */
static void add_stroke(struct scene *scene, struct point from, struct point to, float width,
                       uint32_t colour)
{
    struct shape *stroke = scene_add(scene, SHAPE_STROKE, colour);

    stroke->size = width;
    stroke->count = from.x == to.x && from.y == to.y ? 1 : 2;
    stroke->points = memory_new(2, sizeof *stroke->points);
    stroke->points[0] = from;
    stroke->points[1] = to;
}

static struct point between(struct point from, struct point to, float share)
{
    return (struct point){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

/* `*done` is the length of the line before this piece, so that the dashes run on across points. */
static void draw_dashes(struct scene *scene, struct point from, struct point to, float *done)
{
    float length = hypotf(to.x - from.x, to.y - from.y);

    for (int i = (int)(*done / DASH_PERIOD); (float)i * DASH_PERIOD < *done + length; i++) {
        float start = (float)i * DASH_PERIOD - *done;

        if (start + DASH > 0 && length > 0)
            add_stroke(scene, between(from, to, fmaxf(start / length, 0)),
                       between(from, to, fminf((start + DASH) / length, 1)), 1.5F, IDEAL_GREY);
    }
    *done += length;
}

static void draw_whisker(struct scene *scene, float x, float top, float bottom, uint32_t colour)
{
    add_stroke(scene, (struct point){x, top}, (struct point){x, bottom}, 1.5F, colour);
    add_stroke(scene, (struct point){x - CAP, top}, (struct point){x + CAP, top}, 1.5F, colour);
    add_stroke(scene, (struct point){x - CAP, bottom}, (struct point){x + CAP, bottom}, 1.5F,
               colour);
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
                          frame_y(frame, bucket_mean(&point->repeats))};
}

void sweep_curves_draw(struct scene *scene, const struct sweep *sweep, size_t panel,
                       const struct frame *frame)
{
    float dashed = 0, dot = (int)sweep->axis.cells.count * 12 > box_width(frame->box) ? 4 : 8;
    struct point ideal_end = {0};

    FOR_EACH (point, sweep->points, sweep->count) {
        if (point->panel != panel)
            continue;
        bool is_joined = !sweep->axis.of_words && point > sweep->points &&
                         sweep_points_share_curve(point - 1, point);
        struct point at = locate(sweep, point, frame);
        uint32_t colour = colour_of_place(point->curve);

        if (point->is_ideal) {
            dashed = is_joined ? dashed : 0;
            if (is_joined)
                draw_dashes(scene, locate(sweep, point - 1, frame), at, &dashed);
            else if (sweep->axis.of_words || sweep->axis.cells.count == 1)
                draw_dashes(scene, (struct point){at.x - 16, at.y}, (struct point){at.x + 17, at.y},
                            &dashed);
            ideal_end = at.x > ideal_end.x ? at : ideal_end;
            continue;
        }
        if (is_joined)
            add_stroke(scene, locate(sweep, point - 1, frame), at, 2, colour);
        if (point->repeats.min < point->repeats.max)
            draw_whisker(scene, at.x, frame_y(frame, point->repeats.max),
                         frame_y(frame, point->repeats.min), colour);
        add_stroke(scene, at, at, dot, colour);
    }
    if (ideal_end.x > 0)
        font_add_text(scene, "ideal", SMALL_SIZE, (struct point){ideal_end.x, ideal_end.y - 7},
                      ANCHOR_MIDDLE, LEGEND_ROOM)
            ->colour = FAINT_INK;
}
