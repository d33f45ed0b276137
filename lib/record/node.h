/* What the ranks of a job on one node know of each other: who runs the node's collectors, and which
 * processes are the job's.
 *
 * Both are names of abstract Unix sockets. They need no file system that can lock, and are gone
 * with their process, however that ends. */
#pragma once

#include <sys/types.h>

struct node {
    char *name;
    int socket; /* the lock if `leads`; else a connection that hangs up when that is free, or -1 */
    bool leads;
    int membership;
};

/* Joins the recorders that write to the absolute path `folder`. Until the caller leaves or ends,
 * the process `member` and its descendants count as the job's. */
void node_join(struct node *node, const char *folder, pid_t member);

/* Takes the lock if it is free, and says whether it was. */
bool node_try_to_lead(struct node *node);

/* Gives up the lock, or the wait for it, and is a member no more. */
void node_leave(struct node *node);

/* Whether all recorders have left the node. */
bool node_is_empty(const struct node *node);

/* Whether a process has been made a member under a node's name. */
bool node_has_member(const char *name, pid_t pid);

/* Returns a datagram socket that is bound, or else connected, to a name within a node's; or -1. */
int node_open_socket(const char *name, const char *part, bool binds);
