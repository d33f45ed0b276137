/* A program that computes and writes a checkpoint in turns. Where does its time go?
 *
 *     phases [SECONDS] && procmon_report.sh procmon_*.txt
 *
 * On the page of the CPU, the line is at 100% in "compute" and falls in "checkpoint", where the
 * program waits for its writes. The table has the time of each. */
#include <procmon.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

constexpr int ROUNDS = 3;
constexpr int PIECES = 32;
constexpr int PIECE_SIZE = 1 << 20;

static unsigned char field[PIECE_SIZE];

static void compute(double seconds)
{
    procmon_start("compute");
    for (clock_t end = clock() + (clock_t)(seconds * CLOCKS_PER_SEC); clock() < end;)
        for (size_t i = 1; i < sizeof field; i++)
            field[i] = (unsigned char)(5 * field[i - 1] + field[i] + 1);
    procmon_stop("compute");
}

/* The pauses make any disk as slow as a busy parallel file system. */
static int checkpoint(FILE *file, double seconds)
{
    long pause = (long)(1e6 * seconds / PIECES);
    int ok = fseek(file, 0, SEEK_SET) == 0;

    procmon_start("checkpoint");
    for (int i = 0; ok && i < PIECES; i++) {
        ok = fwrite(field, sizeof field, 1, file) == 1 && fflush(file) == 0;
        nanosleep(&(struct timespec){pause / 1000000, pause % 1000000 * 1000}, NULL);
    }
    ok = ok && fsync(fileno(file)) == 0;
    procmon_stop("checkpoint");
    return ok;
}

int main(int argc, char **argv)
{
    double seconds = (argc > 1 ? strtod(argv[1], NULL) : 18) / (2 * ROUNDS);
    FILE *file = tmpfile();
    int ok = file != NULL;

    for (int round = 0; ok && round < ROUNDS; round++) {
        compute(seconds);
        ok = checkpoint(file, seconds);
    }
    if (!ok)
        perror("checkpoint");
    if (file)
        fclose(file);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
