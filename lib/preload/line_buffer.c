/* trun preloads this into a job whose stdout is trun's pipe, so that lines come as they are
 * written.
 *
 * stdbuf(1) does nearly the same, but also slows down the pipes and files that the job sets up for
 * itself, and keeps programs built with AddressSanitizer from starting. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

__attribute__((constructor)) static void buffer_by_line(void)
{
    const char *inode = getenv("TRUN_STDOUT");
    struct stat status;

    if (inode && fstat(STDOUT_FILENO, &status) == 0 && S_ISFIFO(status.st_mode) &&
        status.st_ino == strtoull(inode, NULL, 10))
        setvbuf(stdout, NULL, _IOLBF, 0);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): AddressSanitizer asks for this name. */
const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
/* NOLINTEND(bugprone-reserved-identifier) */
