/* Divides the time of each thread between two samples. The kernel counts how long it ran and how
 * long it waited for a core. The rest goes to what it was seen to wait for meanwhile. */
#pragma once

#include "process/tree.h"

/* Sets the shares of a member's threads for the time since the sample at `last`, a steady time or
 * 0. */
void thread_states_measure(struct member *member, int64_t last);

/* Between samples: notes what a thread waits for, if it does. */
void thread_states_probe(const struct member *member, struct thread *thread);

/* The share of its time in which a thread ran, or waited for a core or a disk. */
double thread_work(const struct thread *thread);
