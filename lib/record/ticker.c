#include "record/ticker.h"

#include "base/syscalls.h"

/* Never runs, as SIGALRM is blocked. trun sends that signal only if SigCgt shows a handler. */
static void on_alarm(int number)
{
    (void)number;
}

void ticker_open(struct ticker *ticker, int64_t interval, int64_t origin)
{
    sigset_t alarm = signal_set_of(SIGALRM);

    *ticker = (struct ticker){interval, origin};
    sigprocmask(SIG_BLOCK, &alarm, NULL);
    signal(SIGALRM, on_alarm);
}

bool ticker_wait(const struct ticker *ticker, int64_t shortest)
{
    sigset_t alarm = signal_set_of(SIGALRM);
    int64_t wait = ticker->interval - (clock_real() - ticker->origin) % ticker->interval;

    wait += wait < shortest ? ticker->interval : 0;
    return sigtimedwait(&alarm, NULL, &(struct timespec){wait / NANOS, wait % NANOS}) == SIGALRM;
}
