#include "base/names.h"

#include "base/memory.h"

static uint32_t *slot_of(const struct names *names, struct text text)
{
    for (size_t hash = names_hash(text);; hash++) {
        uint32_t *slot = &names->slots[hash & (names->slot_count - 1)];

        if (!*slot || padded_equal(names->texts[*slot - 1], text))
            return slot;
    }
}

static void add_slots(struct names *names)
{
    free(names->slots);
    names->slot_count = names->slot_count ? 4 * names->slot_count : 256;
    names->slots = memory_new(names->slot_count, sizeof *names->slots);
    for (uint32_t i = 0; i < names->count; i++)
        *slot_of(names, names->texts[i]) = i + 1;
}

size_t names_number(struct names *names, struct text text)
{
    if (2 * names->count >= names->slot_count)
        add_slots(names);
    uint32_t *slot = slot_of(names, text);

    if (!*slot) {
        *APPEND(names->texts, names->count) = (struct text){text_copy(text), text.length};
        *slot = (uint32_t)names->count;
    }
    return *slot - 1;
}

bool names_has(const struct names *names, struct text text)
{
    return names->count && *slot_of(names, text);
}

size_t names_number_of_string(struct names *names, const char *string)
{
    AUTO_FREE char *padded = text_copy(text_of(string));

    return names_number(names, text_of(padded));
}

void names_free(struct names *names)
{
    for (size_t i = 0; i < names->count; i++)
        free((char *)names->texts[i].at);
    free(names->texts);
    free(names->slots);
    *names = (struct names){0};
}
