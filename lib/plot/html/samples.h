/* The data that samples.js reads: JSON, deflated, in base64, in a <template> for each part. The
 * first has the axis and the marks, and each of the others a panel. */
#pragma once

#include "base/output.h"
#include "plot/layout/layout.h"

/* Where all of it would be too large, the largest parts get fewer columns of time. */
void samples_write(struct output *output, const struct layout *layout);
