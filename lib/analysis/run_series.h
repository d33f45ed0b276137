/* Puts the rows of a series on a run's tracks. */
#pragma once

#include "analysis/run.h"

typedef void run_series_reader(struct run *run, struct series_reader *reader);

/* The reader for a series that has just been opened, or NULL if it says nothing that is used. */
run_series_reader *run_series_reader_for(const struct series_reader *reader);
