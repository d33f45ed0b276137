/* Which of a machine's GPUs are a job's. */
#pragma once

#include "series/facts.h"

/* How many GPUs a list such as CUDA_VISIBLE_DEVICES names. It ends at a word that means none. */
size_t run_gpus_count(struct text list);

/* Sets the fact `gpus` to their indexes, or "none", if some are not. It looks at the first sample
 * of the log of GPUs, which stays unread. `users` is as a filter's `gpu_users`. */
void run_gpus_find(struct facts *facts, struct input *log, const uint8_t *users);
