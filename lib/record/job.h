/* The recorded command: reading its arguments and environment, and executing it. */
#pragma once

#include <sys/types.h>

/* Returns a process's "cmdline" or "environ" as a list that ends in NULL; or NULL. */
char **job_read_list(pid_t pid, const char *name);

/* Returns the environment with which a child of ours was started, and ends that child. NULL if it
 * is no child of ours or cannot be read. */
char **job_take_environment(pid_t child);

/* Returns the value of a variable, or NULL. `environment` may be NULL. */
const char *job_variable(char *const *environment, const char *name);

/* Sets environ, unless `environment` is NULL. */
void job_use_environment(char **environment);

/* Calls execvp. If that fails, exits with 126 or 127, as a shell would. */
[[noreturn]] void job_exec(char **command);
