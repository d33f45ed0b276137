#include "collect/signals.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "collect/clock.h"

/* A batch system signals the processes of a job one by one, all within this time. */
#define BROADCAST_TIME MILLISECONDS(50)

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

	/* Under our own name, "pkill trun" would look like a signal to the whole group. */
	prctl(PR_SET_NAME, "signal-witness");
	prctl(PR_SET_PDEATHSIG, SIGKILL);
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

void signals_open(struct signals *signals)
{
	int ends[2];

	sigfillset(&signals->handled);
	sigdelset(&signals->handled, SIGTSTP);
	sigdelset(&signals->handled, SIGTTIN);
	sigdelset(&signals->handled, SIGTTOU);
	sigdelset(&signals->handled, SIGCONT);
	sigprocmask(SIG_BLOCK, &signals->handled, &signals->original_mask);
	signals->children_ignored = signal(SIGCHLD, SIG_DFL) == SIG_IGN;
	signals->witness = -1;
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
		return;
	if (fork() == 0) {
		close(ends[0]);
		be_witness(&signals->handled, ends[1]);
	}
	close(ends[1]);
	signals->witness = ends[0];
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
	       !sigismember(&signals->original_mask, number) && sigaction(number, NULL, &action) == 0 &&
	       action.sa_handler != SIG_IGN;
}

static bool witness_saw(const struct signals *signals, struct question question)
{
	bool answer = false;

	return send(signals->witness, &question, sizeof question, MSG_NOSIGNAL) > 0 &&
	       recv(signals->witness, &answer, sizeof answer, 0) > 0 && answer;
}

void signals_pass_on(const struct signals *signals, int number, pid_t job, int64_t started)
{
	int64_t since = clock_steady() - 10 * BROADCAST_TIME;
	sigset_t same;

	clock_sleep(BROADCAST_TIME);
	bool broadcast =
	    witness_saw(signals, (struct question){number, since > started ? since : started});

	if (!broadcast || getpgid(job) != getpgrp())
		kill(job, number);
	/* timeout(1) signals our pid and then the group: that is one signal. */
	sigemptyset(&same);
	sigaddset(&same, number);
	if (broadcast)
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
