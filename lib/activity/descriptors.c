#include "activity/descriptors.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static struct text read_link(pid_t pid, int descriptor, char target[PROC_LINK_ROOM])
{
    char path[PROC_LINK_ROOM];
    ssize_t length = readlink(proc_descriptor(path, pid, descriptor), target, PROC_LINK_ROOM);

    return (struct text){target, length > 0 ? (size_t)length : 0};
}

enum wait descriptor_wait(pid_t pid, int descriptor, bool writes)
{
    char buffer[PROC_LINK_ROOM], protocol[PROC_LINK_ROOM] = "";
    struct text target = read_link(pid, descriptor, buffer);

    if (text_starts(target, "/dev/pts/") || text_starts(target, "/dev/tty"))
        return WAIT_TERMINAL;
    if (text_starts(target, "pipe:"))
        return writes ? WAIT_PIPE_WRITE : WAIT_PIPE_READ;
    if (!text_starts(target, "socket:"))
        return WAIT_OTHER;
    getxattr(proc_descriptor(buffer, pid, descriptor), "system.sockprotoname", protocol,
             sizeof protocol - 1);
    if (strstr(protocol, "UNIX"))
        return writes ? WAIT_PIPE_WRITE : WAIT_PIPE_READ;
    return strstr(protocol, "TCP") || strstr(protocol, "UDP") ? WAIT_NETWORK : WAIT_OTHER;
}

double descriptor_pipe(pid_t pid, int descriptor)
{
    char buffer[PROC_LINK_ROOM];
    struct text target = read_link(pid, descriptor, buffer);

    return text_skip(&target, "pipe:[")
               ? proc_number((struct text){target.at, text_count_digits(target)})
               : NAN;
}

/* Looks for the ends of pipes that a process has open for writing, or for reading. */
struct search {
    pid_t pid;
    bool writes;
    double wanted; /* an inode, or NaN for any */
    double found;
    bool is_ambiguous;
};

/* The permissions of the link are those with which the file is open. */
static void check_end(pid_t descriptor, void *context)
{
    struct search *search = context;
    char path[PROC_LINK_ROOM];
    struct stat link;
    double inode = descriptor_pipe(search->pid, descriptor);

    if (isnan(inode) || (!isnan(search->wanted) && inode != search->wanted) ||
        lstat(proc_descriptor(path, search->pid, descriptor), &link) != 0 ||
        !(link.st_mode & (search->writes ? S_IWUSR : S_IRUSR)))
        return;
    /* Nearly every process has stderr too, which seldom fills. */
    if (descriptor == STDERR_FILENO && !isnan(search->found))
        return;
    search->is_ambiguous |= !isnan(search->found) && inode != search->found;
    search->found = inode;
}

static double find_end(pid_t pid, bool writes, double wanted)
{
    struct search search = {pid, writes, wanted, .found = NAN};

    check_end(STDIN_FILENO, &search);
    proc_each_entry((struct proc_file){"fd", .pid = pid}, check_end, &search);
    return search.is_ambiguous ? NAN : search.found;
}

/* A shell keeps the descriptors that it has handed down, so the last holder is the one meant. */
pid_t descriptor_peer(const struct tree *tree, const struct member *member)
{
    const struct thread_activity *main = &member->threads.main.activity;
    bool writes = main->wait == WAIT_PIPE_WRITE;
    pid_t pid = member->process.pid, peer = 0;
    double inode =
        main->descriptor >= 0 ? descriptor_pipe(pid, main->descriptor) : find_end(pid, writes, NAN);

    for (const struct member *other = tree->members; other && !isnan(inode); other = other->next)
        if (other != member && find_end(other->process.pid, !writes, inode) == inode)
            peer = other->process.pid;
    return peer;
}
