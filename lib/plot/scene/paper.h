/* How large a scene is in print. */
#pragma once

struct paper_size {
    double width, height;
};

/* All zeros leaves a scene's pixels as they are. Lengths are in points, 72 to an inch. */
struct paper {
    double unit;            /* the length of one of the scene's pixels */
    struct paper_size size; /* or zeros, for what that makes of the scene's */
    double dpi;             /* of PNG */
};

constexpr double POINTS_IN_INCH = 72;
constexpr double SCREEN_DPI = 96;

static inline struct paper_size paper_points(struct paper paper, int width, int height)
{
    double unit = paper.unit > 0 ? paper.unit : POINTS_IN_INCH / SCREEN_DPI;

    return paper.size.width > 0 ? paper.size : (struct paper_size){unit * width, unit * height};
}

static inline struct paper_size paper_pixels(struct paper paper, int width, int height)
{
    struct paper_size points = paper_points(paper, width, height);
    double scale = (paper.dpi > 0 ? paper.dpi : SCREEN_DPI) / POINTS_IN_INCH;

    return (struct paper_size){scale * points.width, scale * points.height};
}
