/* misbehave MODE SECONDS: a job with one fault, or none, for tcheck to find. MODE is healthy,
 * one-core, leak, slowing, io-wait or stall. It prints a line for each step. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

constexpr int MIB = 1 << 20;
constexpr int MOST_THREADS = 256;

static void *spin_until(void *deadline)
{
    while (clock_steady() < *(const int64_t *)deadline)
        continue;
    return NULL;
}

static void compute(long threads, int64_t duration)
{
    pthread_t others[MOST_THREADS];
    int64_t deadline = clock_steady() + duration;
    long count = 0;

    while (count + 1 < threads && count < MOST_THREADS &&
           pthread_create(&others[count], NULL, spin_until, &deadline) == 0)
        count++;
    spin_until(&deadline);
    while (count--)
        pthread_join(others[count], NULL);
}

static void leak(void)
{
    static void *volatile kept;
    void **more = memset(malloc((size_t)4 * MIB), 1, (size_t)4 * MIB);

    *more = kept;
    kept = more;
}

static void wait_for_disk(int64_t duration)
{
    static char block[4 * MIB];
    int file = open(".", O_TMPFILE | O_WRONLY | O_SYNC, 0600);

    for (int64_t deadline = clock_steady() + duration; clock_steady() < deadline;)
        if (pwrite(file, block, sizeof block, 0) < 0)
            exit(EXIT_FAILURE);
    close(file);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const char *mode = argv[1];
    long cores = strcmp(mode, "one-core") == 0 ? 1 : sysconf(_SC_NPROCESSORS_ONLN);
    int64_t end = clock_steady() + strtol(argv[2], NULL, 10) * NANOS;

    puts("Solving");
    for (int step = 1; clock_steady() < end; step++) {
        if (strcmp(mode, "leak") == 0)
            leak();
        if (strcmp(mode, "stall") == 0 && step > 5) {
            clock_sleep(end - clock_steady());
            return EXIT_FAILURE;
        }
        if (strcmp(mode, "io-wait") == 0)
            wait_for_disk(MILLISECONDS(200));
        else
            compute(cores, MILLISECONDS(strcmp(mode, "slowing") == 0 ? 100 + 10 * step : 200));
        printf("step %d\n", step);
    }
    return EXIT_SUCCESS;
}
