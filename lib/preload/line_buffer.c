/* trun --flush preloads this, so that C and C++ programs write each line of the recorded stdout at
 * once.
 *
 * stdbuf(1) does nearly the same, but also slows down the pipes and files that the job sets up for
 * itself, and keeps programs built with AddressSanitizer from starting.
 *
 * It calls only what every glibc and musl has, which fstat and the checks of _FORTIFY_SOURCE are
 * not: a program on an older node, or with another C library, would fail to start. */
#undef _FORTIFY_SOURCE

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* These start programs under another root, where the loader would complain that we are missing. */
static const char *const launchers[] = {"apptainer", "bwrap",       "ch-run",
                                        "chroot",    "proot",       "shifter",
                                        "unshare",   "singularity", "enroot-nsenter"};

static void leave_the_environment(void)
{
    char *list = getenv("LD_PRELOAD"), *name = list ? strstr(list, "/line_buffer.so") : NULL;

    if (!name)
        return;
    char *start = name, *rest = name + strlen("/line_buffer.so");

    while (start > list && *start != ':' && *start != ' ')
        start--;
    memmove(start, rest, strlen(rest) + 1);
}

__attribute__((constructor)) static void buffer_by_line(void)
{
    const char *recorded = getenv("TRUN_STDOUT");
    static char actual[PATH_MAX];
    int error = errno;

    if (recorded && readlink("/proc/self/fd/1", actual, sizeof actual - 1) > 0 &&
        strcmp(recorded, actual) == 0)
        setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++)
        if (strcmp(program_invocation_short_name, launchers[i]) == 0)
            leave_the_environment();
    errno = error;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): AddressSanitizer asks for this name. */
const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
/* NOLINTEND(bugprone-reserved-identifier) */
