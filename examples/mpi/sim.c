/* An MPI job to practise on: healthy, or with the faults that you name.
 *
 *     mpicc -O2 -o sim sim.c
 *     mpirun -n 4 start_telemetry_run.sh --out runs --step step -- ./sim 20 leak=2
 *
 * The first argument is the seconds to run. The faults:
 *
 *     slow=RANK   has eight times the work of the others, which wait for it
 *     late=RANK   works on alone for as long again, when the others have ended
 *     leak=RANK   loses 16 MiB a second, 512 MiB at most
 *     fail=RANK   exits with status 3 at half time
 *     idle=HOST   gives its ranks no work
 *
 * At the end each rank says where it ran, and how much CPU time it took.
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SLOWNESS = 8, LEAK_MIB_PER_S = 16, MOST_LEAKED_MIB = 512, FAILURE = 3 };

static const double step_cpu_seconds = 0.05;

struct faults {
    bool slow, late, leak, fail, idle;
};

/* Being volatile, it keeps the compiler from leaving the allocation out. */
static char *volatile lost;

static double seconds_of(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void spin(clockid_t clock, double seconds)
{
    double end = seconds_of(clock) + seconds;

    while (seconds_of(clock) < end)
        for (volatile int i = 0; i < 100000; i++)
            continue;
}

static void leak_up_to(double mib)
{
    static int leaked;

    for (; leaked < mib && leaked < MOST_LEAKED_MIB; leaked++)
        if ((lost = malloc(1 << 20)))
            memset(lost, 1, 1 << 20);
}

/* Returns the latest of the ranks' times. It sleeps meanwhile, where MPI_Allreduce would spin and
 * make a rank that waits look as busy as one that works. */
static double agree_on(double elapsed)
{
    MPI_Request request;
    int done = 0;

    MPI_Iallreduce(MPI_IN_PLACE, &elapsed, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD, &request);
    while (MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done)
        usleep(5000);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return elapsed;
}

static void solve(int rank, double seconds, struct faults faults)
{
    double start = seconds_of(CLOCK_MONOTONIC), elapsed = 0;

    for (int step = 1; elapsed < seconds; step++) {
        if (!faults.idle)
            spin(CLOCK_THREAD_CPUTIME_ID, step_cpu_seconds * (faults.slow ? SLOWNESS : 1));
        if (faults.leak)
            leak_up_to(elapsed * LEAK_MIB_PER_S);
        elapsed = agree_on(seconds_of(CLOCK_MONOTONIC) - start);
        if (faults.fail && elapsed >= seconds / 2)
            exit(FAILURE);
        if (rank == 0)
            printf("step %d\n", step);
    }
}

static bool is_named(char **arguments, const char *fault, const char *whose)
{
    char wanted[MPI_MAX_PROCESSOR_NAME + 8];

    snprintf(wanted, sizeof wanted, "%s=%s", fault, whose);
    while (*arguments && strcmp(*arguments, wanted) != 0)
        arguments++;
    return *arguments;
}

int main(int argc, char **argv)
{
    double seconds = argc > 1 ? strtod(argv[1], NULL) : 20;
    char host[MPI_MAX_PROCESSOR_NAME], number[16];
    int rank, ranks, length;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Get_processor_name(host, &length);
    snprintf(number, sizeof number, "%d", rank);
    struct faults faults = {.slow = is_named(argv, "slow", number),
                            .late = is_named(argv, "late", number),
                            .leak = is_named(argv, "leak", number),
                            .fail = is_named(argv, "fail", number),
                            .idle = is_named(argv, "idle", host)};

    solve(rank, seconds, faults);
    MPI_Finalize();
    if (faults.late)
        spin(CLOCK_MONOTONIC, seconds);
    printf("rank %d of %d on %s took %.2f s of CPU\n", rank, ranks, host,
           seconds_of(CLOCK_PROCESS_CPUTIME_ID));
    return EXIT_SUCCESS;
}
