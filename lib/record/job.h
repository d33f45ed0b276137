/* The command that is recorded: its environment, its start, and its words in writing. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Returns a process's "cmdline" or "environ" as a list that ends in NULL; or NULL. */
char **job_read_list(pid_t pid, const char *name);

/* Returns the environment with which a child of ours was started, and ends that child. NULL if it
 * is no child of ours or cannot be read. */
char **job_take_environment(pid_t child);

/* Returns the value of a variable, or NULL. So may the environment be. */
const char *job_variable(char *const *environment, const char *name);

/* Makes an environment that of this process, unless it is NULL. */
void job_use_environment(char **environment);

/* Becomes the command. Exits as a shell would if that cannot be run. */
_Noreturn void job_exec(char **command);

/* Returns words as a shell would need them typed, in a new string. */
char *job_quote(char *const *words);
