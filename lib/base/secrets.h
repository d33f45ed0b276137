/* Finds passwords, tokens and keys in a command by the names before them, as in --token=VALUE,
 * --api-key VALUE, X_SECRET=VALUE and https://user:VALUE@host, and masks them. */
#pragma once

#include "base/names.h"
#include "base/output.h"

#define SECRET_MASK "***"

/* The values that have been masked. All zeros is none. */
struct secrets {
    struct names values;
};

/* Returns a masked copy of the words of a command, which end in NULL. Each is a new string, and so
 * is the list. */
char **secrets_mask_words(struct secrets *secrets, char *const *words);

/* Returns a masked copy of a line of shell, or of other text. `secrets` may be NULL. */
char *secrets_mask_line(struct secrets *secrets, const char *line);

/* Returns where the first known secret stands in a text, and sets its length; or returns NULL.
 * Secrets so short that they could stand there by chance are not looked for. */
const char *secrets_find(const struct secrets *secrets, struct text text, size_t *length);

/* Writes a text with the known secrets masked. */
void secrets_write_masked(const struct secrets *secrets, struct output *output, struct text text);

/* How many bytes at the end of a text could be the start of a known secret. */
size_t secrets_begun(const struct secrets *secrets, struct text text);
