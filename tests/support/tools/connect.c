/* connect [late-]socket|terminal|late-pipe COMMAND...: runs a command with that for its stdout,
 * copies what comes to stdout, and ends as a shell would say that the command did. A late one is
 * read only once the command has ended. */
#include <pty.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/output.h"

static int open_ends(const char *kind, int ends[2])
{
    if (strstr(kind, "socket"))
        return socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    if (strcmp(kind, "terminal") == 0)
        return openpty(&ends[0], &ends[1], NULL, NULL, &(struct winsize){24, 80, 0, 0});
    return pipe(ends);
}

int main(int argc, char **argv)
{
    char bytes[1 << 16];
    int ends[2], status = 0;

    if (argc < 3 || open_ends(argv[1], ends) != 0)
        return 2;
    if (fork() == 0) {
        dup2(ends[1], STDOUT_FILENO);
        close(ends[0]);
        close(ends[1]);
        execvp(argv[2], argv + 2);
        _exit(127);
    }
    close(ends[1]);
    if (strstr(argv[1], "late-"))
        wait(&status);
    for (ssize_t count; (count = read(ends[0], bytes, sizeof bytes)) > 0;)
        output_write(STDOUT_FILENO, (struct text){bytes, (size_t)count});
    wait(&status);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
