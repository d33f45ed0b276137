/* generate_trace NAME PES STEPS: a made-up Projections trace, as NAME.sts and NAME.PE.log. In each
 * step, each PE runs an entry that sends to the next PE, and then waits for the slowest. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

constexpr int ENTRIES = 12;
constexpr int STEP = 1000; /* microseconds */
constexpr int START = 5000;
constexpr int EVENTS_BETWEEN_NOTES = 50;

static FILE *create(char *path)
{
    FILE *file = fopen(path, "w");

    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    free(path);
    return file;
}

static void write_sts(FILE *sts, long pes)
{
    fprintf(sts, "VERSION 11.0\nPROCESSORS %ld\nTIMESTAMP 2027-01-02T08:00:00Z\n", pes);
    fprintf(sts, "CHARE 0 \"Block\" 2\n");
    for (int entry = 0; entry < ENTRIES; entry++)
        fprintf(sts, "ENTRY CHARE %d \"stage%d(GhostMsg* impl_msg)\" 0 0\n", entry, entry);
    fprintf(sts, "END\n");
}

/* The event of the message that starts a step. User events take numbers too. */
static long event_of(long step)
{
    return step + step / EVENTS_BETWEEN_NOTES;
}

static long bytes_of(long step)
{
    return 64L << step % 9;
}

static void write_step(FILE *log, long pe, long pes, long step, double load)
{
    long begin = START + step * STEP + 10 + lrand48() % 20;
    long end = begin + 40 + (long)(load * (700 + (double)(lrand48() % 200)));
    long entry = step % ENTRIES, source = (pe + pes - 1) % pes, event = event_of(step);

    fprintf(log, "15 %ld %ld\n18 %ld %ld\n19 %ld %ld\n", begin - 5, pe, begin - 4, pe, begin - 2,
            pe);
    fprintf(log, "2 19 %ld %ld %ld %ld %ld 0 %ld %ld %ld\n", entry, begin, event, source,
            bytes_of(step), pe, step % 16, begin - 900);
    if ((step + 1) % EVENTS_BETWEEN_NOTES == 0)
        fprintf(log, "13 1 %ld %ld %ld\n", begin + 1, event + 1, pe);
    fprintf(log, "1 19 %ld %ld %ld %ld %ld 12\n", (step + 1) % ENTRIES, end - 20,
            event_of(step + 1), pe, bytes_of(step + 1));
    fprintf(log, "16 %ld %ld\n17 %ld %ld\n", end - 18, pe, end - 13, pe);
    fprintf(log, "3 0 %ld %ld %ld %ld 0 %ld\n14 %ld %ld\n", entry, end, event, source, end - 900,
            end + 3, pe);
}

static void write_log(FILE *log, long pe, long pes, long steps)
{
    fprintf(log, "PROJECTIONS-RECORD 0\n6 %d\n1 19 0 %d 0 %ld 64 0\n14 %d %ld\n", START, START, pe,
            START, pe);
    for (long step = 0; step < steps; step++)
        write_step(log, pe, pes, step,
                   0.6 + 0.4 * sin(9.0 * (double)step / (double)steps + 0.3 * (double)pe));
    fprintf(log, "15 %ld %ld\n7 %ld\n", START + steps * STEP, pe, START + steps * STEP);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    long pes = strtol(argv[2], NULL, 10), steps = strtol(argv[3], NULL, 10);

    for (long pe = 0; pe < pes; pe++) {
        FILE *log = create(memory_format("%s.%ld.log", argv[1], pe));

        write_log(log, pe, pes, steps);
        if (fclose(log) != 0)
            return EXIT_FAILURE;
    }
    FILE *sts = create(memory_format("%s.sts", argv[1]));

    write_sts(sts, pes);
    return fclose(sts) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
