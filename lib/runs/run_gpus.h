/* Which of a machine's GPUs are a job's. */
#pragma once

#include "series/facts.h"

/* Sets the fact `gpus` to their indexes, or "none", if some are not. It looks at the first sample
 * of the log of GPUs, which stays unread. `users` is as a filter's `gpu_users`. */
void run_gpus_find(struct facts *facts, struct input *log, const uint8_t *users);
