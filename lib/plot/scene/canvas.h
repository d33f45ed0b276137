/* Pixels, 3 bytes each, row by row. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct canvas {
    int width, height;
    unsigned char *pixels;
};

static inline unsigned char *canvas_at(const struct canvas *canvas, int x, int y)
{
    return canvas->pixels + 3 * ((size_t)y * (size_t)canvas->width + (size_t)x);
}

static inline void canvas_set(const struct canvas *canvas, int x, int y, uint32_t colour)
{
    for (int i = 0; i < 3; i++)
        canvas_at(canvas, x, y)[i] = (unsigned char)(colour >> (16 - 8 * i));
}

static inline uint32_t canvas_get(const struct canvas *canvas, int x, int y)
{
    const unsigned char *pixel = canvas_at(canvas, x, y);

    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}
