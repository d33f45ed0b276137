/* What a tool calls its columns, and which of ours they are. */
#pragma once

#include "formats/families.h"

/* Sizes in MiB, which is our unit. */
#define BYTES (1.0 / (1 << 20))
#define SECTORS (512 * BYTES)
#define KIB (1024 * BYTES)

/* Of the terms for one column, the first that has a value in a row counts. */
struct term {
    const char *names;  /* joined by "|" */
    const char *column; /* of formats/families.c */
    double unit;        /* of a bare number, in the column's */
};

/* One kind of header. Lists are joined by "|", and NULL if there is no such column. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): this order is for the tables. */
struct vocabulary {
    const char *known_by; /* names of which it has at least one */
    unsigned families;
    const struct term *terms; /* ends in a row of zeros */
    const char *key;          /* the best first; a header must have one */
    const char *name;         /* of a process, or the model of a GPU */
    const char *sections;     /* in JSON, the objects and arrays that hold the rows; NULL for any */
    bool has_pairs;    /* two terms of one name are the parts of a cell such as "3 MiB / 8 GiB" */
    bool may_lack_key; /* its rows are then of the whole machine */
};

/* A term, for the family that is being read. */
struct binding {
    uint8_t column, rank;
    uint8_t part; /* 1 or 2 of a pair, else 0 */
    bool is_size;
    double unit;
};

constexpr int MOST_BINDINGS_OF_A_NAME = 2;

/* Returns how many of a family's columns a name feeds. */
size_t vocabulary_bind(const struct vocabulary *vocabulary, enum family family, struct text name,
                       struct binding bindings[MOST_BINDINGS_OF_A_NAME]);

/* Whether a header is of this kind. */
bool vocabulary_fits(const struct vocabulary *vocabulary, const struct text *names, size_t count);

/* The families that get a column from such a header. */
unsigned vocabulary_families(const struct vocabulary *vocabulary, const struct text *names,
                             size_t count);

/* The place of the name that stands first in a list, which may be NULL; or `count`. */
size_t vocabulary_find(const char *list, const struct text *names, size_t count);
