/* A set of texts, numbered from 0 in the order in which they came. All zeros is an empty set. */
#pragma once

#include "base/text.h"

struct names {
    struct text *texts; /* padded and terminated copies, by number */
    size_t count;
    uint32_t *slots; /* a hash table of number + 1 */
    size_t slot_count;
};

/* Returns the number of a padded text. A new one is added, and gets the old `count`. */
size_t names_number(struct names *names, struct text text);

/* Whether the set has a padded text. */
bool names_has(const struct names *names, struct text text);

/* names_number for a string, which need not be padded. */
size_t names_number_of_string(struct names *names, const char *string);

void names_free(struct names *names);
