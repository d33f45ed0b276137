/* The size of a picture, from the command line. */
#pragma once

#include "plot/data/request.h"

/* Takes --size, --dpi and --font-size. A wrong value ends the program. */
void size_of_options(struct request *request);
