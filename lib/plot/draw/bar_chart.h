/* Bars as a picture. */
#pragma once

#include "plot/picture.h"

/* The format that draws bars in the type of file that another writes. */
struct picture_format bar_chart_format(const struct picture_format *format);
