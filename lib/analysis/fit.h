/* A straight line through points, by least squares. */
#pragma once

#include <math.h>

/* All zeros has no points. The sums count from the first point, which keeps their digits. */
struct fit {
    double count, first_x, first_y;
    double x, y, xx, xy, yy;
};

/* Adds a point that counts `weight` times. */
static inline void fit_add_weighted(struct fit *fit, double x, double y, double weight)
{
    if (fit->count == 0) {
        fit->first_x = x;
        fit->first_y = y;
    }
    x -= fit->first_x;
    y -= fit->first_y;
    fit->count += weight;
    fit->x += weight * x;
    fit->y += weight * y;
    fit->xx += weight * x * x;
    fit->xy += weight * x * y;
    fit->yy += weight * y * y;
}

static inline void fit_add(struct fit *fit, double x, double y)
{
    fit_add_weighted(fit, x, y, 1);
}

/* Adds the points of another fit, whose sums are moved to this one's first point. */
static inline void fit_merge(struct fit *fit, const struct fit *more)
{
    if (fit->count == 0) {
        *fit = *more;
        return;
    }
    double dx = more->first_x - fit->first_x, dy = more->first_y - fit->first_y;

    fit->count += more->count;
    fit->x += more->x + more->count * dx;
    fit->y += more->y + more->count * dy;
    fit->xx += more->xx + (2 * more->x + more->count * dx) * dx;
    fit->xy += more->xy + more->x * dy + (more->y + more->count * dy) * dx;
    fit->yy += more->yy + (2 * more->y + more->count * dy) * dy;
}

static inline double fit_mean(const struct fit *fit)
{
    return fit->first_y + fit->y / fit->count;
}

/* NaN unless two points differ in x. */
static inline double fit_slope(const struct fit *fit)
{
    return (fit->count * fit->xy - fit->x * fit->y) / (fit->count * fit->xx - fit->x * fit->x);
}

/* The share of y's variance that the line explains: R². */
static inline double fit_quality(const struct fit *fit)
{
    return fit_slope(fit) * (fit->count * fit->xy - fit->x * fit->y) /
           (fit->count * fit->yy - fit->y * fit->y);
}

/* The standard deviation of y. */
static inline double fit_deviation(const struct fit *fit)
{
    return fit->count < 2
               ? NAN
               : sqrt(fmax(fit->yy - fit->y * fit->y / fit->count, 0) / (fit->count - 1));
}
