/* How fast a job's steps go, how far it has come, and how that is known. */
#pragma once

#include "analysis/phases.h"

/* These return new strings, or NULL if there is nothing to tell. */

/* "120 at 6.4 a second; at Epoch 2 of 3, with about 9 s to go at that rate" */
char *step_rate_describe(const struct run *run, const struct phases *phases);

/* That something was found in the output and not given, or why it could not be. */
char *step_rate_describe_found(const struct run *run);
