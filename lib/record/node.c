#include "record/node.h"

#include <errno.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/syscalls.h"
#include "process/proc.h"

/* The abstract address is "NAME/PART". */
static int open_socket(const char *name, const char *part, int type, bool binds)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length =
        snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%.80s/%.20s", name, part);
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);

    int descriptor = socket(AF_UNIX, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

    if (descriptor < 0 || (binds ? bind(descriptor, (struct sockaddr *)&address, size)
                                 : connect(descriptor, (struct sockaddr *)&address, size)) == 0)
        return descriptor;
    int error = errno;

    close(descriptor);
    errno = error;
    return -1;
}

int node_open_socket(const char *name, const char *part, bool binds)
{
    return open_socket(name, part, SOCK_DGRAM, binds);
}

static int open_member(const char *name, pid_t member, bool binds)
{
    AUTO_FREE char *part = memory_format("%d", member);

    return node_open_socket(name, part, binds);
}

static void close_lock(struct node *node)
{
    close_if_open(&node->socket);
    node->leads = false;
}

void node_join(struct node *node, const char *folder, pid_t member)
{
    uInt length = (uInt)strlen(folder);

    *node = (struct node){.name = memory_format("telemetry/%u/%08lx%08lx", geteuid(),
                                                crc32(0, (const Bytef *)folder, length),
                                                adler32(1, (const Bytef *)folder, length)),
                          .socket = -1};
    node->membership = open_member(node->name, member, true);
}

/* The leader never calls accept(). When it closes the socket, the queued connections are reset,
 * which wakes the other ranks. */
bool node_try_to_lead(struct node *node)
{
    close_lock(node);
    node->socket = open_socket(node->name, "0", SOCK_STREAM, true);
    node->leads = node->socket >= 0 || errno != EADDRINUSE;
    if (node->leads)
        listen(node->socket, SOMAXCONN);
    else
        node->socket = open_socket(node->name, "0", SOCK_STREAM, false);
    return node->leads;
}

void node_leave(struct node *node)
{
    close_lock(node);
    close(node->membership);
}

struct search {
    const char *name;
    bool is_empty;
};

static bool look_for_name(struct text line, void *context)
{
    struct search *search = context;

    return search->is_empty = !text_find(line, search->name);
}

bool node_is_empty(const struct node *node)
{
    struct search search = {node->name, true};

    proc_each((struct proc_file){"unix", .folder = "/proc/net"}, '\n', look_for_name, &search);
    return search.is_empty;
}

bool node_has_member(const char *name, pid_t pid)
{
    int descriptor = open_member(name, pid, false);

    if (descriptor >= 0)
        close(descriptor);
    return descriptor >= 0;
}
