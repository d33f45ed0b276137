/* Four processes do the same work, but one of them forgets to free its memory. Which?
 *
 *     leak [SECONDS] && procmon_report.sh procmon_*.txt
 *
 * On the page of resident memory one line climbs, and in the table the block "step" has grown. The
 * program calls procmon_available_mib to stop leaking in time, and never leaks more than 200 MiB.
 */
#include <procmon.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

constexpr int PROCESSES = 4;
constexpr int LEAKING = 2;
constexpr int STEPS = 50;
constexpr int STEP_MIB = 4;
constexpr int SPARE_MIB = 256;

/* Being volatile, it keeps the compiler from leaving the allocation out. */
static char *volatile buffer;

static void step(int leaks)
{
    const size_t size = (size_t)STEP_MIB << 20;

    procmon_start("step");
    if ((buffer = malloc(size)))
        memset(buffer, 1, size);
    if (!leaks || procmon_available_mib() < SPARE_MIB)
        free(buffer);
    procmon_stop("step");
}

static void work(int rank, double seconds)
{
    long pause = (long)(1e6 * seconds / STEPS);

    for (int i = 0; i < STEPS; i++) {
        step(rank == LEAKING);
        nanosleep(&(struct timespec){pause / 1000000, pause % 1000000 * 1000}, NULL);
    }
}

int main(int argc, char **argv)
{
    int rank = PROCESSES - 1;

    while (rank > 0 && fork() != 0)
        rank--;
    work(rank, argc > 1 ? strtod(argv[1], NULL) : 10);
    while (wait(NULL) > 0)
        continue;
    return EXIT_SUCCESS;
}
