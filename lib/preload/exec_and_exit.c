/* Wrappers of exec and _exit, which run no destructors: they write the last sample and blocks
 * first. Shells and Python's workers end this way.
 *
 * They may be called in a signal handler or after vfork, so they must not use dlsym or malloc. */
#include <alloca.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "preload/exported.h"
#include "preload/monitor.h"

typedef int executor(const char *, char *const *, char *const *);

static executor *next_execve, *next_execvpe;
static int (*next_fexecve)(int, char *const *, char *const *);
static void (*next_exit)(int);

[[gnu::constructor(101)]] static void find_originals(void)
{
    FIND_NEXT(next_execve, "execve");
    FIND_NEXT(next_execvpe, "execvpe");
    FIND_NEXT(next_fexecve, "fexecve");
    FIND_NEXT(next_exit, "_exit");
}

/* Recording goes on, as the exec may fail. */
static void prepare_exec(void)
{
    /* Another library's constructor can come before ours. */
    if (!next_exit)
        find_originals();
    monitor_ask(MONITOR_SAMPLE | MONITOR_OPEN_BLOCKS);
}

EXPORTED int execve(const char *path, char *const argv[], char *const envp[])
{
    prepare_exec();
    return next_execve(path, argv, envp);
}

EXPORTED int execvpe(const char *file, char *const argv[], char *const envp[])
{
    prepare_exec();
    return next_execvpe(file, argv, envp);
}

EXPORTED int fexecve(int fd, char *const argv[], char *const envp[])
{
    prepare_exec();
    return next_fexecve(fd, argv, envp);
}

EXPORTED int execv(const char *path, char *const argv[])
{
    return execve(path, argv, environ);
}

EXPORTED int execvp(const char *file, char *const argv[])
{
    return execvpe(file, argv, environ);
}

static int exec_list(executor *execute, const char *file, const char *first, va_list rest,
                     bool has_environment)
{
    size_t count = 0;
    va_list copy;

    va_copy(copy, rest);
    for (const char *word = first; word; word = va_arg(copy, char *))
        count++;
    va_end(copy);
    char **words = alloca((count + 1) * sizeof *words);

    words[0] = (char *)first;
    for (size_t i = 1; i <= count; i++)
        words[i] = va_arg(rest, char *);
    return execute(file, words, has_environment ? va_arg(rest, char **) : environ);
}

#define EXEC_LIST(name, execute, has_environment)                                                  \
    EXPORTED int name(const char *file, const char *arg, ...)                                      \
    {                                                                                              \
        va_list rest;                                                                              \
                                                                                                   \
        va_start(rest, arg);                                                                       \
        int result = exec_list(execute, file, arg, rest, has_environment);                         \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

EXEC_LIST(execl, execve, false)
EXEC_LIST(execle, execve, true)
EXEC_LIST(execlp, execvpe, false)

EXPORTED void _exit(int status)
{
    monitor_ask(MONITOR_END);
    if (next_exit)
        next_exit(status);
    for (;;)
        syscall(SYS_exit_group, status);
}

EXPORTED void _Exit(int status)
{
    _exit(status);
}
