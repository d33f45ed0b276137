/* What is in a folder. */
#pragma once

/* Returns the paths of the entries that are not hidden, in the order of strverscmp, as a list that
 * ends in NULL and is one allocation with them. It is empty if the folder cannot be read. */
char **folder_list(const char *folder);

/* As mkdir -p. It changes `path` meanwhile. On false, errno says why. */
bool folder_make(char *path);

/* Removes a link, a FIFO or the like, so that nothing is written through one that came with someone
 * else's folder. */
void remove_if_irregular(const char *path);

/* These follow links. */
bool is_folder(const char *path);
bool is_filled_file(const char *path);

bool is_link(const char *path);
