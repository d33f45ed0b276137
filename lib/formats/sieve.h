/* Takes off what others have put before the lines of a log, and keeps the lines of other tools from
 * a reader where several take turns in one file. No dialect has to know of either. */
#pragma once

#include "formats/dialect.h"

constexpr int SIEVE_LONGEST_LABEL = 80;
constexpr int SIEVE_MOST_TOOLS = 8;
constexpr int MOST_LABELS = 4096;

/* Takes a label such as srun -l, pdsh, mpirun --tag-output and docker compose write, with one blank
 * after it. Returns the task or host that it names; nothing if there is none. */
struct text sieve_take_label(struct text *line);

/* Takes a stamp such as ts(1) writes, with one blank after it. Nothing if there is none. */
struct text sieve_take_stamp(struct text *line);

/* From now on, the input's lines come without labels like this one, if it is not empty, and without
 * stamps. */
void sieve_set_prefix(struct input *input, struct text label, bool has_stamps);

/* The lines of other labels than `label`, or if that is "" than the first, are passed over; with
 * NULL they fail the input. `seen` gets all labels. */
void sieve_choose_label(struct input *input, const char *label, struct names *seen);

/* From now on, what the `others` have written comes as empty lines. */
void sieve_set_turns(struct input *input, const struct dialect *own,
                     const struct dialect *const *others, size_t count);
