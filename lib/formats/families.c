#include "formats/families.h"

#include "base/memory.h"

#define NAMES(...) ((const char *const[]){__VA_ARGS__})
#define VALUES(...) .values = {NAMES(__VA_ARGS__), COUNT(NAMES(__VA_ARGS__))}

/* The columns of the first three are in the order of enum cpu_value, memory_value and smi_column.
 * The sar_* columns are never written: they hold what used_mib is worked out from. */
static const struct family_kind kinds[] = {
    {"cpu", "cores", "cpu",
     VALUES("usr_pct", "nice_pct", "sys_pct", "iowait_pct", "irq_pct", "soft_pct", "steal_pct",
            "guest_pct", "gnice_pct", "idle_pct"),
     "mpstat2parsed", "mpstat or sar -u"},
    {"memory", "memory", NULL,
     VALUES("used_mib", "total_mib", "free_mib", "available_mib", "buffers_mib", "cached_mib",
            "shmem_mib", "reclaimable_mib", "swap_used_mib", "swap_total_mib", "sar_used_mib",
            "sar_used_pct", "sar_slab_mib"),
     "meminfo2used", "/proc/meminfo, free or sar -r"},
    {"gpu", "gpu", "gpu",
     VALUES("util_pct", "mem_util_pct", "mem_used_mib", "mem_total_mib", "power_w", "temp_c",
            "sm_clock_mhz", "mem_clock_mhz", "graphics_clock_mhz", "video_clock_mhz",
            "mem_free_mib", "mem_reserved_mib", "bar1_used_mib", "mem_temp_c", "power_limit_w",
            "fan_pct", "encoder_pct", "decoder_pct", "jpeg_pct", "ofa_pct", "pcie_rx_mb_per_s",
            "pcie_tx_mb_per_s", "hotspot_temp_c", "engine_active_pct", "sm_active_pct",
            "sm_occupancy_pct", "tensor_active_pct", "dram_active_pct", "nvlink_mb_per_s",
            "power_capped_pct", "thermal_slowdown_pct", "hw_slowdown_pct"),
     "smi2series", "nvidia-smi, dcgmi, rocm-smi or amd-smi"},
    {"gpu-processes", "gpu_job", .command = "gpumemfilter",
     .reads = "nvidia-smi --query-compute-apps or pmon"},
    {"io", "io", .command = "io2series", .reads = "/proc/diskstats or /proc/net/dev"},
    {"interrupts", "interrupts", .command = "irq2series",
     .reads = "/proc/interrupts or /proc/softirqs"},
    {"counters", "counters", .command = "perf2series", .reads = "perf stat -I"},
    {"pressure", .subject = "pressure"},
    {"disks", "disks", "source",
     VALUES("read_mib_per_s", "written_mib_per_s", "discarded_mib_per_s", "transfers_per_s",
            "reads_per_s", "writes_per_s", "queue_count", "busy_pct", "wait_ms", "read_wait_ms",
            "write_wait_ms")},
    {"transfers", "disks", "source",
     VALUES("read_mib_per_s", "written_mib_per_s", "discarded_mib_per_s", "transfers_per_s",
            "reads_per_s", "writes_per_s")},
    {"network", "network", "source",
     VALUES("received_mib_per_s", "sent_mib_per_s", "received_packets_per_s", "sent_packets_per_s",
            "link_pct")},
    {"load", "load",
     VALUES("running_count", "blocked_count", "load1_count", "load5_count", "load15_count",
            "tasks_count")},
    {"switches", "switches", VALUES("switches_per_s", "interrupts_per_s", "forks_per_s")},
    {"paging", "paging",
     VALUES("paged_in_mib_per_s", "paged_out_mib_per_s", "faults_per_s", "major_faults_per_s",
            "freed_pages_per_s", "scanned_pages_per_s", "stalled_scans_per_s",
            "reclaimed_pages_per_s")},
    {"swapping", "swapping",
     VALUES("swapped_in_mib_per_s", "swapped_out_mib_per_s", "swapped_in_pages_per_s",
            "swapped_out_pages_per_s")},
    {"swap", "swap", VALUES("swap_used_mib", "swap_free_mib")},
    {"processes", "processes", "pid",
     VALUES("cpu_pct", "usr_pct", "sys_pct", "wait_pct", "rss_mib", "virtual_mib", "shared_mib",
            "mem_pct", "minor_faults_per_s", "major_faults_per_s", "read_mib_per_s",
            "written_mib_per_s", "voluntary_switches_per_s", "forced_switches_per_s",
            "threads_count")},
    {"job", "tree", "pid",
     VALUES("cpu_pct", "cpu_s", "user_s", "system_s", "memory_mib", "rss_mib", "virtual_mib",
            "swap_mib", "read_mib", "written_mib", "rchar_mib", "wchar_mib", "received_mib",
            "sent_mib", "processes_count", "threads_count", "gpu_memory_mib", "gpu_util_pct")},
    {"containers", "containers", "container",
     VALUES("cpu_pct", "used_mib", "limit_mib", "mem_pct", "received_mib", "sent_mib", "read_mib",
            "written_mib", "pids_count")},
    {"clocks", "clocks", "cpu",
     VALUES("busy_pct", "mean_mhz", "busy_mhz", "tsc_mhz", "instructions_per_cycle",
            "interrupts_count", "smi_count", "poll_pct", "c1_pct", "c1e_pct", "c2_pct", "c3_pct",
            "c6_pct", "core_c1_pct", "core_c6_pct", "core_c7_pct", "core_temp_c", "package_temp_c",
            "package_w", "cores_w", "graphics_w", "dram_w", "system_w")},
    {"sensors", "sensors", "source", VALUES("temp_c", "power_w", "fan_rpm", "voltage_v")},
    {"machine", "machine",
     VALUES("usr_pct", "sys_pct", "iowait_pct", "irq_pct", "soft_pct", "steal_pct", "guest_pct",
            "idle_pct", "running_count", "blocked_count", "load1_count", "load5_count",
            "load15_count", "used_mib", "total_mib", "free_mib", "buffers_mib", "cached_mib",
            "active_mib", "inactive_mib", "swap_used_mib", "swapped_in_mib_per_s",
            "swapped_out_mib_per_s", "read_mib_per_s", "written_mib_per_s", "received_mib_per_s",
            "sent_mib_per_s", "interrupts_per_s", "switches_per_s", "gpu_util_pct", "gpu_temp_c",
            "power_w")},
    {.name = "data"},
};

static_assert(1 << COUNT(kinds) == FAMILY_UNTOLD, "each family has a row");

const struct family_kind *family_kind(enum family family)
{
    return &kinds[__builtin_ctz(family)];
}

enum family family_named(const char *name)
{
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (text_among(text_of(name), kinds[i].name))
            return 1U << i;
    return 0;
}

char *family_list(unsigned families)
{
    char *list = NULL;

    for (unsigned rest = families & FAMILIES; rest; rest &= rest - 1)
        memory_append(&list, rest & (rest - 1) ? ", " : " and ", "%s",
                      family_kind(family_first(rest))->name);
    return list ? list : memory_format("none");
}

int family_column(enum family family, struct text name)
{
    const struct series_values *values = &family_kind(family)->values;

    for (unsigned place = 0; place < values->count; place++)
        if (text_is(name, values->names[place]))
            return (int)place;
    return -1;
}
