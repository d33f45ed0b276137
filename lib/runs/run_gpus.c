#include "runs/run_gpus.h"

#include <stdlib.h>

#include "base/csv.h"
#include "base/memory.h"
#include "formats/filter.h"
#include "formats/gpu/smi_columns.h"

struct gpu {
    char *uuid;
    long index;
    bool named, has_job, has_others;
};

/* Returns the GPUs of a CSV log that has their index and UUID. */
static struct gpu *list_gpus(struct input *log, const uint8_t *users, size_t *count)
{
    struct text line, fields[SMI_MOST_FIELDS];
    size_t offset = 0, index_at = 0, uuid_at = 0;
    struct gpu *gpus = NULL;

    while (input_peek(log, &offset, &line, INPUT_FOREVER)) {
        size_t found = csv_split(line, ',', fields, COUNT(fields));

        for (size_t i = 0; i < found && i < COUNT(fields); i++) {
            index_at = text_is(fields[i], "index") ? i : index_at;
            uuid_at = text_is(fields[i], "uuid") ? i : uuid_at;
        }
        if (!uuid_at || found <= uuid_at + 1 || found <= index_at ||
            !text_is_digits(fields[index_at]))
            continue;
        long index = strtol(fields[index_at].at, NULL, 10);

        if (index >= MOST_GPUS || (*count && index <= gpus[*count - 1].index))
            break;
        *APPEND(gpus, *count) =
            (struct gpu){text_copy(fields[uuid_at]), index, false,
                         users[index] >> BELONGING_JOB & 1, users[index] >> BELONGING_OTHERS & 1};
    }
    return gpus;
}

size_t run_gpus_count(struct text list)
{
    size_t count = 0;

    for (struct text item;
         text_split(&list, ',', &item) && !text_among(text_trim(item), "none|-1|NoDevFiles");)
        count += text_trim(item).length > 0;
    return count;
}

static bool is_named_by(const struct gpu *gpu, struct text item)
{
    return text_is_digits(item) ? strtol(item.at, NULL, 10) == gpu->index
                                : (text_starts(item, "GPU-") || text_starts(item, "MIG-")) &&
                                      !strncmp(gpu->uuid, item.at, item.length);
}

/* Marks the GPUs of CUDA_VISIBLE_DEVICES, and returns whether that can be trusted. CUDA may number
 * them otherwise than nvidia-smi, which shows when the job runs on one that was not named; and in
 * its log a MIG instance does not tell its GPU. */
static bool read_list(struct gpu *gpus, size_t count, const char *list)
{
    struct text rest = text_of(list), item;

    for (size_t left = run_gpus_count(rest); left && text_split(&rest, ',', &item); left--) {
        size_t at = 0;

        while (at < count && !is_named_by(&gpus[at], text_trim(item)))
            at++;
        if (at == count)
            return false;
        gpus[at].named = true;
    }
    for (size_t i = 0; i < count; i++)
        if (gpus[i].has_job && !gpus[i].named)
            return false;
    return true;
}

void run_gpus_find(struct facts *facts, struct input *log, const uint8_t *users)
{
    /* Where ranks see cards of their own, each calls its first 0. */
    const char *list = facts_text(facts, "gpus_by_rank") ? NULL : facts_text(facts, "visible_gpus");
    AUTO_FREE char *indexes = NULL;
    size_t count = 0;
    bool any_has_job = false, all = true;

    /* Earlier formats do not say what the job was given. */
    if (facts_number(facts, "format") < 2)
        return;
    AUTO_FREE struct gpu *gpus = list_gpus(log, users, &count);
    bool trusted = list && read_list(gpus, count, list);

    for (size_t i = 0; i < count; i++)
        any_has_job |= gpus[i].has_job;
    for (size_t i = 0; i < count; i++) {
        bool is_jobs = trusted ? gpus[i].named
                               : gpus[i].has_job || !(gpus[i].has_others || (list && any_has_job));

        if (is_jobs)
            memory_append(&indexes, ",", "%ld", gpus[i].index);
        all &= is_jobs;
        free(gpus[i].uuid);
    }
    if (!all)
        facts_set(facts, "gpus", indexes ? indexes : "none");
}
