/* For logs in which a name stands beside each value: remembers what each name feeds. */
#pragma once

#include "base/names.h"
#include "formats/tables/vocabulary.h"

struct entry {
    size_t count;
    struct binding bindings[MOST_BINDINGS_OF_A_NAME];
    const struct vocabulary *vocabulary; /* that they are from, or NULL */
    int key_rank;                        /* among the names of its key, from 1; or 0 */
    bool is_name;
    unsigned families; /* that it shows, whichever is read */
};

/* To start one, set `vocabularies` and `family`, and leave the rest zero. */
struct glossary {
    const struct vocabulary *vocabularies; /* ends in a row of zeros */
    enum family family;
    struct names names;
    struct entry *entries;
};

/* Looks up a padded name. The entry is valid until the next call. */
const struct entry *glossary_find(struct glossary *glossary, struct text name);

/* The families that a name shows. */
unsigned glossary_families(const struct vocabulary *vocabularies, struct text name);

void glossary_free(struct glossary *glossary);
