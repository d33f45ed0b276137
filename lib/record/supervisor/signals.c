#include "record/supervisor/signals.h"

#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/syscalls.h"

/* A batch system signals the processes of a job one by one, all within this time. */
#define BROADCAST_TIME MILLISECONDS(50)

void signals_open(struct signals *signals, char *command)
{
    sigfillset(&signals->handled);
    sigdelset(&signals->handled, SIGTTIN);
    sigdelset(&signals->handled, SIGTTOU);
    sigprocmask(SIG_BLOCK, &signals->handled, &signals->original_mask);
    signals->children_ignored = signal(SIGCHLD, SIG_DFL) == SIG_IGN;
    signals->inside = signal_probe_start(&signals->handled, command, false);
    signals->outside = signal_probe_start(&signals->handled, command, true);
}

void signals_close(const struct signals *signals)
{
    signal_probe_end(signals->inside);
    signal_probe_end(signals->outside);
}

void signals_restore(const struct signals *signals)
{
    if (signals->children_ignored)
        signal(SIGCHLD, SIG_IGN);
    sigprocmask(SIG_SETMASK, &signals->original_mask, NULL);
}

int signals_wait(const struct signals *signals, int64_t timeout)
{
    struct timespec limit = {timeout / NANOS, timeout % NANOS};
    siginfo_t info;
    int number = sigtimedwait(&signals->handled, &info, timeout < 0 ? NULL : &limit);

    /* A SIGPIPE or SIGXFSZ from a write of our own is not for the job. */
    if (number < 0 || ((number == SIGPIPE || number == SIGXFSZ) && info.si_pid == getpid()))
        return 0;
    return number;
}

bool signals_would_end_job(const struct signals *signals, int number)
{
    struct sigaction action;

    return number && number != SIGCHLD && number != SIGWINCH && number != SIGURG &&
           number != SIGCONT && number != SIGTSTP &&
           !sigismember(&signals->original_mask, number) && sigaction(number, NULL, &action) == 0 &&
           action.sa_handler != SIG_IGN;
}

static void drop_held(struct signals *signals, int number)
{
    size_t kept = 0;

    for (size_t i = 0; i < signals->held_count; i++)
        if (signals->held[i].number != number)
            signals->held[kept++] = signals->held[i];
    signals->held_count = kept;
}

void signals_hold(struct signals *signals, int number)
{
    if (number == SIGCONT)
        drop_held(signals, SIGTSTP);
    signals->held[signals->held_count++] = (struct held_signal){number, clock_steady()};
}

static void forward_oldest(struct signals *signals, pid_t job, int64_t started)
{
    int number = signals->held[0].number;
    int64_t earliest = signals->held[0].time - 10 * BROADCAST_TIME;
    int64_t since = earliest > started ? earliest : started;
    bool to_group = signal_probe_saw(signals->inside, number, since);
    bool job_has_it =
        getpgid(job) == getpgrp() ? to_group : signal_probe_saw(signals->outside, number, since);
    sigset_t same = signal_set_of(number);

    memmove(signals->held, signals->held + 1, --signals->held_count * sizeof *signals->held);
    if (!job_has_it)
        kill(job, number);
    /* The probe's answer also covers repeats that are held or pending. timeout(1), for one, signals
     * our pid and then the group, which must count as one signal. */
    if (to_group) {
        drop_held(signals, number);
        sigtimedwait(&same, NULL, &(struct timespec){0});
    }
    if (number == SIGTSTP)
        signals_stop(signals);
}

int64_t signals_forward(struct signals *signals, pid_t job, int64_t started)
{
    while (signals->held_count) {
        int64_t left = signals->held[0].time + BROADCAST_TIME - clock_steady();

        if (left > 0 && signals->held_count < SIGNALS_MOST_HELD)
            return left;
        if (left > 0)
            clock_sleep(left);
        forward_oldest(signals, job, started);
    }
    return -1;
}

void signals_stop(struct signals *signals)
{
    sigset_t pending, only = signal_set_of(SIGTSTP);

    drop_held(signals, SIGTSTP);
    if (sigpending(&pending) == 0 && sigismember(&pending, SIGCONT))
        return;
    raise(SIGTSTP);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    sigprocmask(SIG_BLOCK, &only, NULL);
}

void signals_die_by(int number)
{
    sigset_t only = signal_set_of(number);

    prctl(PR_SET_DUMPABLE, 0);
    signal(number, SIG_DFL);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    _exit(128 + number);
}
