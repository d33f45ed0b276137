#include "collect/job.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/report.h"

char **job_take_environment(pid_t child)
{
	char **variables = NULL, *variable = NULL;
	size_t count = 0, room = 0;

	if (waitpid(child, NULL, WNOHANG) != 0)
		return NULL;
	char *path = memory_format("/proc/%d/environ", child);
	FILE *file = fopen(path, "re");

	if (file) {
		while (getdelim(&variable, &room, 0, file) > 0)
			*APPEND(variables, count) = memory_format("%s", variable);
		*APPEND(variables, count) = NULL;
		fclose(file);
	}
	free(variable);
	free(path);
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	return variables;
}

/* Returns only if there is no stdbuf. */
static void become_line_buffered(char **command)
{
	const char *sanitizer = getenv("ASAN_OPTIONS");
	char *options = memory_format("verify_asan_link_order=0:%s", sanitizer ? sanitizer : "");
	size_t count = 0;

	setenv("PYTHONUNBUFFERED", "1", false);
	setenv("GFORTRAN_UNBUFFERED_PRECONNECTED", "y", false);
	/* stdbuf preloads a library, and by default a program built with ASan then refuses to start. */
	setenv("ASAN_OPTIONS", options, true);
	while (command[count])
		count++;
	char **words = memory_new(count + 4, sizeof *words);

	words[0] = "stdbuf";
	words[1] = "-oL";
	words[2] = "--";
	memcpy(words + 3, command, count * sizeof *words);
	execvp(words[0], words);
	free(words);
	free(options);
}

void job_become(char **command, char **environment, bool piped)
{
	if (environment)
		environ = environment;
	if (piped)
		become_line_buffered(command);
	execvp(command[0], command);
	int error = errno;

	report("%s: %s", command[0], strerror(error));
	_exit(error == ENOENT ? 127 : 126);
}

char *job_quote(char *const *words)
{
	static const char plain[] =
	    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
	size_t size = 1;

	for (char *const *word = words; *word; word++)
		size += 4 * strlen(*word) + 3;
	char *line = memory_new(size, 1), *to = line;

	for (char *const *word = words; *word; word++) {
		const char *quote = **word && !(*word)[strspn(*word, plain)] ? "" : "'";

		to = stpcpy(stpcpy(to, word > words ? " " : ""), quote);
		for (const char *at = *word; *at; at++)
			to = *at == '\'' ? stpcpy(to, "'\\''") : mempcpy(to, at, 1);
		to = stpcpy(to, quote);
	}
	return line;
}
