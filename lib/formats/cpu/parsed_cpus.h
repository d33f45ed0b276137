/* Writes PARSED_sys_util: a line for each sample, in which every CPU has a fixed slot. */
#pragma once

#include "base/number.h"
#include "base/timeline.h"

/* Returns a new writer, whose messages name `input`. */
struct parsed_cpus *parsed_cpus_open(struct output *output, struct input *input);

/* Tells how many CPUs the machine has, so that one that starts offline gets a slot too. */
void parsed_cpus_expect(struct parsed_cpus *state, int count);

/* Takes one CPU's values. Within a sample, CPUs come in rising order. */
void parsed_cpus_add(struct parsed_cpus *state, const struct moment *time, int cpu,
                     const char *line, struct cell usr, struct cell idle);

void parsed_cpus_close(struct parsed_cpus *state);
