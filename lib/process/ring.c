#include "process/ring.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

constexpr int LONGEST_RECORD = 512;

/* Reading /proc needs some descriptors that are free. */
constexpr int SPARE_DESCRIPTORS = 16;

static size_t open_rings, sharers = 1;

void ring_share_memory(long recorders)
{
    sharers = (size_t)recorders;
}

int event_open(struct perf_event_attr event, pid_t thread, int cpu)
{
    event.type = PERF_TYPE_SOFTWARE;
    event.size = sizeof event;
    event.exclude_kernel = event.exclude_hv = true;
    return (int)syscall(SYS_perf_event_open, &event, thread, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

static size_t data_size(void)
{
    return getpagesize() > RING_BYTES ? (size_t)getpagesize() : RING_BYTES;
}

static size_t mapped_size(void)
{
    return (size_t)getpagesize() + data_size();
}

/* Rings count as locked memory of the user, which the job may need for io_uring or its own perf. */
static bool has_room(void)
{
    struct rlimit limit;

    errno = ENOBUFS;
    return getrlimit(RLIMIT_MEMLOCK, &limit) == 0 &&
           (open_rings + 1) * sharers * mapped_size() <= limit.rlim_cur / 4 * 3;
}

bool ring_open(struct ring *ring, struct perf_event_attr event, pid_t thread, int cpu)
{
    int descriptor = has_room() ? event_open(event, thread, cpu) : -1;

    struct rlimit files;

    if (descriptor < 0)
        return false;
    bool is_spare = getrlimit(RLIMIT_NOFILE, &files) == 0 &&
                    (rlim_t)descriptor + SPARE_DESCRIPTORS >= files.rlim_cur;
    void *page = is_spare
                     ? MAP_FAILED
                     : mmap(NULL, mapped_size(), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);

    if (page == MAP_FAILED) {
        close(descriptor);
        errno = is_spare ? EMFILE : ENOBUFS;
        return false;
    }
    *ring = (struct ring){page, descriptor};
    open_rings++;
    return true;
}

void ring_close(struct ring *ring)
{
    if (!ring->page)
        return;
    munmap(ring->page, mapped_size());
    close(ring->descriptor);
    *ring = (struct ring){0};
    open_rings--;
}

void ring_drain(struct ring *ring, void (*visit)(const struct perf_event_header *, void *),
                void *context)
{
    if (!ring->page)
        return;
    const char *data = (const char *)ring->page + getpagesize();
    uint64_t head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
    size_t size = data_size();

    for (uint64_t tail = ring->page->data_tail; tail < head;) {
        size_t at = tail & (size - 1);
        const struct perf_event_header *header = (const void *)(data + at);
        uint64_t joined[LONGEST_RECORD / sizeof(uint64_t)];

        tail = header->size ? tail + header->size : head;
        if (at + header->size <= size) {
            visit(header, context);
        } else if (header->size <= sizeof joined) {
            memcpy(mempcpy(joined, header, size - at), data, at + header->size - size);
            visit((const void *)joined, context);
        }
    }
    __atomic_store_n(&ring->page->data_tail, head, __ATOMIC_RELEASE);
}
