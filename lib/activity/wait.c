#include "activity/wait.h"

#include <errno.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "activity/descriptors.h"
#include "base/memory.h"

/* So many descriptors of a set are looked at. */
constexpr int MOST_DESCRIPTORS = 64;

/* What the arguments of the system call add to the name of the kernel's function. */
enum call { CALL_PLAIN, CALL_DESCRIPTOR, CALL_SET, CALL_EPOLL };

/* Parts of the names that "wchan" has in kernels from 3.10 on. The first row that fits counts. */
static const struct {
    const char *parts;
    enum wait wait;
    enum call call;
} channels[] = {
    {"nanosleep sys_pause sigtimedwait", WAIT_SLEEP, CALL_PLAIN},
    {"futex sys_semtimedop do_semtimedop", WAIT_LOCK, CALL_PLAIN},
    {"do_wait sigsuspend kernel_clone vfork do_fork", WAIT_CHILD, CALL_PLAIN},
    {"pipe_write wait_writable sock_alloc_send", WAIT_PIPE_WRITE, CALL_DESCRIPTOR},
    {"pipe_read wait_readable unix_stream unix_dgram", WAIT_PIPE_READ, CALL_DESCRIPTOR},
    {"wait_for_partner fifo_open", WAIT_OTHER, CALL_PLAIN}, /* open(2) of either end of a FIFO */
    {"inet_ tcp_ sk_wait sk_stream", WAIT_NETWORK, CALL_PLAIN},
    {"tty_", WAIT_TERMINAL, CALL_PLAIN},
    {"wait_woken skb_ pipe_wait", WAIT_OTHER, CALL_DESCRIPTOR},
    {"ep_poll epoll", WAIT_OTHER, CALL_EPOLL},
    {"poll_schedule do_select sys_select sys_poll do_poll", WAIT_OTHER, CALL_SET},
    {"fuse_dev", WAIT_OTHER, CALL_PLAIN}, /* a daemon of FUSE that has no request */
    {"locks_lock flock setlk", WAIT_FILE_LOCK, CALL_PLAIN},
    /* FUSE, NFS, Lustre and GPFS, which may sleep in state S. */
    {"request_wait_answer fuse_ rpc_wait nfs ptlrpc cl_sync_io cxiWait", WAIT_DISK, CALL_PLAIN},
    /* The locks of the address space and of NVIDIA's driver, which sleep in state D. */
    {"lock_mm mmap munmap mprotect madvise user_addr_fault vma_ os_acquire uvm_", WAIT_LOCK,
     CALL_PLAIN},
    {"refrigerator freezer", WAIT_STOPPED, CALL_PLAIN},
};

struct sighting {
    pid_t pid;
    enum wait wait;
    int descriptor;
    int looks; /* at descriptors, so far */
};

/* Of several descriptors, the one whose wait comes last in enum wait counts. */
static void consider(struct sighting *sighting, int descriptor, bool writes)
{
    if (descriptor < 0 || sighting->looks++ >= MOST_DESCRIPTORS)
        return;
    enum wait wait = descriptor_wait(sighting->pid, descriptor, writes);

    if (wait > sighting->wait) {
        sighting->wait = wait;
        sighting->descriptor = descriptor;
    }
}

/* Event loops all have a pipe of their own to be woken by, so here only the network counts. */
static void consider_for_network(pid_t descriptor, void *context)
{
    struct sighting *sighting = context;

    if (sighting->wait != WAIT_NETWORK && sighting->looks++ < MOST_DESCRIPTORS &&
        descriptor_wait(sighting->pid, descriptor, false) == WAIT_NETWORK)
        sighting->wait = WAIT_NETWORK;
}

static bool take_epoll_target(struct text line, void *context)
{
    const struct sighting *sighting = context;

    if (text_skip(&line, "tfd:"))
        consider_for_network((pid_t)larger(proc_number(text_word(&line)), 0), context);
    return sighting->looks < MOST_DESCRIPTORS;
}

static bool read_memory(pid_t pid, uint64_t address, void *to, size_t size)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is an address in the other process. */
    struct iovec from = {(void *)(uintptr_t)address, size};

    return address && process_vm_readv(pid, &(struct iovec){to, size}, 1, &from, 1, 0) > 0;
}

/* A descriptor that is polled only for errors, as tail -f does with its stdout, is not waited for.
 */
static void consider_poll(struct sighting *sighting, const uint64_t arguments[3])
{
    constexpr int READS = POLLIN | POLLRDNORM;
    constexpr int WRITES = POLLOUT | POLLWRNORM;
    struct pollfd set[MOST_DESCRIPTORS];
    size_t count = arguments[1] < COUNT(set) ? arguments[1] : COUNT(set);

    if (!count)
        sighting->wait = WAIT_SLEEP;
    else if (read_memory(sighting->pid, arguments[0], set, count * sizeof *set))
        for (size_t i = 0; i < count; i++)
            consider(sighting, set[i].events & (READS | WRITES) ? set[i].fd : -1,
                     set[i].events & WRITES);
}

