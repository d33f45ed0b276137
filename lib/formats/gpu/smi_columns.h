/* What the columns of nvidia-smi's logs mean, under the names that its modes and versions use. */
#pragma once

#include "base/number.h"

enum smi_column {
    /* The values, in the order of the series' columns. */
    SMI_UTIL,
    SMI_MEM_UTIL,
    SMI_MEM_USED,
    SMI_MEM_TOTAL,
    SMI_POWER,
    SMI_TEMP,
    SMI_SM_CLOCK,
    SMI_MEM_CLOCK,
    SMI_GRAPHICS_CLOCK,
    SMI_VIDEO_CLOCK,
    SMI_MEM_FREE,
    SMI_MEM_RESERVED,
    SMI_BAR1_USED,
    SMI_MEM_TEMP,
    SMI_POWER_LIMIT,
    SMI_FAN,
    SMI_ENCODER,
    SMI_DECODER,
    SMI_JPEG,
    SMI_OFA,
    SMI_PCIE_RX,
    SMI_PCIE_TX,
    SMI_HOTSPOT_TEMP, /* these seven are not nvidia-smi's, but some are gpupoll's */
    SMI_ENGINE_ACTIVE,
    SMI_SM_ACTIVE,
    SMI_SM_OCCUPANCY,
    SMI_TENSOR_ACTIVE,
    SMI_DRAM_ACTIVE,
    SMI_NVLINK,
    SMI_POWER_CAPPED, /* these three come from SMI_REASONS, and have no cells */
    SMI_THERMAL_SLOWDOWN,
    SMI_HW_SLOWDOWN,
    SMI_VALUES,

    SMI_TIME = SMI_VALUES,
    SMI_DATE,
    SMI_INDEX,
    SMI_IDENTITY, /* a bus id, UUID or serial number */
    SMI_GPU_COUNT,
    SMI_PID,
    SMI_NAME,
    SMI_OWNER,
    SMI_HOST,
    SMI_REASONS, /* the mask of reasons for throttling */
    SMI_COLUMNS,
    SMI_UNKNOWN = SMI_COLUMNS,
    SMI_OTHER_UNIT,
};

static_assert(SMI_UNKNOWN < 64 && SMI_VALUES <= 32, "sets of columns and of values are masks");

#define SMI_BIT(column) (UINT64_C(1) << (column))

constexpr int SMI_THROTTLES = SMI_VALUES - SMI_POWER_CAPPED;

enum smi_mode { SMI_QUERY, SMI_MONITOR, SMI_STATS };

constexpr int SMI_MOST_FIELDS = 512;

/* The meaning of each field of a log's rows. */
struct smi_header {
    size_t count;
    uint8_t columns[SMI_MOST_FIELDS]; /* no column stands twice */
    uint8_t twins[SMI_MOST_FIELDS];   /* the value that a field gives if the best has none; or
                                         SMI_UNKNOWN */
    uint64_t present;                 /* a bit for each column */
    uint16_t other_unit;              /* a field, from 1, that is left out for its unit; or 0 */
    uint16_t model;                   /* the field, from 1, with the GPU's name; or 0 */
    bool of_processes, has_twins;
    bool is_native; /* a value has nvidia-smi's own name, and not one that anybody might type */
};

static inline bool smi_header_has(const struct smi_header *header, enum smi_column column)
{
    return header->present >> column & 1;
}

static inline uint32_t smi_header_values(const struct smi_header *header)
{
    uint32_t throttles = smi_header_has(header, SMI_REASONS) ? (1 << SMI_THROTTLES) - 1 : 0;

    return (uint32_t)(header->present & (SMI_BIT(SMI_VALUES) - 1)) | throttles << SMI_POWER_CAPPED;
}

/* The column of a name. Case and punctuation do not matter. A unit in brackets must be that of the
 * series, or the result is SMI_UNKNOWN. */
enum smi_column smi_column_named(enum smi_mode mode, struct text name);

/* Reads a header from its names, at most SMI_MOST_FIELDS. Where several mean the same column, the
 * best is taken. */
void smi_header_parse(struct smi_header *header, enum smi_mode mode, const struct text *names,
                      size_t count);

bool smi_header_equal(const struct smi_header *a, const struct smi_header *b);

/* Reads a value, with or without its unit. Returns NULL, or what is wrong with it. `whole` tells
 * whether its form shows that nothing is cut off. */
const char *smi_value_parse(enum smi_column column, const char *line, struct text field,
                            struct cell *cell, bool *whole);
