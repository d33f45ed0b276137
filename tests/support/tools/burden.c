/* burden STEP [ARGUMENT]...: uses known amounts of things, one step after another. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

constexpr int MIB = 1 << 20;

static void burn(double seconds)
{
    for (clock_t end = clock() + (clock_t)(seconds * CLOCKS_PER_SEC); clock() < end;)
        continue;
}

static void touch(size_t size, int keep)
{
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    madvise(memory, size, MADV_NOHUGEPAGE);
    memset(memory, 1, size);
    if (!keep)
        munmap(memory, size);
}

static void write_away(int mebibytes)
{
    static char zeros[MIB];

    for (int sink = open("/dev/null", O_WRONLY); mebibytes--;)
        if (write(sink, zeros, MIB) != MIB)
            abort();
}

static void *take_steps(void *steps)
{
    pthread_t thread;

    for (char **step = steps; step[0] && step[1]; step += 2) {
        double amount = strtod(step[1], NULL);

        if (strcmp(*step, "burn") == 0)
            burn(amount);
        else if (strcmp(*step, "hold") == 0 || strcmp(*step, "touch") == 0)
            touch((size_t)amount * MIB, **step == 'h');
        else if (strcmp(*step, "write") == 0)
            write_away((int)amount);
        else if (strcmp(*step, "naps") == 0)
            for (int i = 0; i < amount; i++)
                usleep(200);
        else if (strcmp(*step, "name") == 0)
            prctl(PR_SET_NAME, step[1]);
        else if (strcmp(*step, "make") == 0)
            close(creat(step[1], 0666));
        else if (strcmp(*step, "until") == 0)
            for (int i = 0; i < 3000 && access(step[1], F_OK) != 0; i++)
                usleep(20000);
        else if (strcmp(*step, "ignore") == 0)
            signal(SIGCHLD, SIG_IGN);
        else if (strcmp(*step, "run") == 0 && /* NOLINTNEXTLINE(bugprone-command-processor) */
                 system(step[1]) == 127 << 8)
            abort();
        /* The steps after this one are a new thread's, and the first thread stays or leaves. */
        if (strcmp(*step, "thread") == 0 &&
            pthread_create(&thread, NULL, take_steps, step + 2) == 0) {
            if (strcmp(step[1], "alone") == 0)
                pthread_exit(NULL);
            pthread_join(thread, NULL);
        }
    }
    _exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
    take_steps(argv + (argc > 0));
}
