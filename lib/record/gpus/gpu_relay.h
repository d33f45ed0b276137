/* Under a launcher that gives each task its own cards, the rank that runs a node's collectors sees
 * only some. The other ranks then send it the lines of theirs, over an abstract Unix socket. */
#pragma once

#include <sys/types.h>

#include "base/text.h"

constexpr int RELAY_ROOM = 1024;

enum relayed { RELAYED_GPU, RELAYED_PROCESS, RELAYED_PROCESS_WITH_LOAD, RELAYED_HEADER };

/* For the rank that writes the logs. Returns the socket, or -1. */
int gpu_relay_listen(const char *node);

/* Takes a message of one of this user's processes, if any is waiting, and returns the sender's pid;
 * else 0. The line is padded, and lies in the buffer. */
pid_t gpu_relay_receive(int relay, char buffer[RELAY_ROOM + TEXT_PADDING], enum relayed *kind,
                        struct text *line);

/* For any other rank. Waits for the first, and returns whether this one may see cards that no
 * rank before it does. */
bool gpu_relay_is_needed(const char *node);

/* Sends a line to whichever rank writes the logs now. It never waits. */
void gpu_relay_send(const char *node, enum relayed kind, struct text line);
