/* A set of texts, numbered from 0 in the order in which they came. All zeros is an empty set. */
#pragma once

#include "base/word.h"

struct names {
    struct text *texts; /* padded and terminated copies, by number */
    size_t count;
    uint32_t *slots; /* a hash table of number + 1 */
    size_t slot_count;
};

/* Of a padded text. */
static inline size_t names_hash(struct text text)
{
    uint64_t hash = text.length;

    for (size_t at = 0; at < text.length; at += 8) {
        size_t left = text.length - at;

        hash = (hash ^ (word_load(text.at + at) & word_mask(left < 8 ? left : 8))) *
               0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return hash * 0x9e3779b97f4a7c15 >> 32;
}

/* Returns the number of a padded text. A new one is added, and gets the old `count`. */
size_t names_number(struct names *names, struct text text);

/* Whether the set has a padded text. */
bool names_has(const struct names *names, struct text text);

/* names_number for a string, which need not be padded. */
size_t names_number_of_string(struct names *names, const char *string);

void names_free(struct names *names);
