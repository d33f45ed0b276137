/* Lets a consumer of series take the two PARSED layouts as well. */
#pragma once

#include "series/reader.h"

/* A PARSED file goes through its reader. A raw log is refused with the name of its filter. */
series_opener as_series;
