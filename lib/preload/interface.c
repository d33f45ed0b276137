/* The public functions of libprocmon, and its constructor and destructor. */
#include <errno.h>
#include <stdlib.h>

#include "preload/blocks.h"
#include "preload/exported.h"
#include "preload/monitor.h"
#include "preload/procmon.h"
#include "process/machine.h"

/* As Fortran calls them, with the length of the name after it. */
void procmon_start_(const char *name, size_t length);
void procmon_stop_(const char *name, size_t length);

/* The entry points of a second copy of the library, as when a statically linked program also has it
 * preloaded. That copy then records for both. */
static void (*other_start)(const char *, size_t), (*other_stop)(const char *, size_t);

/* In a static link, priority 101 puts these before and after the program's own. */
[[gnu::constructor(101)]] static void at_start(void)
{
    int error = errno;

    FIND_NEXT(other_start, "procmon_start_");
    FIND_NEXT(other_stop, "procmon_stop_");
    /* ThreadSanitizer would fail the program for our descriptors, and for a thread after fork. */
    if (!other_start && !dlsym(RTLD_DEFAULT, "__tsan_init")) {
        monitor_start();
        at_quick_exit(monitor_finish);
    }
    dlerror();
    errno = error;
}

[[gnu::destructor(101)]] static void at_end(void)
{
    monitor_finish();
}

static struct text name_of(const char *name, size_t length)
{
    if (length > BLOCK_LONGEST_NAME) {
        /* Do not cut within a UTF-8 character. */
        for (length = BLOCK_LONGEST_NAME; length && (name[length] & 0xc0) == 0x80;)
            length--;
    }
    while (length && name[length - 1] == ' ')
        length--;
    return (struct text){name, length};
}

static void start(const char *name, size_t length)
{
    if (other_start)
        other_start(name, length);
    else if (monitor_is_recording())
        blocks_start(name_of(name, length));
}

static void stop(const char *name, size_t length)
{
    if (other_stop)
        other_stop(name, length);
    else if (monitor_is_recording())
        blocks_stop(name_of(name, length));
}

EXPORTED void procmon_start(const char *name)
{
    if (name)
        start(name, strlen(name));
}

EXPORTED void procmon_stop(const char *name)
{
    if (name)
        stop(name, strlen(name));
}

EXPORTED void procmon_start_(const char *name, size_t length)
{
    start(name, length);
}

EXPORTED void procmon_stop_(const char *name, size_t length)
{
    stop(name, length);
}

EXPORTED double procmon_available_mib(void)
{
    int error = errno;
    double room = machine_room();

    errno = error;
    return room / MEBIBYTE;
}
