/* Reads dcgmi dmon, by the short names that dcgmi dmon -l lists. Only rows of whole GPUs count. */
#include "formats/dialect.h"
#include "formats/tables/rows.h"

/* Its counters of activity are shares of 1. */
static const struct term terms[] = {
    {"GPUTL", "util_pct", 1},
    {"GRACT", "util_pct", 100},
    {"GRACT", "engine_active_pct", 100},
    {"SMACT", "sm_active_pct", 100},
    {"SMOCC", "sm_occupancy_pct", 100},
    {"TENSO", "tensor_active_pct", 100},
    {"DRAMA", "dram_active_pct", 100},
    {"MCUTL", "mem_util_pct", 1},
    {"FBUSD", "mem_used_mib", 1},
    {"FBTTL", "mem_total_mib", 1},
    {"FBFRE", "mem_free_mib", 1},
    {"POWER", "power_w", 1},
    {"POWINST", "power_w", 1},
    {"EPLMT|PMLMT", "power_limit_w", 1},
    {"TMPTR", "temp_c", 1},
    {"MMTMP", "mem_temp_c", 1},
    {"SMCLK", "sm_clock_mhz", 1},
    {"MMCLK", "mem_clock_mhz", 1},
    {"VICLK", "video_clock_mhz", 1},
    {"FANSP", "fan_pct", 1},
    {"ECUTL", "encoder_pct", 1},
    {"DCUTL", "decoder_pct", 1},
    {"PCIRX", "pcie_rx_mb_per_s", 1e-6},
    {"PCITX", "pcie_tx_mb_per_s", 1e-6},
    {0},
};

static const struct vocabulary vocabularies[] = {
    {"Entity", FAMILY_GPU, terms, .key = "Entity"},
    {0},
};

static const struct tool dcgmi_tool = {"Entity", vocabularies, .row_prefix = "GPU "};

ROWS_DIALECT(dcgmi, "dcgmi dmon log", FAMILY_GPU);
