/* What the files of a run say about the run as a whole. runinfo(1) lists the fields. */
#pragma once

#include "runs/run_files.h"
#include "series/facts.h"

/* Fills empty facts, and makes the run's zone the process's own. A job or a host gets the sum of
 * its parts. False, and reported, if the run is of a later format than this version knows. */
bool run_facts_read(struct facts *facts, const struct run_files *files);

/* Forgets what tells of the user, the command and the host. */
void run_facts_redact(struct facts *facts);
