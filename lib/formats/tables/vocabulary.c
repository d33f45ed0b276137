#include "formats/tables/vocabulary.h"

size_t vocabulary_bind(const struct vocabulary *vocabulary, enum family family, struct text name,
                       struct binding bindings[MOST_BINDINGS_OF_A_NAME])
{
    size_t count = 0;

    for (const struct term *term = vocabulary->terms; term->names && vocabulary->families & family;
         term++) {
        struct text column = text_of(term->column);
        int place = text_among(name, term->names) ? family_column(family, column) : -1;

        if (place >= 0 && count < MOST_BINDINGS_OF_A_NAME)
            bindings[count++] =
                (struct binding){(uint8_t)place, (uint8_t)(term - vocabulary->terms), 0,
                                 text_find(column, "_mib"), term->unit};
    }
    for (uint8_t i = 0; i < count && count == 2 && vocabulary->has_pairs; i++)
        bindings[i].part = i + 1;
    return count;
}

size_t vocabulary_find(const char *list, const struct text *names, size_t count)
{
    for (struct text rest = list ? text_of(list) : (struct text){0}, wanted;
         text_split(&rest, '|', &wanted);)
        for (size_t i = 0; i < count; i++)
            if (text_equal(names[i], wanted))
                return i;
    return count;
}

bool vocabulary_fits(const struct vocabulary *vocabulary, const struct text *names, size_t count)
{
    return (!vocabulary->key || vocabulary->may_lack_key ||
            vocabulary_find(vocabulary->key, names, count) < count) &&
           vocabulary_find(vocabulary->known_by, names, count) < count;
}

unsigned vocabulary_families(const struct vocabulary *vocabulary, const struct text *names,
                             size_t count)
{
    unsigned found = 0;

    for (const struct term *term = vocabulary->terms; term->names; term++) {
        bool is_there = vocabulary_find(term->names, names, count) < count;

        for (unsigned rest = vocabulary->families & ~found; rest && is_there; rest &= rest - 1)
            if (family_column(family_first(rest), text_of(term->column)) >= 0)
                found |= family_first(rest);
    }
    return found;
}
