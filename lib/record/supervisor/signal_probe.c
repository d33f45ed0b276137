#include "record/supervisor/signal_probe.h"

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
#include "base/syscalls.h"
#include "record/child.h"

constexpr int ANSWER_TIME = 2000; /* milliseconds */

struct question {
    int number;
    int64_t since;
};

[[noreturn]] static void run_probe(const sigset_t *handled, int socket)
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

/* If the probe kept our name and options, "pkill trun" would look like a signal to the whole group.
 * The job's command line stays in argv, so a "pkill -f" that hits the job hits the probe too. */
static void take_own_name(char *command)
{
    static const char name[] = "probe";
    size_t room = (size_t)(command - program_invocation_name) - 1;

    prctl(PR_SET_NAME, "signal-probe");
    memset(program_invocation_name, ' ', room);
    memcpy(program_invocation_name, name, room < strlen(name) ? room : strlen(name));
}

struct signal_probe signal_probe_start(const sigset_t *handled, char *command, bool outside)
{
    int ends[2];

    if (!command || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return (struct signal_probe){.socket = -1};
    pid_t pid = fork();

    if (pid == 0) {
        if (outside)
            setsid();
        close(ends[0]);
        take_own_name(command);
        run_probe(handled, ends[1]);
    }
    close(ends[1]);
    return (struct signal_probe){pid, ends[0]};
}

/* A stopped probe gives no answer, so nothing here blocks for long. */
bool signal_probe_saw(struct signal_probe probe, int number, int64_t since)
{
    struct question question = {number, since};
    bool answer = false;

    while (recv(probe.socket, &answer, sizeof answer, MSG_DONTWAIT) > 0)
        continue;
    return send(probe.socket, &question, sizeof question, MSG_NOSIGNAL | MSG_DONTWAIT) > 0 &&
           poll_one(probe.socket, POLLIN, ANSWER_TIME) > 0 &&
           recv(probe.socket, &answer, sizeof answer, 0) > 0 && answer;
}

/* A probe whose socket has hung up may have been reaped, and its pid reused. */
void signal_probe_end(struct signal_probe probe)
{
    if (probe.pid > 0 && poll_one(probe.socket, 0, 0) == 0 && kill(probe.pid, SIGKILL) == 0)
        waitpid(probe.pid, NULL, 0);
}
