#include "series/catalogue.h"

#include "base/memory.h"
#include "base/message.h"

void *catalogue_own(struct catalogue *catalogue, void *allocation)
{
    return *APPEND(catalogue->owned, catalogue->owned_count) = allocation;
}

const char *catalogue_key(const struct catalogue *catalogue, const struct entity *entity,
                          const char *key)
{
    for (size_t i = 0; i < entity->value_count; i++)
        if (text_is(catalogue->keys.texts[i], key))
            return entity->values[i];
    return NULL;
}

static bool check_named(const struct names *names, struct text name, const char *what)
{
    AUTO_FREE char *list = NULL;

    for (size_t i = 0; i < names->count; i++)
        if (text_equal(names->texts[i], name))
            return true;
    for (size_t i = 0; i < names->count; i++)
        memory_append(&list, " ", "%s", names->texts[i].at);
    report("no %s '%.*s'; the input has %s", what, TEXT_SHOWN(name), list ? list : "none");
    return false;
}

static bool check_choice(const struct catalogue *catalogue, const struct choice *choice)
{
    if (choice->subjects)
        return true;
    for (size_t i = 0; i < choice->filter_count; i++)
        if (!check_named(&catalogue->keys, choice->filters[i].key, "key"))
            return false;
    for (size_t f = 0; f < choice->formula_count; f++)
        for (size_t t = 0; t < choice->formulas[f].term_count; t++)
            if (!check_named(&catalogue->columns, choice->formulas[f].terms[t], "column of values"))
                return false;
    return true;
}

bool catalogue_check(const struct catalogue *catalogue)
{
    const struct selection *selection = catalogue->selection;

    for (size_t i = 0; i <= selection->count; i++)
        if (!check_choice(catalogue, i ? &selection->choices[i - 1] : &selection->common))
            return false;
    return true;
}

void catalogue_free(struct catalogue *catalogue)
{
    for (size_t i = 0; i < catalogue->owned_count; i++)
        free(catalogue->owned[i]);
    free(catalogue->owned);
    names_free(&catalogue->columns);
    names_free(&catalogue->keys);
}
