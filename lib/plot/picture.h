/* Picture files. */
#pragma once

#include "base/output.h"
#include "plot/canvas.h"
#include "plot/scene.h"

typedef void picture_writer(struct output *output, const struct scene *scene);

picture_writer png_write, svg_write, postscript_write;

/* Returns a new PNG file of a canvas. */
char *png_encode(const struct canvas *canvas, size_t *size);

/* The writer for "png", "svg", "ps" or "eps", or NULL. */
picture_writer *picture_writer_for(const char *type);

/* Writes to stdout for "-". A regular file appears whole or not at all. False, and reported, if
 * that fails. */
bool picture_save(const struct scene *scene, picture_writer *writer, const char *path);
