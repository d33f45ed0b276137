#include "preload/monitor.h"

#include <errno.h>
#include <link.h>
#include <linux/capability.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "preload/blocks.h"
#include "preload/output_files.h"
#include "preload/resident.h"
#include "preload/settings.h"

#define REQUEST_TIMEOUT (2 * NANOS)
#define EXIT_CHECK_PERIOD MILLISECONDS(100)
#define LONGEST_SLEEP NANOS

constexpr int UNSHARE_FIRST = 1 << 1; /* CLOSE_RANGE_UNSHARE, which older headers lack */

static struct monitor {
    pid_t pid, tid; /* of the process, and of the monitor thread */
    pthread_t thread;
    atomic_bool recording, paused, joined;
    atomic_uint requests;
    atomic_uint asked, answered; /* counts of requests */
    atomic_bool has_exit_thread, must_exit;
    sigset_t main_thread_mask;
    struct output_files files;
} monitor;

static pthread_key_t main_thread_key;

/* The default stack size is RLIMIT_STACK, which may be most of the address space. */
static size_t stack_size = 128 << 10;

static void futex_wait(atomic_uint *word, unsigned from, int64_t deadline)
{
    int64_t left = deadline - clock_steady();

    if (left > 0)
        syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, from,
                &(struct timespec){left / NANOS, left % NANOS}, NULL, 0);
}

static void futex_wake(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

bool monitor_is_recording(void)
{
    return monitor.recording;
}

void monitor_ask(unsigned requests)
{
    if (!monitor.recording || monitor.pid != getpid())
        return;
    int error = errno;
    int64_t deadline = clock_steady() + REQUEST_TIMEOUT;

    monitor.requests |= requests;
    unsigned ticket = ++monitor.asked;

    futex_wake(&monitor.asked);
    for (unsigned answered; (int)((answered = monitor.answered) - ticket) < 0 &&
                            monitor.recording && clock_steady() < deadline;)
        futex_wait(&monitor.answered, answered, deadline);
    errno = error;
}

static void write_finished_blocks(void)
{
    monitor_ask(MONITOR_BLOCKS);
}

/* False if the thread is still at work, as on a disk that hangs. */
static bool join(void)
{
    if (monitor.recording || monitor.pid != getpid())
        return false;
    if (!atomic_exchange(&monitor.joined, true))
        pthread_join(monitor.thread, NULL);
    return true;
}

void monitor_finish(void)
{
    monitor_ask(MONITOR_END);
    join();
}

static void note_highest(pid_t descriptor, void *highest)
{
    *(int *)highest = descriptor;
}

/* Gives this thread an empty descriptor table of its own. A copy of the program's descriptors would
 * keep its pipes from closing. */
static bool unshare_descriptors(void)
{
    int highest = 0;

#ifdef SYS_close_range
    if (syscall(SYS_close_range, 0, ~0U, UNSHARE_FIRST) == 0)
        return true;
#endif
    if (unshare(CLONE_FILES) != 0)
        return false;
    /* Listing /proc's fd folder takes a descriptor, and there may be none to spare. */
    close(STDIN_FILENO);
    proc_each_entry(proc_own_file("fd", NULL), note_highest, &highest);
    while (highest)
        close(highest--);
    return true;
}

static bool serve(unsigned requests)
{
    if (requests & MONITOR_COUNT_THREADS)
        monitor.must_exit = process_read(&monitor.files.process) &&
                            output_files_main_thread_is_gone(&monitor.files, 2);
    return (!(requests & MONITOR_SAMPLE) ||
            output_files_write_sample(&monitor.files, 1 + monitor.has_exit_thread)) &&
           output_files_write_blocks(&monitor.files, requests & MONITOR_OPEN_BLOCKS) &&
           !(requests & MONITOR_STOP);
}

/* A main thread that ends by the raw exit system call starts no exit thread. If the monitor is then
 * the only one left, it ends the process itself. */
static void exit_if_last_thread(void)
{
    if (!output_files_main_thread_is_gone(&monitor.files, 1))
        return;
    output_files_write_blocks(&monitor.files, true);
    syscall(SYS_exit_group, output_files_main_thread_status());
}

static void *run_monitor(void *unused)
{
    int64_t due = clock_steady();

    monitor.tid = (pid_t)syscall(SYS_gettid);
    prctl(PR_SET_NAME, "procmon");
    output_files_open(&monitor.files, unshare_descriptors());
    for (bool running = true; running;) {
        unsigned asked = monitor.asked, requests = atomic_exchange(&monitor.requests, 0);
        int64_t now = clock_steady();

        if (now >= due) {
            requests |= MONITOR_SAMPLE;
            due += ((now - due) / settings.interval + 1) * settings.interval;
        } else if (asked == monitor.answered) {
            requests |= MONITOR_COUNT_THREADS;
        }
        monitor.recording = running = serve(requests);
        exit_if_last_thread();
        monitor.answered = asked;
        futex_wake(&monitor.answered);
        if (running)
            futex_wait(&monitor.asked, asked,
                       due - now < LONGEST_SLEEP ? due : now + LONGEST_SLEEP);
    }
    return unused;
}

/* A `stack` of 0 bytes is the default one. */
static bool start_thread(pthread_t *thread, void *(*run)(void *), size_t stack,
                         sigset_t *callers_mask)
{
    pthread_attr_t attributes;
    sigset_t all;

    pthread_attr_init(&attributes);
    if (stack)
        pthread_attr_setstacksize(&attributes, stack);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, callers_mask);
    bool started = pthread_create(thread, &attributes, run, NULL) == 0;

    pthread_sigmask(SIG_SETMASK, callers_mask, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

/* After pthread_exit in the main thread, a process ends with its last thread, but the monitor never
 * ends. Nor can it call exit(), which must flush stdio to descriptors that it lacks. So this thread
 * calls exit() once only it and the monitor are left. */
static void *run_exit_thread(void *unused)
{
    while (monitor.recording) {
        clock_sleep(EXIT_CHECK_PERIOD);
        monitor_ask(MONITOR_COUNT_THREADS);
        if (monitor.must_exit) {
            pthread_sigmask(SIG_SETMASK, &monitor.main_thread_mask, NULL);
            exit(EXIT_SUCCESS);
        }
    }
    join();
    return unused;
}

static void start_exit_thread(void *unused)
{
    pthread_t thread;

    (void)unused;
    if (monitor.pid != getpid())
        return;
    monitor.has_exit_thread = true;
    if (!start_thread(&thread, run_exit_thread, 0, &monitor.main_thread_mask))
        monitor_finish();
}

static void start_monitor(void)
{
    sigset_t mask;

    monitor.recording = true;
    if (!proc_is_usable() || !start_thread(&monitor.thread, run_monitor, stack_size, &mask)) {
        monitor.recording = false;
        return;
    }
    monitor.pid = getpid();
    if (syscall(SYS_gettid) == monitor.pid)
        pthread_setspecific(main_thread_key, &monitor);
    /* The program goes on once there is a first sample, and its descriptors are its own again. */
    write_finished_blocks();
}

static uint32_t capabilities_of(pid_t thread)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, thread};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    int error = errno;

    syscall(SYS_capget, &header, sets);
    errno = error;
    return sets[0].effective;
}

