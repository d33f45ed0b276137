/* Opens a pile of logs as an operand: one machine or a job of several, as far as the logs allow. */
#pragma once

#include "runs/operand.h"

/* As operand_open_files, for any files and folders. False, and reported, if no log has samples. */
bool operand_open_pile(struct operand *operand, char *const *paths,
                       const struct operand_options *options);
