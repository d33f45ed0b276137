/* Prose for a terminal. */
#pragma once

#include "base/output.h"

/* Writes `label`, and after it text that is formatted as by printf, cleaned, and broken into lines
 * that start under its first word. */
void paragraph_write(struct output *output, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
