/* trun preloads this into a job whose stdout is trun's pipe, so that lines come as they are
 * written.
 *
 * stdbuf(1) does nearly the same, but also slows down the pipes and files that the job sets up for
 * itself, and keeps programs built with AddressSanitizer from starting.
 *
 * It calls only what every glibc has, which fstat is not: a job on an older node, or in an older
 * container, would fail to start. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((constructor)) static void buffer_by_line(void)
{
    const char *inode = getenv("TRUN_STDOUT");
    char ours[64], actual[64] = "";

    if (inode && readlink("/proc/self/fd/1", actual, sizeof actual - 1) > 0 &&
        snprintf(ours, sizeof ours, "pipe:[%s]", inode) > 0 && strcmp(ours, actual) == 0)
        setvbuf(stdout, NULL, _IOLBF, 0);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): AddressSanitizer asks for this name. */
const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
/* NOLINTEND(bugprone-reserved-identifier) */
