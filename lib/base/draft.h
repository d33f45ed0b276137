/* Files that appear whole or not at all. */
#pragma once

#include "base/output.h"

typedef void draft_writer(struct output *output, const void *subject);

/* Writes to stdout for "-", and straight into what is no regular file. False, and reported, if that
 * fails. */
bool draft_save_bytes(const char *path, struct text bytes);

/* The same for what a function writes, which it does before the file is touched. */
bool draft_save(const char *path, draft_writer *writer, const void *subject);

/* draft_save for a name that the user has not chosen: a link there is replaced, not followed. */
bool draft_replace(const char *path, draft_writer *writer, const void *subject);
