/* Reads the totals of a bare machine from a series of its disks, of each of its CPUs, or of all
 * that side by side. */
#pragma once

#include "analysis/run.h"
#include "series/reader.h"

void run_totals_read(struct run *run, struct series_reader *reader);
