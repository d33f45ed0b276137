#include "preload/resident.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "process/proc.h"

/* Nanoseconds for which a reading is reused: few pages come or go in that time. Short blocks, and
 * threads that would queue for the file, share one reading. */
constexpr int CACHE_TIME = 10000;

/* Above the descriptors that shells redirect, yet below 64, so the kernel's table need not grow. */
constexpr int LOWEST_DESCRIPTOR = 50;

/* Our descriptor is tagged with F_SETSIG, as F_GETSIG is cheaper than fstat. Signal 32 is never
 * sent, and no program chooses it, because libc reserves it. */
constexpr int OWN_MARK = 32;

static struct resident {
    _Atomic int64_t time;
    _Atomic double size;
    _Atomic uint64_t bytes_read;
    atomic_bool opening;
    atomic_int descriptor;
} resident;

/* The program may have closed the descriptor, or given its number to a file of its own. */
static bool is_ours(int descriptor)
{
    return descriptor > 0 && fcntl(descriptor, F_GETSIG) == OWN_MARK;
}

static void open_again(void)
{
    int first = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);

    if (first < 0)
        return;
    int descriptor = fcntl(first, F_DUPFD_CLOEXEC, LOWEST_DESCRIPTOR);

    close(first);
    if (fcntl(descriptor, F_SETSIG, OWN_MARK) == 0 && is_ours(descriptor))
        resident.descriptor = descriptor;
    else
        close(descriptor);
}

/* Once the main thread has exited, statm has only zeros. */
static double size_in(struct text statm)
{
    text_word(&statm);
    double pages = proc_number(text_word(&statm));

    return pages > 0 ? pages * getpagesize() : NAN;
}

static double read_size(void)
{
    char text[128];

    if (!is_ours(resident.descriptor)) {
        if (atomic_exchange(&resident.opening, true))
            return resident_size_uncached();
        if (!is_ours(resident.descriptor)) {
            resident.descriptor = -1;
            open_again();
        }
        resident.opening = false;
    }
    ssize_t count = pread(resident.descriptor, text, sizeof text, 0);

    if (count <= 0)
        return NAN;
    resident.bytes_read += (uint64_t)count;
    return size_in((struct text){text, (size_t)count});
}

double resident_size(int64_t now)
{
    int cancelling;

    if (now - resident.time < CACHE_TIME)
        return resident.size;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    double size = read_size();

    pthread_setcancelstate(cancelling, NULL);
    resident.size = size;
    resident.time = now;
    return size;
}

double resident_size_uncached(void)
{
    char buffer[PROC_ROOM];

    return size_in(proc_read((struct proc_file){"statm", .folder = "/proc/self"}, buffer));
}

double resident_bytes_read(void)
{
    return (double)resident.bytes_read;
}

void resident_reset(void)
{
    if (is_ours(resident.descriptor))
        close(resident.descriptor);
    memset(&resident, 0, sizeof resident);
}
