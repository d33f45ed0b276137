/* trun --flush preloads this, so that C, C++, Fortran and Perl programs write each line of the
 * recorded stdout at once.
 *
 * stdbuf(1) does nearly the same, but also slows down the pipes and files that the job sets up for
 * itself, and keeps programs built with AddressSanitizer from starting.
 *
 * It is linked with -nostdlib, and calls only symbols that every glibc and musl exports, so that
 * programs still start on an older node. That rules out fstat and _FORTIFY_SOURCE. */
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

typedef int stream_function(FILE *stream);

/* Before glibc 2.34, most programs have no dlsym; but glibc has these other names. */
#pragma weak dlsym
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
extern stream_function _IO_fclose __attribute__((weak)), _IO_fflush __attribute__((weak));

static FILE *line_buffered;
static bool is_perl_starting;

/* These start programs under another root, where the loader would complain that we are missing. */
static const char *const launchers[] = {"apptainer", "bwrap",       "ch-run",
                                        "chroot",    "proot",       "shifter",
                                        "unshare",   "singularity", "enroot-nsenter"};

static void remove_from_preload(void)
{
    char *list = getenv("LD_PRELOAD"), *name = list ? strstr(list, "/line_buffer.so") : NULL;

    if (!name)
        return;
    char *start = name, *rest = name + strlen("/line_buffer.so");

    while (start > list && *start != ':' && *start != ' ')
        start--;
    memmove(start, rest, strlen(rest) + 1);
}

static bool writes_to_recorder(void)
{
    const char *recorded = secure_getenv("TRUN_STDOUT");
    char actual[PATH_MAX] = "";

    return recorded && readlink("/proc/self/fd/1", actual, sizeof actual - 1) > 0 &&
           strcmp(recorded, actual) == 0;
}

/* gfortran's library has its own buffer, and asks for this setting before our constructor runs. In
 * the environment, it would also reach programs whose stdout is another file. */
char *getenv(const char *name)
{
    char *value = secure_getenv(name);

    if (!value && strcmp(name, "GFORTRAN_UNBUFFERED_PRECONNECTED") == 0 && writes_to_recorder())
        return "y";
    if (strcmp(name, "PERLIO") == 0)
        is_perl_starting = writes_to_recorder();
    return value;
}

/* Perl has its own buffers too. It reads PERLIO once, then opens its standard streams, and buffers
 * by line those that isatty calls terminals. Only that one question gets a false answer. */
int isatty(int fd)
{
    struct termios settings;

    if (is_perl_starting && fd == STDOUT_FILENO) {
        is_perl_starting = false;
        return 1;
    }
    return ioctl(fd, TCGETS, &settings) == 0;
}

[[gnu::constructor]] static void buffer_by_line(void)
{
    int error = errno;

    if (writes_to_recorder() && setvbuf(stdout, NULL, _IOLBF, 0) == 0)
        line_buffered = stdout;
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++)
        if (strcmp(program_invocation_short_name, launchers[i]) == 0)
            remove_from_preload();
    errno = error;
}

/* stdio drops a line that it cannot write. With full buffering the final fflush or fclose would
 * have failed instead, and a program may check only that, so the error is repeated there. */
static int call_and_check(stream_function **real, const char *name, stream_function *alias,
                          FILE *stream)
{
    bool has_lost = line_buffered && (!stream || stream == line_buffered) && ferror(line_buffered);

    if (!*real)
        *real = dlsym ? __extension__(stream_function *) dlsym(RTLD_NEXT, name) : alias;
    int result = (*real)(stream);

    if (result == 0 && has_lost)
        errno = EIO;
    return has_lost ? EOF : result;
}

int fflush(FILE *stream)
{
    static stream_function *real;

    return call_and_check(&real, "fflush", _IO_fflush, stream);
}

int fclose(FILE *stream)
{
    static stream_function *real;
    bool is_ours = stream == line_buffered;
    int result = call_and_check(&real, "fclose", _IO_fclose, stream);

    if (is_ours)
        line_buffered = NULL;
    return result;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): AddressSanitizer asks for this name. */
const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
/* NOLINTEND(bugprone-reserved-identifier) */
