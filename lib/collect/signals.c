#include "collect/signals.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "collect/child.h"

/* A batch system signals the processes of a job one by one, all within this time. */
#define BROADCAST_TIME MILLISECONDS(50)

enum { ANSWER_TIME = 2000 /* milliseconds */ };

struct question {
    int number;
    int64_t since;
};

static _Noreturn void be_witness(const sigset_t *handled, int socket)
{
    struct pollfd events[] = {{signalfd(-1, handled, SFD_NONBLOCK), POLLIN, 0},
                              {socket, POLLIN, 0}};
    int64_t seen[NSIG] = {0};
    struct signalfd_siginfo signal;
    struct question question;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    child_close_inherited();
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        close(descriptor);
    for (;;) {
        poll(events, 2, -1);
        while (read(events[0].fd, &signal, sizeof signal) == sizeof signal)
            seen[signal.ssi_signo] = clock_steady();
        if (!events[1].revents)
            continue;
        if (read(socket, &question, sizeof question) != sizeof question)
            _exit(EXIT_SUCCESS);
        bool answer = seen[question.number] >= question.since;

        seen[question.number] = 0;
        send(socket, &answer, sizeof answer, 0);
    }
}

/* Under our name and options, "pkill trun" would look like a signal to the whole group. With the
 * job's command line left, what picks the job by that picks the witness too. */
static void take_own_name(char *command)
{
    static const char name[] = "witness";
    size_t room = (size_t)(command - program_invocation_name) - 1;

    prctl(PR_SET_NAME, "signal-witness");
    memset(program_invocation_name, ' ', room);
    memcpy(program_invocation_name, name, room < strlen(name) ? room : strlen(name));
}

static int start_witness(const sigset_t *handled, char *command, bool outside, pid_t *pid)
{
    int ends[2];

    if (!command || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    if ((*pid = fork()) == 0) {
        if (outside)
            setsid();
        close(ends[0]);
        take_own_name(command);
        be_witness(handled, ends[1]);
    }
    close(ends[1]);
    return ends[0];
}

void signals_open(struct signals *signals, char *command)
{
    sigfillset(&signals->handled);
    sigdelset(&signals->handled, SIGTSTP);
    sigdelset(&signals->handled, SIGTTIN);
    sigdelset(&signals->handled, SIGTTOU);
    sigprocmask(SIG_BLOCK, &signals->handled, &signals->original_mask);
    signals->children_ignored = signal(SIGCHLD, SIG_DFL) == SIG_IGN;
    signals->inside = start_witness(&signals->handled, command, false, &signals->witnesses[0]);
    signals->outside = start_witness(&signals->handled, command, true, &signals->witnesses[1]);
}

void signals_close(const struct signals *signals)
{
    for (size_t i = 0; i < COUNT(signals->witnesses); i++)
        if (signals->witnesses[i] > 0 && kill(signals->witnesses[i], SIGKILL) == 0)
            waitpid(signals->witnesses[i], NULL, 0);
}

void signals_restore(const struct signals *signals)
{
    if (signals->children_ignored)
        signal(SIGCHLD, SIG_IGN);
    sigprocmask(SIG_SETMASK, &signals->original_mask, NULL);
}

int signals_wait(const struct signals *signals, int64_t patience)
{
    struct timespec limit = {patience / NANOS, patience % NANOS};
    siginfo_t info;
    int number = sigtimedwait(&signals->handled, &info, patience < 0 ? NULL : &limit);

    /* What a failed write of our own raises is no business of the job's. */
    if (number < 0 || ((number == SIGPIPE || number == SIGXFSZ) && info.si_pid == getpid()))
        return 0;
    return number;
}

bool signals_would_end_job(const struct signals *signals, int number)
{
    struct sigaction action;

    return number && number != SIGCHLD && number != SIGWINCH && number != SIGURG &&
           number != SIGCONT && !sigismember(&signals->original_mask, number) &&
           sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN;
}

/* A witness that has been stopped gives no answer, and must not stop us. */
static bool witness_saw(int witness, struct question question)
{
    bool answer = false;

    while (recv(witness, &answer, sizeof answer, MSG_DONTWAIT) > 0)
        continue;
    return send(witness, &question, sizeof question, MSG_NOSIGNAL | MSG_DONTWAIT) > 0 &&
           poll(&(struct pollfd){witness, POLLIN, 0}, 1, ANSWER_TIME) > 0 &&
           recv(witness, &answer, sizeof answer, 0) > 0 && answer;
}

void signals_pass_on(const struct signals *signals, int number, pid_t job, int64_t started)
{
    int64_t since = clock_steady() - 10 * BROADCAST_TIME;
    sigset_t same;

    clock_sleep(BROADCAST_TIME);
    struct question question = {number, since > started ? since : started};
    bool to_group = witness_saw(signals->inside, question);

    if (!(getpgid(job) == getpgrp() ? to_group : witness_saw(signals->outside, question)))
        kill(job, number);
    /* timeout(1) signals our pid and then the group: that is one signal. */
    sigemptyset(&same);
    sigaddset(&same, number);
    if (to_group)
        sigtimedwait(&same, NULL, &(struct timespec){0});
}

void signals_die_by(int number)
{
    sigset_t only;

    prctl(PR_SET_DUMPABLE, 0);
    signal(number, SIG_DFL);
    sigemptyset(&only);
    sigaddset(&only, number);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    _exit(128 + number);
}
