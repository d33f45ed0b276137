/* The finding that memory grows steadily, which two rules give. */
#pragma once

#include "rules/findings.h"

#define LEAK_ADVICE "Look for a leak, or for a list or cache that gains something with each step."

/* `seconds_left` until the limit count from the end of the growth. */
void leak_add(struct findings *findings, const struct run *run, const char *whose,
              const struct growth *growth, double seconds_left, const char *limit);
