#include "record/gpus/gpu_relay.h"

#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>
#include <zlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "record/node.h"
#include "record/sysfs.h"

#define LONGEST_WAIT (10 * NANOS)

/* Adds those that this rank may open to a checksum. Returns whether there is any at all. */
static bool add_devices(uLong *view, const char *pattern)
{
    AUTO_FREE char **devices = sysfs_find("%s", pattern);

    for (char **device = devices; *device; device++)
        if (sysfs_allows(*device))
            *view = crc32(*view, (const Bytef *)*device, (uInt)strlen(*device));
    return *devices;
}

/* Holds a lock on the set of GPUs' device files that this rank may open, unless another rank has
 * it. With no such files, each rank may see something else. */
static bool claim_view(const char *node)
{
    uLong view = 0;
    bool has_devices = add_devices(&view, "/dev/nvidia[0-9]*");

    add_devices(&view, "/dev/nvidia-caps/*");
    has_devices |= add_devices(&view, "/dev/dri/renderD*");
    AUTO_FREE char *name = memory_format("view-%08lx", view);

    return !has_devices || node_open_socket(node, name, true) >= 0;
}

/* The view is claimed first, so that no rank which finds the socket can take that. */
int gpu_relay_listen(const char *node)
{
    claim_view(node);
    int relay = node_open_socket(node, "gpus", true);

    setsockopt(relay, SOL_SOCKET, SO_PASSCRED, &(int){true}, sizeof(int));
    return relay;
}

/* Anybody may send to an abstract socket, so the kernel is asked who did. */
pid_t gpu_relay_receive(int relay, char buffer[RELAY_ROOM + TEXT_PADDING], enum relayed *kind,
                        struct text *line)
{
    alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct ucred))];
    struct iovec room = {buffer, RELAY_ROOM};
    struct msghdr message = {.msg_iov = &room,
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    ssize_t size = recvmsg(relay, &message, MSG_DONTWAIT);
    const struct cmsghdr *header = size > 0 ? CMSG_FIRSTHDR(&message) : NULL;
    struct ucred sender;

    if (!header || header->cmsg_type != SCM_CREDENTIALS)
        return 0;
    memcpy(&sender, CMSG_DATA(header), sizeof sender);
    buffer[size] = 0;
    *kind = (enum relayed) * buffer;
    *line = (struct text){buffer + 1, (size_t)size - 1};
    return sender.uid == geteuid() ? sender.pid : 0;
}

bool gpu_relay_is_needed(const char *node)
{
    for (int64_t end = clock_steady() + LONGEST_WAIT; clock_steady() < end;
         clock_sleep(MILLISECONDS(50))) {
        int relay = node_open_socket(node, "gpus", false);

        if (relay >= 0) {
            close(relay);
            return claim_view(node);
        }
    }
    return false;
}

void gpu_relay_send(const char *node, enum relayed kind, struct text line)
{
    int relay = node_open_socket(node, "gpus", false);
    char letter = (char)kind;

    if (relay < 0)
        return;
    (void)!writev(relay, (struct iovec[]){{&letter, 1}, {(char *)line.at, line.length}}, 2);
    close(relay);
}
