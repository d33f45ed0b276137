/* A picture that is drawn again and again: in place on a terminal, or into a file. */
#pragma once

#include "plot/picture.h"

struct display {
    const struct picture_format *format;
    const char *path;
    bool has_drawn;
};

/* False, and reported, if that fails. */
bool display_show(struct display *display, struct dataset *settled);
