/* The job that `make demo` records: 13 seconds in four phases, each with a look of its own. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

constexpr int MIB = 1 << 20;
constexpr int MOST_THREADS = 256;

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void *compute_until(void *deadline)
{
    for (volatile double x = 1; now() < *(const double *)deadline;)
        for (int i = 0; i < 100000; i++)
            x = x * 1.0000001 - 1e-7;
    return NULL;
}

/* Fills memory at an even pace on one core. */
static void load(char *memory, size_t mib, double seconds)
{
    double start = now();

    for (size_t i = 0; i < mib; i++) {
        double due = start + seconds * (double)(i + 1) / (double)mib;

        memset(memory + i * MIB, 1, MIB);
        compute_until(&due);
    }
}

static void solve(double seconds)
{
    pthread_t threads[MOST_THREADS];
    double deadline = now() + seconds;
    long count = 0;

    while (count < sysconf(_SC_NPROCESSORS_ONLN) && count < MOST_THREADS &&
           pthread_create(&threads[count], NULL, compute_until, &deadline) == 0)
        count++;
    while (count--)
        pthread_join(threads[count], NULL);
}

/* Keeps the kernel busy with small writes. */
static void save(const char *memory, double seconds)
{
    FILE *file = tmpfile();

    for (double deadline = now() + seconds; file && now() < deadline;)
        if (pwrite(fileno(file), memory, MIB, 0) < 0)
            break;
    if (file)
        fclose(file);
}

int main(void)
{
    size_t spare = (size_t)sysconf(_SC_AVPHYS_PAGES) / 4 * (size_t)sysconf(_SC_PAGESIZE) / MIB;
    size_t mib = spare < 2048 ? spare + 1 : 2048;
    char *memory = malloc(mib * MIB);

    if (!memory) {
        perror("workload");
        return EXIT_FAILURE;
    }
    printf("loading %zu MiB on one core\n", mib);
    load(memory, mib, 6);
    puts("solving on all cores");
    for (int i = 1; i <= 16; i++) {
        solve(0.25);
        printf("iteration %d\n", i);
    }
    puts("waiting");
    sleep(1);
    puts("saving");
    save(memory, 2);
    free(memory);
    return EXIT_SUCCESS;
}
