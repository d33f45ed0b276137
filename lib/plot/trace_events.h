/* Series and marks in the Trace Event format, which Perfetto and chrome://tracing open. */
#pragma once

#include "plot/data/request.h"

/* Reads the open operands of a request and writes as it reads, to stdout for "-". False, and
 * reported, if that fails. */
bool trace_events_save(const struct request *request, const char *path);
