/* How fast a node's logs will grow. */
#pragma once

#include "collect/places.h"
#include "collect/plan.h"

/* Says where the run is written, and how many MB a day to expect. The node's collectors should have
 * given their first samples. */
void forecast_say(const struct plan *plan, const struct places *places);
