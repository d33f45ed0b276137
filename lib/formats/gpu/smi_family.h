/* Hands the lines of nvidia-smi to the filter's family: GPUs, or their processes. */
#pragma once

#include "formats/gpu/gpus.h"
#include "formats/gpu/processes.h"

/* Tells which columns the rows to come have. On false the input has failed. */
static inline bool smi_declare(struct filter *filter, const struct smi_header *header)
{
    if (header->other_unit)
        input_damage(&filter->input, "column %d is not in nvidia-smi's unit, and is left out",
                     header->other_unit);
    if (filter->settings.family == FAMILY_GPU)
        gpus_declare(filter, header);
    else
        processes_declare(filter, header);
    return !filter->input.failed;
}

/* Takes all lines, and closes the layouts, which are of struct smi_row. */
static inline void smi_add_all(struct filter *filter, struct layouts *layouts)
{
    (filter->settings.family == FAMILY_GPU ? gpus_add_all : processes_add_all)(filter, layouts);
    layouts_close(layouts);
}

/* Whether a header that someone has typed, and the row under it, cannot be of nvidia-smi: its
 * memory is not in whole MiB, or it has no word of a GPU, and other columns or neither load nor
 * memory. */
bool smi_query_is_foreign(struct text line, struct text row);
