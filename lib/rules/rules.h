/* The rules. Each is a file of checks/ that defines NAME_rule, and a row here. A rule looks only at
 * the run, and never at what others have found. tcheck(1) gives their bounds. */
#pragma once

#include "analysis/humanize.h"
#include "analysis/run_breakdown.h"
#include "base/memory.h"
#include "rules/conditions.h"
#include "rules/findings.h"

#define RULES(ROW)                                                                                 \
    ROW(gpu_starved)                                                                               \
    ROW(gpu_sparse)                                                                                \
    ROW(gpu_full)                                                                                  \
    ROW(gpu_idle)                                                                                  \
    ROW(gpu_unused)                                                                                \
    ROW(gpu_uneven)                                                                                \
    ROW(gpu_throttled)                                                                             \
    ROW(gpu_shared)                                                                                \
    ROW(gpu_lost)                                                                                  \
    ROW(gpu_growth)                                                                                \
    ROW(one_core)                                                                                  \
    ROW(cores_unused)                                                                              \
    ROW(oversubscribed)                                                                            \
    ROW(cpu_throttled)                                                                             \
    ROW(slow_stage)                                                                                \
    ROW(slow_workers)                                                                              \
    ROW(cpu_shared)                                                                                \
    ROW(cpu_saturated)                                                                             \
    ROW(disk_saturated)                                                                            \
    ROW(memory_full)                                                                               \
    ROW(io_wait)                                                                                   \
    ROW(swapping)                                                                                  \
    ROW(memory_growth)                                                                             \
    ROW(out_of_memory)                                                                             \
    ROW(slowing)                                                                                   \
    ROW(blocked)                                                                                   \
    ROW(stall)                                                                                     \
    ROW(hole)                                                                                      \
    ROW(failed)                                                                                    \
    ROW(imbalance)                                                                                 \
    ROW(straggler)                                                                                 \
    ROW(idle_node)

#define RULE_DECLARATION(name) extern const struct rule name##_rule;
RULES(RULE_DECLARATION)
