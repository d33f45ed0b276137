/* What a selection has found in one or more series: quantities, and their entities. */
#pragma once

#include "base/names.h"
#include "series/columns.h"
#include "series/selection.h"

/* A column or a sum, of one file. */
struct quantity {
    char *name;
    const char *file;
    const struct unit *unit;    /* or NULL */
    const struct choice *asked; /* the selection's `common`, if it names no columns */
    enum sample sample;
    int64_t interval;    /* if its samples come at uneven times, the longest that is usual; or 0 */
    size_t order;        /* among those that the choice asks for */
    bool has_own_panels; /* as its subject has */
    size_t unlisted;     /* how many entities a shortlist has left out */
};

/* What rows are about: a CPU, a GPU, a process. */
struct entity {
    char *label;      /* "cpu 3", "python (pid 12)"; empty in a series without keys */
    char *brief;      /* "3", "12 python" */
    const char *name; /* "python", or NULL */
    const char *keys; /* "cpu", "pid" */
    bool is_all;      /* a key is "all" */
    char **values;    /* of the keys and the name, by their number in the catalogue; or NULL */
    size_t value_count;
};

/* All zeros but for the selection is an empty one. */
struct catalogue {
    const struct selection *selection;
    /* In a table with no time, an entity is a row; else all rows that share the user's own keys. */
    bool tables_by_row;
    struct names columns; /* of values, that the series have had */
    struct names keys;    /* and "name" */
    size_t line_count;    /* a line is one quantity of one entity */
    size_t most_lines;    /* that a consumer can bear, or 0 for the usual limit */
    void **owned;
    size_t owned_count;
};

/* Returns an allocation, which is freed with the catalogue. */
void *catalogue_own(struct catalogue *catalogue, void *allocation);

/* An entity's value of a key, or its name; NULL if it has none. */
const char *catalogue_key(const struct catalogue *catalogue, const struct entity *entity,
                          const char *key);

/* After the last series: false, and reported, if the selection names what no series has. */
bool catalogue_check(const struct catalogue *catalogue);

void catalogue_free(struct catalogue *catalogue);
