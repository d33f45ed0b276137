/* Selects the rows of GPU processes, keeps the processes apart, and writes the series or
 * PARSED_gpu_mem_long. */
#pragma once

#include "formats/gpu/smi_rows.h"

void processes_declare(struct filter *filter, const struct smi_header *header);

/* Takes all lines, whose layouts are of struct smi_row. */
void processes_add_all(struct filter *filter, struct layouts *layouts);
