/* tplot's command line. */
#pragma once

#include "plot/picture.h"

struct plot_options {
    struct request request;
    const char *path; /* "-" for stdout */
    const struct picture_format *format;
};

/* A wrong command line ends the program. */
void plot_options_parse(struct plot_options *options, int argc, char **argv, const char *help);
