#include "record/gpus/gpu_roster.h"

#include "base/memory.h"
#include "series/facts.h"

static struct roster_card *append(struct gpu_roster *roster, struct text uuid, long number)
{
    size_t count = roster->uuids.count;

    if (names_number(&roster->uuids, uuid) == count)
        APPEND(roster->cards, count)->number = number;
    return gpu_roster_find(roster, uuid);
}

void gpu_roster_open(struct gpu_roster *roster, struct run_folder *folder)
{
    AUTO_FREE char *name = run_folder_file(folder, "RUNINFO");
    AUTO_FREE char *path = memory_format("%s/%s", folder->path, name);
    struct facts facts = {0};
    struct input input;

    *roster = (struct gpu_roster){.folder = run_folder_has(folder, "RUNINFO") ? folder : NULL};
    if (!roster->folder || !input_open(&input, path))
        return;
    facts_read(&facts, &input);
    input_close(&input);
    for (size_t i = 0; i < facts.fields.count; i++) {
        struct text field = facts.fields.texts[i];

        if (text_skip(&field, "gpu_uuid_"))
            append(roster, text_of(facts.values[i]), strtol(field.at, NULL, 10));
    }
    facts_free(&facts);
}

struct roster_card *gpu_roster_find(struct gpu_roster *roster, struct text uuid)
{
    return names_has(&roster->uuids, uuid) ? &roster->cards[names_number(&roster->uuids, uuid)]
                                           : NULL;
}

static bool is_taken(const struct gpu_roster *roster, long number)
{
    FOR_EACH (card, roster->cards, roster->uuids.count)
        if (card->number == number)
            return true;
    return false;
}

static void note(struct run_folder *folder, const char *what, long number, struct text value)
{
    AUTO_FREE char *field = memory_format("gpu_%s_%ld", what, number), *copy = text_copy(value);

    if (folder)
        run_folder_note(folder, field, copy);
}

struct roster_card *gpu_roster_add(struct gpu_roster *roster, struct text uuid, long number,
                                   struct text model)
{
    if (gpu_roster_find(roster, uuid))
        return gpu_roster_find(roster, uuid);
    while (is_taken(roster, number))
        number++;
    note(roster->folder, "uuid", number, uuid);
    note(roster->folder, "model", number, model);
    return append(roster, uuid, number);
}

void gpu_roster_free(struct gpu_roster *roster)
{
    names_free(&roster->uuids);
    free(roster->cards);
}
