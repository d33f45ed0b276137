/* Draws input again and again while it comes. */
#pragma once

#include "plot/picture.h"

/* Reads all of the request's operands at once, and keeps their picture up to date. At their end it
 * returns whether all went well. A failure before that ends the program; so does a signal, after a
 * last picture. */
bool follow(struct dataset *dataset, const struct picture_format *format, const char *path);
