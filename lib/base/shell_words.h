/* A command as a line of shell, and as its words. Lists end in NULL. */
#pragma once

/* Returns a new string that a shell would take for those words. */
char *shell_quote(char *const *words);

/* Undoes that. One free() takes the list and its words. */
char **shell_split(const char *line);
