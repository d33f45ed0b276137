/* What the user wants drawn. Texts point into the command line. */
#pragma once

#include "base/instant.h"
#include "series/selection.h"

/* All zeros asks for everything. */
struct request {
    struct selection selection; /* a panel for each choice */
    struct instant start, end;  /* the markers */
    struct instant from, to;
    const char *title;
    int width, height; /* 0 for the default */
    bool clock;
};
