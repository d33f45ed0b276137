/* Where readings of GPUs come from. Each vendor is a file that defines NAME_vendor, and a row here.
 */
#pragma once

#include <math.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/memory.h"

/* The first that finds a card is taken. */
#define GPU_VENDORS(ROW) ROW(nvidia) ROW(amd) ROW(intel)

/* GPU_NAME, the name of its column, which is nvidia-smi's where that has one, and its decimals. */
#define GPU_VALUE_ROWS(ROW)                                                                        \
    ROW(UTIL, "utilization.gpu [%]", 0)                                                            \
    ROW(MEM_UTIL, "utilization.memory [%]", 0)                                                     \
    ROW(MEM_USED, "memory.used [MiB]", 0)                                                          \
    ROW(MEM_TOTAL, "memory.total [MiB]", 0)                                                        \
    ROW(POWER, "power.draw [W]", 2)                                                                \
    ROW(POWER_LIMIT, "power.limit [W]", 2)                                                         \
    ROW(TEMPERATURE, "temperature.gpu", 0)                                                         \
    ROW(SM_CLOCK, "clocks.current.sm [MHz]", 0)                                                    \
    ROW(MEM_CLOCK, "clocks.current.memory [MHz]", 0)                                               \
    ROW(SM_ACTIVE, "activity.sm [%]", 1)                                                           \
    ROW(SM_OCCUPANCY, "activity.occupancy [%]", 1)                                                 \
    ROW(TENSOR_ACTIVE, "activity.tensor [%]", 1)                                                   \
    ROW(DRAM_ACTIVE, "activity.dram [%]", 1)                                                       \
    ROW(PCIE_RX, "traffic.pcie.rx [MB/s]", 0)                                                      \
    ROW(PCIE_TX, "traffic.pcie.tx [MB/s]", 0)                                                      \
    ROW(NVLINK, "traffic.nvlink [MB/s]", 0)

#define GPU_VALUE_NAME(name, ...) GPU_##name,
enum gpu_value { GPU_VALUE_ROWS(GPU_VALUE_NAME) GPU_VALUES };

/* A whole card, or an instance of one that MIG has divided. What is not known is NaN. */
struct gpu_card {
    char *uuid, *model;
    void *own; /* the vendor's */
    double values[GPU_VALUES];
    double joules;     /* a counter, which is better than the reading of power */
    int64_t throttles; /* NVML's mask of reasons, or -1 */
    bool is_lost;
};

struct gpu_cards {
    struct gpu_card *all;
    size_t count;
};

struct gpu_process {
    const struct gpu_card *card;
    pid_t pid;
    double mib, util;
};

struct gpu_processes {
    struct gpu_process *all;
    size_t count;
};

struct gpu_vendor {
    /* Whether it may have a card, by a look that neither wakes a driver nor waits for one. */
    bool (*is_present)(void);

    /* Adds the cards that this process may use. Returns NULL, or why there are none. */
    const char *(*open)(struct gpu_cards *cards);

    /* Sets the load, which is NaN before. */
    void (*read_load)(struct gpu_card *card);

    /* Likewise all else, `seconds` after the last time, or with NaN for the first time. */
    void (*read_rest)(struct gpu_card *card, double seconds);

    void (*list_processes)(const struct gpu_cards *cards, struct gpu_processes *processes);
};

#define GPU_VENDOR_DECLARATION(name) extern const struct gpu_vendor name##_vendor;
GPU_VENDORS(GPU_VENDOR_DECLARATION)

/* It takes over the texts. */
static inline void gpu_cards_add(struct gpu_cards *cards, char *uuid, char *model, void *own)
{
    *APPEND(cards->all, cards->count) = (struct gpu_card){uuid, model, own, .joules = NAN};
}
