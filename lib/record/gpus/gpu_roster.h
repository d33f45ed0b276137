/* The cards of a node, by their UUID, each with the number that it has in the logs. RUNINFO keeps
 * them for the next rank that writes those. */
#pragma once

#include "base/names.h"
#include "record/run_folder.h"

struct roster_card {
    long number;
    pid_t source;                     /* of its rows: a rank's relay, or 0 for our own query */
    int64_t heard;                    /* from that; these three are steady times, or 0 */
    int64_t last_row, last_processes; /* that were written */
};

struct gpu_roster {
    struct run_folder *folder; /* or NULL if it has no RUNINFO */
    struct names uuids;
    struct roster_card *cards;
};

void gpu_roster_open(struct gpu_roster *roster, struct run_folder *folder);

/* Adds a card if it is new. It gets the number that it has where it was seen, if that is free. Its
 * model may be empty. */
struct roster_card *gpu_roster_add(struct gpu_roster *roster, struct text uuid, long number,
                                   struct text model);

/* NULL if it is not known. */
struct roster_card *gpu_roster_find(struct gpu_roster *roster, struct text uuid);

void gpu_roster_free(struct gpu_roster *roster);
