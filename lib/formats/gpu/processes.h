/* Selects the rows of GPU processes, keeps the processes apart, and writes the series or
 * PARSED_gpu_mem_long. */
#pragma once

#include "formats/gpu/smi_rows.h"

void processes_declare(struct filter *filter, const struct smi_header *header);

/* Takes all lines, whose layouts are of struct smi_row. */
void processes_add_all(struct filter *filter, struct layouts *layouts);

/* Notes a header, or a date line with its stamp. */
void processes_end_sample(struct filter *filter, struct text stamp);

/* Writes what is left, and fails the filter if no row was selected. */
void processes_close(struct filter *filter);
