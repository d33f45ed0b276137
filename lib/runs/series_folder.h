/* Writes a run as a folder of series, which opens as the run does. telemetry_series.sh(1) lists the
 * files. */
#pragma once

#include "runs/operand.h"

/* The folder must be new or empty. If the options have a numbering, all is redacted. False, and
 * reported, if a log is bad or a file cannot be written; the rest is written then. */
bool series_folder_write(struct operand *run, char *folder);
