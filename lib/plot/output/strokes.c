/* libplot draws at three times the size, and nine of its pixels are averaged into one. It is slow
 * for each pixel of a bitmap, so it gets only narrow tiles that a stroke passes through. It is also
 * slow for each row that a line crosses, and lines of noisy data are steep, so tiles are drawn
 * transposed. */
#include "plot/output/strokes.h"

#include <math.h>

#include "base/memory.h"
#include "base/word.h"
#include "plot/output/pen.h"

constexpr int FINE = 3;
constexpr int STRIP_WIDTH = 32;
constexpr int LEAST_SPACE = 16; /* between two tiles of a strip */
constexpr int HEADER_ROOM = 256;

/* A background that no stroke has. As it is not grey, libplot writes PPM and not PGM or PBM. */
static const char clear_name[] = "#fffffe";
[[gnu::nonstring]] static const unsigned char clear[3 * FINE] =
    "\xff\xff\xfe\xff\xff\xfe\xff\xff\xfe";

/* The part of a stroke that comes within reach of a strip. */
struct piece {
    const struct shape *stroke;
    struct point *points;
    size_t count;
    float top, bottom;
};

static struct point at_x(struct point a, struct point b, float x)
{
    return (struct point){x, a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x)};
}

static size_t count_left_of(const struct shape *stroke, float x)
{
    size_t low = 0, high = stroke->count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (stroke->points[middle].x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool cut_piece(const struct shape *stroke, int strip_left, struct piece *piece)
{
    float left = (float)strip_left - stroke->size, right = left + STRIP_WIDTH + 2 * stroke->size;
    size_t first = count_left_of(stroke, left), end = count_left_of(stroke, right);
    const struct point *points = stroke->points;

    if (first == stroke->count || end == 0)
        return false;
    *piece = (struct piece){stroke, memory_new(end - first + 2, sizeof *points), 0, INFINITY, 0};
    if (first)
        piece->points[piece->count++] = at_x(points[first - 1], points[first], left);
    for (size_t i = first; i < end; i++)
        piece->points[piece->count++] = points[i];
    if (end < stroke->count)
        piece->points[piece->count++] = at_x(points[end - 1], points[end], right);
    for (size_t i = 0; i < piece->count; i++) {
        piece->top = fminf(piece->top, piece->points[i].y - stroke->size / 2 - 1);
        piece->bottom = fmaxf(piece->bottom, piece->points[i].y + stroke->size / 2 + 1);
    }
    return true;
}

/* Averages nine fine pixels, where a clear one stands for what is on the canvas. */
static void blend(unsigned char *pixel, const unsigned char *fine, size_t row_size)
{
    unsigned red = 0, green = 0, blue = 0;

    for (const unsigned char *row = fine; row < fine + FINE * row_size; row += row_size) {
        for (const unsigned char *at = row; at < row + sizeof clear; at += 3) {
            const unsigned char *colour = at[2] == clear[2] ? pixel : at;

            red += colour[0];
            green += colour[1];
            blue += colour[2];
        }
    }
    pixel[0] = (unsigned char)((red + FINE * FINE / 2) / (FINE * FINE));
    pixel[1] = (unsigned char)((green + FINE * FINE / 2) / (FINE * FINE));
    pixel[2] = (unsigned char)((blue + FINE * FINE / 2) / (FINE * FINE));
}

/* Whether all nine fine pixels are clear. One word a row is enough: the last eight bytes of three
 * pixels hold all their blue, by which blend tells a clear one. */
static bool is_clear(const unsigned char *fine, size_t row_size)
{
    uint64_t difference = 0;

    for (size_t row = 0; row < FINE; row++)
        difference |=
            word_load((const char *)fine + row * row_size + 1) ^ word_load((const char *)clear + 1);
    return difference == 0;
}

static void draw_tile(const struct canvas *canvas, struct box tile, const struct piece *pieces,
                      size_t count)
{
    size_t row_size = (size_t)box_height(tile) * sizeof clear;
    size_t size = row_size * (size_t)box_width(tile) * FINE;
    AUTO_FREE unsigned char *image = memory_resize(NULL, size + HEADER_ROOM, 1);

    pen_expect(0);
    FILE *stream = fmemopen(image, size + HEADER_ROOM, "w");
    char dimensions[32];
    /* libplot centres pixels on whole numbers, and rounds; the nudge keeps ties on one side. */
    double nudge = 0.001, left = tile.left + nudge, right = tile.right + nudge;
    double top = tile.top + nudge, bottom = tile.bottom + nudge;

    snprintf(dimensions, sizeof dimensions, "%dx%d", box_height(tile) * FINE,
             box_width(tile) * FINE);
    if (stream)
        setvbuf(stream, NULL, _IONBF, 0);
    plPlotter *plotter = pen_open("pnm", dimensions, clear_name, stream);

    pl_fspace2_r(plotter, right, top, right, bottom, left, top);
    for (const struct piece *piece = pieces; piece < pieces + count; piece++)
        if (piece->top < (float)tile.bottom && piece->bottom > (float)tile.top)
            pen_draw_stroke(plotter, piece->stroke, piece->points, piece->count);
    pen_close(plotter);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Stream): pen_open has not returned without one. */
    const unsigned char *fine = image + ftell(stream) - size;

    for (int x = tile.left; x < tile.right; x++, fine += (FINE - 1) * row_size)
        for (int y = tile.top; y < tile.bottom; y++, fine += sizeof clear)
            if (!is_clear(fine, row_size))
                blend(canvas_at(canvas, x, y), fine, row_size);
    fclose(stream);
}

static void draw_strip(const struct canvas *canvas, const struct shape *strokes,
                       size_t stroke_count, int left)
{
    struct piece *pieces = NULL, piece;
    size_t count = 0;
    AUTO_FREE bool *touched = memory_new((size_t)canvas->height, sizeof *touched);
    struct box tile = {left, 0,
                       left + STRIP_WIDTH < canvas->width ? left + STRIP_WIDTH : canvas->width, 0};

    for (size_t i = 0; i < stroke_count; i++) {
        if (!cut_piece(&strokes[i], left, &piece))
            continue;
        *APPEND(pieces, count) = piece;
        for (int y = (int)fmaxf(piece.top, 0); (float)y < piece.bottom && y < canvas->height; y++)
            touched[y] = true;
    }
    for (int y = 0; y < canvas->height + LEAST_SPACE + 1; y++) {
        if (y < canvas->height && touched[y]) {
            tile.top = box_height(tile) ? tile.top : y;
            tile.bottom = y + 1;
        } else if (box_height(tile) && y >= tile.bottom + LEAST_SPACE) {
            draw_tile(canvas, tile, pieces, count);
            tile.top = tile.bottom;
        }
    }
    for (size_t i = 0; i < count; i++)
        free(pieces[i].points);
    free(pieces);
}

void strokes_draw(const struct canvas *canvas, const struct shape *strokes, size_t count)
{
    for (int left = 0; left < canvas->width; left += STRIP_WIDTH)
        draw_strip(canvas, strokes, count, left);
}
