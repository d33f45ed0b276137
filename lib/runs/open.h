/* Opens whatever a user has named, in the way that it calls for. */
#pragma once

#include "runs/operand.h"

/* Opens a list, which ends in NULL, of files and folders; "-" is stdin. A run or a job must be
 * alone. A folder of logs is a pile, and so are raw logs that are to be seen `as_a_whole`. False,
 * and reported, if that fails. The operand must be closed either way. */
bool operand_open(struct operand *operand, char *const *paths,
                  const struct operand_options *options, bool as_a_whole);

/* Opens a run as that, and anything else as a pile. */
bool operand_open_run_or_pile(struct operand *operand, char *const *paths,
                              const struct operand_options *options);
