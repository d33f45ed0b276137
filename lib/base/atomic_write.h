/* Files that appear whole or not at all. */
#pragma once

#include "base/output.h"

/* Saves what a function writes, which it does before the file is touched: to stdout for "-", and
 * straight into what is no regular file. False, and reported, if that fails. */
bool atomic_write(const char *path, file_writer *writer, const void *subject);

/* atomic_write for a name that the user has not chosen: a link there is replaced, not followed. */
bool atomic_replace(const char *path, file_writer *writer, const void *subject);

/* For a file that is too large to compose in memory: creates a temporary one beside `path`, and
 * returns its descriptor, or -1. atomic_end renames or removes it, and returns an errno value. */
int atomic_begin(const char *path);
int atomic_end(const char *path, bool keep);
