/* For LD_PRELOAD: calls on paths that have HANG_IN in them wait while the file HANG_WHILE is there,
 * as they do on a file system whose server has gone. */
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static void hang_on_path(const char *path)
{
    const char *part = getenv("HANG_IN"), *flag = getenv("HANG_WHILE");

    while (part && flag && strstr(path, part) && access(flag, F_OK) == 0)
        usleep(20000);
}

static void hang_on_descriptor(int descriptor)
{
    char link[40], path[PATH_MAX] = "";

    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (readlink(link, path, sizeof path - 1) > 0)
        hang_on_path(path);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved. */
int open(const char *path, int flags, ...)
{
    va_list arguments;

    va_start(arguments, flags);
    int mode = flags & O_CREAT ? va_arg(arguments, int) : 0;

    va_end(arguments);
    hang_on_path(path);
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

int openat(int folder, const char *path, int flags, ...)
{
    va_list arguments;

    va_start(arguments, flags);
    int mode = flags & O_CREAT ? va_arg(arguments, int) : 0;

    va_end(arguments);
    hang_on_descriptor(folder);
    return (int)syscall(SYS_openat, folder, path, flags, mode);
}

int mkdir(const char *path, mode_t mode)
{
    hang_on_path(path);
    return (int)syscall(SYS_mkdirat, AT_FDCWD, path, mode);
}

ssize_t write(int descriptor, const void *bytes, size_t count)
{
    hang_on_descriptor(descriptor);
    return syscall(SYS_write, descriptor, bytes, count);
}

int close(int descriptor)
{
    hang_on_descriptor(descriptor);
    return (int)syscall(SYS_close, descriptor);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
