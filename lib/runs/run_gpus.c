#include "runs/run_gpus.h"

#include <stdlib.h>

#include "base/csv.h"
#include "base/memory.h"

enum { MOST_GPUS = 256 };

struct known_gpu {
    char *uuid; /* NULL if there is no such GPU */
    bool named, has_job, has_others;
};

static struct known_gpu *gpu_at(struct known_gpu *gpus, struct text index)
{
    long number = text_is_digits(index) ? strtol(index.at, NULL, 10) : MOST_GPUS;

    return number < MOST_GPUS ? &gpus[number] : NULL;
}

/* The first sample has them all: "timestamp, index, uuid, ...". */
static void read_uuids(struct known_gpu *gpus, struct input *input)
{
    struct text line, fields[3];

    while (input_line(input, &line)) {
        struct known_gpu *gpu =
            csv_split(line, ',', fields, 3) > 3 ? gpu_at(gpus, fields[1]) : NULL;

        if (gpu && gpu->uuid)
            break;
        if (gpu)
            gpu->uuid = text_copy(fields[2]);
    }
}

/* "timestamp, index, pid, owner, ..." */
static void read_owners(struct known_gpu *gpus, struct input *input)
{
    struct text line, fields[4];

    while (input_line(input, &line)) {
        struct known_gpu *gpu =
            csv_split(line, ',', fields, 4) > 4 ? gpu_at(gpus, fields[1]) : NULL;

        if (gpu) {
            gpu->has_job |= text_is(fields[3], "job");
            gpu->has_others |= text_is(fields[3], "other") || text_is(fields[3], "user");
        }
    }
}

static void read_log(struct known_gpu *gpus, const char *path,
                     void (*read)(struct known_gpu *, struct input *))
{
    struct input input;

    if (path && input_open(&input, path)) {
        read(gpus, &input);
        input_close(&input);
    }
}

/* Marks the GPUs of CUDA_VISIBLE_DEVICES, and returns whether that can be trusted. CUDA may number
 * them otherwise than nvidia-smi, which shows when the job runs on one that was not named; and a
 * MIG instance does not tell its GPU. */
static bool read_list(struct known_gpu *gpus, const char *list)
{
    for (struct text rest = text_of(list), item; text_split(&rest, ',', &item);) {
        struct known_gpu *gpu = gpu_at(gpus, item = text_trim(item));

        for (size_t i = 0; i < MOST_GPUS && text_starts(item, "GPU-"); i++)
            if (gpus[i].uuid && strncmp(gpus[i].uuid, item.at, item.length) == 0)
                gpu = &gpus[i];
        if (gpu && gpu->uuid)
            gpu->named = true;
        else if (!text_among(item, "none|-1|NoDevFiles"))
            return false;
    }
    for (size_t i = 0; i < MOST_GPUS; i++)
        if (gpus[i].has_job && !gpus[i].named)
            return false;
    return true;
}

void run_gpus_find(struct facts *facts, const struct run_files *files)
{
    struct known_gpu gpus[MOST_GPUS] = {0};
    const char *list = facts_text(facts, "visible_gpus");
    char *indexes = NULL;
    bool any_has_job = false, all = true;

    /* Earlier formats do not say whether the job was given any, and a run of the machine has all.
     */
    if (facts_number(facts, "format") < 2 || !facts_text(facts, "command"))
        return;
    read_log(gpus, files->paths[RUN_GPU_DETAIL], read_uuids);
    read_log(gpus, files->paths[RUN_GPU_APPS], read_owners);
    bool trusted = list && read_list(gpus, list);

    for (size_t i = 0; i < MOST_GPUS; i++)
        any_has_job |= gpus[i].has_job;
    for (size_t i = 0; i < MOST_GPUS; i++) {
        bool is_jobs = trusted ? gpus[i].named
                               : gpus[i].has_job || !(gpus[i].has_others || (list && any_has_job));

        if (gpus[i].uuid && is_jobs)
            memory_append(&indexes, ",", "%zu", i);
        all &= !gpus[i].uuid || is_jobs;
        free(gpus[i].uuid);
    }
    if (!all)
        facts_set(facts, "gpus", indexes ? indexes : "none");
    free(indexes);
}
