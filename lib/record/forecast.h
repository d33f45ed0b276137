/* How fast a node's logs will grow. */
#pragma once

#include "record/plan.h"

/* Returns "about 60 MB a day", and what that leaves out, as a new string. */
char *forecast_describe(const struct plan *plan);
