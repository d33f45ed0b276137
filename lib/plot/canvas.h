/* Pixels, 3 bytes each, row by row. */
#pragma once

#include <stddef.h>

struct canvas {
    int width, height;
    unsigned char *pixels;
};

static inline unsigned char *canvas_at(const struct canvas *canvas, int x, int y)
{
    return canvas->pixels + 3 * ((size_t)y * (size_t)canvas->width + (size_t)x);
}
