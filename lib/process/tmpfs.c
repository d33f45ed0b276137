#include "process/tmpfs.h"

#include "process/proc.h"

/* A write is counted when it returns, so a rise waits this long for it. */
#define LONGEST_WRITE (2 * NANOS)

/* No core fills more bytes of new pages in a second. */
static const double fastest_fill = 50e9;

/* Returns what is left of `amount`. */
static double take_from(double *part, double amount)
{
    double taken = smaller(*part, amount);

    *part -= taken;
    return amount - taken;
}

void tmpfs_update(struct tmpfs *tmpfs, double sum, double written, double cpu)
{
    double rise = tmpfs->started ? sum - tmpfs->sum : 0, busy = cpu - tmpfs->cpu;
    double writes = larger(written - tmpfs->written, 0);
    int64_t now = clock_steady();

    if (rise > 0 && busy > 0) {
        tmpfs->recent += smaller(rise, busy * fastest_fill);
        tmpfs->risen_at = now;
    } else if (rise < 0) {
        /* A job that has not run has removed nothing. */
        double fall = take_from(&tmpfs->recent, -rise);

        take_from(&tmpfs->unexplained, busy > 0 ? take_from(&tmpfs->own, fall) : fall);
    }
    tmpfs->own += writes - take_from(&tmpfs->recent, writes);
    if (now - tmpfs->risen_at > LONGEST_WRITE) {
        tmpfs->unexplained += tmpfs->recent;
        tmpfs->recent = 0;
    }
    tmpfs->own = smaller(tmpfs->own, sum);
    tmpfs->sum = sum;
    tmpfs->written = written;
    tmpfs->cpu = cpu;
    tmpfs->started = true;
}
