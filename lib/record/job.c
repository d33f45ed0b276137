#include "record/job.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

char **job_read_list(pid_t pid, const char *name)
{
    AUTO_FREE char *item = NULL, *path = memory_format("/proc/%d/%s", pid, name);
    char **items = NULL;
    size_t count = 0, room = 0;
    FILE *file = fopen(path, "re");

    if (!file)
        return NULL;
    while (getdelim(&item, &room, 0, file) > 0)
        *APPEND(items, count) = memory_format("%s", item);
    *APPEND(items, count) = NULL; /* NOLINT(clang-analyzer-unix.Malloc): `item` is AUTO_FREE. */
    fclose(file);
    return items;
}

char **job_take_environment(pid_t child)
{
    if (waitpid(child, NULL, WNOHANG) != 0)
        return NULL;
    char **variables = job_read_list(child, "environ");

    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    return variables;
}

const char *job_variable(char *const *environment, const char *name)
{
    for (; environment && *environment; environment++) {
        struct text variable = text_of(*environment);

        if (text_skip(&variable, name) && text_skip(&variable, "="))
            return variable.at;
    }
    return NULL;
}

void job_use_environment(char **environment)
{
    if (environment)
        environ = environment;
}

void job_exec(char **command)
{
    execvp(command[0], command);
    int error = errno;

    report("%s: %s", command[0], strerror(error));
    _exit(error == ENOENT ? 127 : 126);
}
