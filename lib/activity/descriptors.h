/* What the descriptors of another process lead to. Only the links in /proc are read, as a stat of
 * the file itself could hang with its file system. */
#pragma once

#include "process/tree.h"

/* What it means to wait for a descriptor. A Unix socket counts as a pipe. */
enum wait descriptor_wait(pid_t pid, int descriptor, bool writes);

/* The inode of a pipe, or NaN for anything else. */
double descriptor_pipe(pid_t pid, int descriptor);

/* The member at the other end of the pipe for which a member's main thread waits; 0 if there is
 * none, or if it is not sure which pipe that is. */
pid_t descriptor_peer(const struct tree *tree, const struct member *member);
