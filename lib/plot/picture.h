/* Picture files. */
#pragma once

#include "base/output.h"
#include "plot/data/dataset.h"
#include "plot/scene/canvas.h"
#include "plot/scene/scene.h"

/* The least width and height in pixels, and the greatest. */
#define PICTURE_SIZES ((struct box){200, 150, 8000, 8000})

/* What a format has drawn and is yet to write: scenes, or the file's text. All zeros is empty. */
struct picture {
    struct scene *scenes;
    size_t count;
    char *text;
};

/* Fills an empty picture from a settled dataset, whose buckets it merges. False, and reported, if
 * the parts do not fit. */
typedef bool picture_drawer(struct picture *picture, struct dataset *dataset);
typedef void picture_writer(struct output *output, const struct picture *picture);

struct picture_format {
    const char *types;
    picture_drawer *draw;
    picture_writer *write;
};

picture_drawer html_draw, terminal_draw;
picture_writer png_write, svg_write, postscript_write, postscript_write_pages;

/* Writes a canvas as a PNG file. */
void png_encode(struct output *output, const struct canvas *canvas);

/* The format for a type or a file's ending, or NULL. */
const struct picture_format *picture_format_for(const char *type);

/* PostScript with a page for each panel. */
extern const struct picture_format picture_pages;

void picture_free(struct picture *picture);

/* Draws a settled dataset and writes it, to stdout for "-". A regular file appears whole or not at
 * all. False, and reported, if that fails. */
bool picture_save(struct dataset *dataset, const struct picture_format *format, const char *path);