bool monitor_has_other_capabilities(void)
{
    return monitor.recording && capabilities_of(monitor.tid) != capabilities_of(0);
}

bool monitor_pause(void)
{
    if (monitor.pid != getpid() || !monitor.recording || monitor.has_exit_thread ||
        atomic_exchange(&monitor.paused, true))
        return false;
    int error = errno;

    monitor_ask(MONITOR_SAMPLE | MONITOR_STOP);
    if (!join())
        return false;
    /* The kernel still counts a thread for a moment after pthread_join returns. */
    for (int i = 0; i < 1000 && syscall(SYS_tgkill, monitor.pid, monitor.tid, 0) == 0; i++)
        clock_sleep(MILLISECONDS(1));
    errno = error;
    return true;
}

void monitor_resume(void)
{
    int error = errno;

    memset(&monitor, 0, sizeof monitor);
    start_monitor();
    errno = error;
}

/* Any lock may be held by a thread that the child does not have, so nothing is carried over. */
static void start_in_child(void)
{
    int error = errno;
    bool recording = monitor.recording;

    memset(&monitor, 0, sizeof monitor);
    blocks_reset();
    resident_reset();
    if (recording)
        start_monitor();
    errno = error;
}

/* libc allocates the program's thread-local variables from each thread's stack. */
static int add_thread_locals(struct dl_phdr_info *object, size_t unused, void *size)
{
    (void)unused;
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_TLS)
            *(size_t *)size += object->dlpi_phdr[i].p_memsz + object->dlpi_phdr[i].p_align;
    return 0;
}

void monitor_start(void)
{
    if (!settings_read() || !blocks_prepare(write_finished_blocks) ||
        pthread_key_create(&main_thread_key, start_exit_thread) != 0)
        return;
    dl_iterate_phdr(add_thread_locals, &stack_size);
    /* Starting the thread sets up malloc, whose fork handler must run before ours. */
    start_monitor();
    pthread_atfork(NULL, NULL, start_in_child);
}
