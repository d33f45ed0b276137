/* Selects the rows of GPU processes, keeps the processes apart, and writes the series or
 * PARSED_gpu_mem_long. */
#pragma once

#include "formats/smi_rows.h"

void processes_declare(struct filter *filter, const struct smi_header *header);

/* Takes a row. If it has a stamp, the timeline is at it. */
void processes_add(struct filter *filter, const char *line, struct text gpu, struct smi_row *row);

/* Notes a header, or a date line with its stamp. */
void processes_end_sample(struct filter *filter, struct text stamp);

/* Writes what is left, and fails the filter if no row was selected. */
void processes_close(struct filter *filter);