static void consider_select(struct sighting *sighting, const uint64_t arguments[3])
{
    unsigned count = (unsigned)arguments[0] < FD_SETSIZE ? (unsigned)arguments[0] : FD_SETSIZE;

    if (!count)
        sighting->wait = WAIT_SLEEP;
    for (int writes = false; writes <= true; writes++) {
        uint8_t set[FD_SETSIZE / 8] = {0};

        if (count && read_memory(sighting->pid, arguments[1 + writes], set, (count + 7) / 8))
            for (unsigned i = 0; i < count; i++)
                consider(sighting, set[i / 8] >> i % 8 & 1 ? (int)i : -1, writes);
    }
}

/* Yama refuses "syscall" to all but ancestors, and logs each refusal; so it is asked only once. */
static bool read_call(pid_t pid, pid_t thread, double *number, uint64_t arguments[3])
{
    static bool is_refused;
    char buffer[PROC_ROOM];
    struct text words[5];

    if (is_refused)
        return false;
    errno = 0;
    size_t count = text_words(
        proc_read((struct proc_file){"syscall", .pid = pid, .thread = thread}, buffer), words, 5);

    is_refused = errno == EPERM;
    *number = count >= 5 ? proc_number(words[0]) : NAN;
    for (size_t i = 0; i < 3 && count >= 5; i++)
        arguments[i] = strtoull(words[1 + i].at, NULL, 16);
    return count >= 5;
}

/* Newer architectures have only ppoll and pselect6. */
static void consider_set(struct sighting *sighting, double number, const uint64_t arguments[3])
{
#ifdef SYS_poll
    number = number == SYS_poll ? SYS_ppoll : number == SYS_select ? SYS_pselect6 : number;
#endif
    if (number == SYS_ppoll)
        consider_poll(sighting, arguments);
    else if (number == SYS_pselect6)
        consider_select(sighting, arguments);
}

static void consider_call(struct sighting *sighting, pid_t thread, enum call call)
{
    uint64_t arguments[3];
    double number;

    if (!read_call(sighting->pid, thread, &number, arguments)) {
        if (call == CALL_DESCRIPTOR && sighting->wait == WAIT_OTHER)
            proc_each_entry((struct proc_file){"fd", .pid = sighting->pid}, consider_for_network,
                            sighting);
    } else if (call == CALL_DESCRIPTOR) {
        sighting->descriptor = (int)arguments[0];
        if (sighting->wait == WAIT_OTHER)
            consider(sighting, sighting->descriptor, false);
    } else if (call == CALL_EPOLL) {
        AUTO_FREE char *name = memory_format("fdinfo/%d", (int)arguments[0]);

        proc_each((struct proc_file){name, .pid = sighting->pid}, '\n', take_epoll_target,
                  sighting);
    } else {
        consider_set(sighting, number, arguments);
    }
}

static bool has_part(struct text channel, const char *parts)
{
    for (struct text rest = text_of(parts), part; (part = text_word(&rest)).length;)
        if (memmem(channel.at, channel.length, part.at, part.length))
            return true;
    return false;
}

static char read_state(pid_t pid, struct thread *thread)
{
    char buffer[PROC_ROOM];
    struct text stat = proc_read((struct proc_file){"stat", .pid = pid, .thread = thread->id,
                                                    .kept = &thread->activity.stat},
                                 buffer);
    const char *name_end = memrchr(stat.at, ')', stat.length);

    return name_end && name_end + 2 < text_end(stat) ? name_end[2] : 'R';
}

bool wait_observe(pid_t pid, struct thread *thread)
{
    struct thread_activity *activity = &thread->activity;
    char state = read_state(pid, thread), buffer[PROC_ROOM];
    struct sighting sighting = {pid, WAIT_OTHER, .descriptor = -1};
    size_t row = 0;

    if (!strchr("SDITt", state))
        return false;
    struct text channel = proc_read(
        (struct proc_file){"wchan", .pid = pid, .thread = thread->id, .kept = &activity->wchan},
        buffer);

    while (row < COUNT(channels) && !has_part(channel, channels[row].parts))
        row++;
    if (state == 'T' || state == 't') {
        sighting.wait = WAIT_STOPPED;
    } else if (row < COUNT(channels)) {
        sighting.wait = channels[row].wait;
        if (channels[row].call != CALL_PLAIN)
            consider_call(&sighting, thread->id, channels[row].call);
    } else if (state != 'S') {
        sighting.wait = WAIT_DISK;
    } else if (text_is(channel, "0")) {
        return false; /* it has woken since */
    }
    activity->wait = sighting.wait;
    activity->descriptor = sighting.descriptor;
    return true;
}
