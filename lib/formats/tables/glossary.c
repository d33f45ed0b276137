#include "formats/tables/glossary.h"

#include "base/memory.h"

constexpr int MOST_NAMES = 10000;

unsigned glossary_families(const struct vocabulary *vocabularies, struct text name)
{
    unsigned families = 0;

    for (const struct vocabulary *vocabulary = vocabularies; vocabulary->terms; vocabulary++)
        if (vocabulary_find(vocabulary->known_by, &name, 1) == 0)
            families |= vocabulary_families(vocabulary, &name, 1);
    return families;
}

static int rank_in(const char *list, struct text name)
{
    struct text rest = list ? text_of(list) : (struct text){0}, item;

    for (int rank = 1; text_split(&rest, '|', &item); rank++)
        if (text_equal(item, name))
            return rank;
    return 0;
}

RARE static void add_entry(struct glossary *glossary, struct text name, size_t number)
{
    struct entry *entry = APPEND(glossary->entries, number);

    entry->families = glossary_families(glossary->vocabularies, name);
    for (const struct vocabulary *vocabulary = glossary->vocabularies;
         vocabulary->terms && !entry->vocabulary; vocabulary++) {
        if (!(vocabulary->families & glossary->family))
            continue;
        entry->count = vocabulary_bind(vocabulary, glossary->family, name, entry->bindings);
        entry->key_rank = rank_in(vocabulary->key, name);
        entry->is_name = rank_in(vocabulary->name, name);
        if (entry->count || entry->key_rank || entry->is_name)
            entry->vocabulary = vocabulary;
    }
}

const struct entry *glossary_find(struct glossary *glossary, struct text name)
{
    if (glossary->names.count == MOST_NAMES)
        glossary_free(glossary);
    size_t known = glossary->names.count, number = names_number(&glossary->names, name);

    if (number == known)
        add_entry(glossary, name, number);
    return &glossary->entries[number];
}

void glossary_free(struct glossary *glossary)
{
    names_free(&glossary->names);
    free(glossary->entries);
    glossary->entries = NULL;
}
