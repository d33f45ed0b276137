/* throng KIND SECONDS: a job that is dear to watch. It prints how many rounds of its work it did.
 *
 *     idle      2,000 threads that sleep, and one that computes
 *     restless  2,000 threads that each wake ten times a second, and one that computes
 *     forks     a fork and an exit after each millisecond of computing
 *     switches  two processes that pass a byte back and forth
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

constexpr int THREADS = 2000;

static void *doze(void *is_restless)
{
    while (usleep(is_restless ? 100000 : 1000000000) == 0)
        continue;
    return NULL;
}

static void start_threads(void *is_restless)
{
    pthread_attr_t small;
    pthread_t thread;

    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 17);
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&thread, &small, doze, is_restless) != 0)
            abort();
}

static void compute(void)
{
    for (volatile int i = 0; i < 500000; i++)
        continue;
}

static void fork_and_wait(void)
{
    if (fork() == 0)
        _exit(EXIT_SUCCESS);
    wait(NULL);
}

static void pass_byte(int to, int from)
{
    char byte = 0;

    if (write(to, &byte, 1) != 1 || read(from, &byte, 1) != 1)
        _exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
    int there[2], back[2];
    long rounds = 0;

    if (argc != 3 || pipe(there) != 0 || pipe(back) != 0)
        return 2;
    bool switches = strcmp(argv[1], "switches") == 0, forks = strcmp(argv[1], "forks") == 0;

    if (switches && fork() == 0)
        for (close(there[1]);;)
            pass_byte(back[1], there[0]);
    if (!switches && !forks)
        start_threads(strcmp(argv[1], "restless") == 0 ? argv : NULL);
    for (int64_t end = clock_steady() + (int64_t)(strtod(argv[2], NULL) * NANOS);
         clock_steady() < end; rounds++) {
        if (switches)
            pass_byte(there[1], back[0]);
        else
            compute();
        if (forks)
            fork_and_wait();
    }
    printf("%ld\n", rounds);
    return EXIT_SUCCESS;
}
