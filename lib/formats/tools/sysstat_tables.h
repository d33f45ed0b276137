/* The tables of sar, iostat and sadf, under their names in text and in JSON. */
#pragma once

#include "formats/tables/rows.h"

constexpr int SAR_FAMILIES = FAMILY_CPU | FAMILY_MEMORY | FAMILY_DISKS | FAMILY_TRANSFERS |
                             FAMILY_NETWORK | FAMILY_LOAD | FAMILY_SWITCHES | FAMILY_PAGING |
                             FAMILY_SWAPPING | FAMILY_SWAP;

extern const struct vocabulary sar_vocabularies[];
extern const struct term sysstat_cpu_terms[], sysstat_disk_terms[];
extern const struct tool sar_tool;

#define SYSSTAT_DISK_SIGNS                                                                         \
    "await|r_await|w_await|%util|rkB/s|wkB/s|kB/s|kB_read/s|MB_read/s|Blk_read/s|rMB/s|wMB/s|"     \
    "rsec/s|wsec/s|dkB/s|dMB/s|rd_sec/s|rkB|wkB|util-percent|util"

/* A tool's take_aside for banners and remarks. */
bool sysstat_take_aside(struct rows *rows, struct text line);
