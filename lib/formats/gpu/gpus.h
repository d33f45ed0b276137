/* Writes the series of GPUs: tells which GPU a row is of, and which sample. */
#pragma once

#include "formats/gpu/smi_rows.h"

void gpus_declare(struct filter *filter, const struct smi_header *header);

/* For rows that do not name their GPU: says how many take turns, and how many microseconds lie
 * between samples, or 0 if that is not known. */
void gpus_take_turns(struct filter *filter, int count, int64_t period);

/* Takes a row. If it has a stamp, the timeline is at it. */
void gpus_add(struct filter *filter, const char *line, struct text gpu, const struct smi_row *row);

/* Takes all lines, whose layouts are of struct smi_row. */
void gpus_add_all(struct filter *filter, struct layouts *layouts);

/* Takes a line that is no valid row: a header, a date line, a comment or a damaged one. */
void gpus_add_aside(struct filter *filter, struct text line, const struct smi_row *row);
