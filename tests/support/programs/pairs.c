/* Prints what a start and a stop take together, in microseconds: in a tight loop, and with so much
 * work between the calls that each has to ask the kernel for the resident size. */
#include <procmon.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double microseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static double after_work(void (*call)(const char *))
{
    double start = microseconds() + 15;

    while (microseconds() < start)
        continue;
    call("spaced");
    return microseconds() - start;
}

static int rising(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void)
{
    constexpr int TIGHT = 10000000;
    constexpr int SPACED = 50000;
    static double spaced[SPACED];
    clock_t start = clock();

    for (int i = 0; i < TIGHT; i++) {
        procmon_start("tight");
        procmon_stop("tight");
    }
    double tight = 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / TIGHT;

    for (int i = 0; i < SPACED; i++) {
        spaced[i] = after_work(procmon_start);
        spaced[i] += after_work(procmon_stop);
    }
    qsort(spaced, SPACED, sizeof *spaced, rising);
    printf("%.2f %.2f\n", tight, spaced[SPACED / 2]);
}
