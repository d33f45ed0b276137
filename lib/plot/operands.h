/* Opens the files and folders of a request, and reads them into a dataset. */
#pragma once

#include "plot/data/load.h"
#include "runs/operand.h"

/* Opens those that are not yet open, and lets folders fill in what the user has left open. False,
 * and reported, if one cannot be opened. */
bool operands_open(struct request *request);

/* Takes the start, the end and the range from a folder, where the request has none. */
void operands_adopt_times(struct request *request, const struct operand *folder);

/* Reads one to its end. `live` may be NULL. False, and reported, if that fails. */
bool operands_load(struct dataset *dataset, const struct file_request *file, struct live *live);

/* Likewise, but only its marks go to the dataset, and its series to another consumer. */
bool operands_read(struct dataset *dataset, const struct file_request *file,
                   series_consumer *consume, void *context);

/* Returns whether all could be read. */
bool operands_close(struct request *request);

/* The views that make the overview of a folder, and `with_more` those that the report adds. */
unsigned operands_views(const struct operand *folder, bool with_more);
