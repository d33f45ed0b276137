/* Where the parts of a picture lie in a terminal: a layout whose unit is the cell. */
#pragma once

#include "plot/layout/layout.h"

constexpr int SCREEN_SWATCH = 2;
constexpr int SCREEN_LONGEST_LABEL = 64;
constexpr int SCREEN_SCALE = 10;

/* The size that a request and the terminal give a picture. */
void screen_size(const struct request *request, int *width, int *height);

/* A panel's legend starts with its label. If the panels do not fit, the sheet grows higher where it
 * `may_grow`, and otherwise loses the last of them. */
void screen_place(struct layout *layout, const struct sheet *sheet, bool may_grow);
