/* Picture files. */
#pragma once

#include "base/atomic_write.h"
#include "plot/data/dataset.h"
#include "plot/scene/scene.h"

/* The least width and height in pixels, and the greatest. */
#define PICTURE_SIZES ((struct box){200, 150, 8000, 8000})

/* Fills an empty picture from a settled dataset, whose buckets it merges. False, and reported, if
 * the parts do not fit. */
typedef bool picture_drawer(struct picture *picture, struct dataset *dataset);

struct picture_format {
    const char *types;
    picture_drawer *draw, *draw_bars, *draw_sweep; /* for series, a table with no time, and -x */
    file_writer *write;                            /* of a picture of scenes */
};

/* The format for a type or a file's ending, or NULL. */
const struct picture_format *picture_format_for(const char *type);

void picture_free(struct picture *picture);

/* Draws a settled dataset and writes it, to stdout for "-". A regular file appears whole or not at
 * all. False, and reported, if that fails. */
bool picture_save(struct dataset *dataset, const struct picture_format *format, const char *path);

/* Likewise into a new string, for a format that is text. */
bool picture_compose(struct dataset *dataset, const struct picture_format *format, char **text);
