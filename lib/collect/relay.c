#include "collect/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/output.h"
#include "base/report.h"
#include "collect/child.h"
#include "collect/clock.h"

static _Noreturn void copy(int from, int log)
{
	static char buffer[64 << 10];
	bool warned = false;

	for (ssize_t count; (count = read(from, buffer, sizeof buffer)) > 0;) {
		struct text bytes = {buffer, (size_t)count};
		int error = output_write(STDOUT_FILENO, bytes);
		int log_error = log < 0 ? 0 : output_write(log, bytes);

		if (log_error) {
			report("SIMLOG ends here: %s", strerror(log_error));
			log = -1;
		}
		/* With no reader left, the job gets the SIGPIPE that it would have got alone. */
		if (error == EPIPE)
			break;
		if (error && !warned)
			report("cannot pass the command's output on: %s", strerror(error));
		warned |= error != 0;
	}
	_exit(EXIT_SUCCESS);
}

void relay_start(struct relay *relay, int log)
{
	int ends[2];

	*relay = (struct relay){.entrance = STDOUT_FILENO, .terminal = -1};
	if (log < 0)
		return;
	if (!child_channel(ends, isatty(STDOUT_FILENO)) || (relay->pid = fork()) < 0) {
		report("no SIMLOG: %s", strerror(errno));
		relay->pid = 0;
		return;
	}
	if (relay->pid == 0) {
		setsid();
		prctl(PR_SET_NAME, "stdout-relay");
		close(ends[1]);
		close(STDIN_FILENO);
		copy(ends[0], log);
	}
	close(log);
	relay->entrance = ends[1];
	if (isatty(ends[0]))
		relay->terminal = ends[0];
	else
		close(ends[0]);
	relay_resize(relay);
}

void relay_resize(const struct relay *relay)
{
	struct winsize size;

	if (relay->terminal >= 0 && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
		ioctl(relay->terminal, TIOCSWINSZ, &size);
}

void relay_drain(struct relay *relay)
{
	int64_t deadline = clock_steady() + NANOS;

	while (relay->pid && waitpid(relay->pid, NULL, WNOHANG) == 0 && clock_steady() < deadline)
		clock_sleep(MILLISECONDS(2));
}
