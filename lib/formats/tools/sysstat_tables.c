/* The units are those of sar(1) and iostat(1): a kB has 1024 bytes, and a block or sector 512. */
#include "formats/tools/sysstat_tables.h"

#include "formats/tools/sysstat_banner.h"

const struct term sysstat_cpu_terms[] = {
    {"%usr|%user|usr|user", "usr_pct", 1},
    {"%nice|nice", "nice_pct", 1},
    {"%sys|%system|sys|system", "sys_pct", 1},
    {"%iowait|iowait", "iowait_pct", 1},
    {"%irq|irq", "irq_pct", 1},
    {"%soft|soft", "soft_pct", 1},
    {"%steal|steal", "steal_pct", 1},
    {"%guest|guest", "guest_pct", 1},
    {"%gnice|gnice", "gnice_pct", 1},
    {"%idle|idle", "idle_pct", 1},
    {0},
};

const struct term sysstat_disk_terms[] = {
    {"tps", "transfers_per_s", 1},
    {"r/s|rtps", "reads_per_s", 1},
    {"w/s|wtps", "writes_per_s", 1},
    {"rkB/s|kB_read/s|rkB", "read_mib_per_s", KIB},
    {"wkB/s|kB_wrtn/s|wkB", "written_mib_per_s", KIB},
    {"dkB/s|kB_dscd/s|dkB", "discarded_mib_per_s", KIB},
    {"rMB/s|MB_read/s", "read_mib_per_s", 1},
    {"wMB/s|MB_wrtn/s", "written_mib_per_s", 1},
    {"dMB/s|MB_dscd/s", "discarded_mib_per_s", 1},
    {"rsec/s|rd_sec/s|rd_sec|Blk_read/s|bread/s|bread", "read_mib_per_s", SECTORS},
    {"wsec/s|wr_sec/s|wr_sec|Blk_wrtn/s|bwrtn/s|bwrtn", "written_mib_per_s", SECTORS},
    {"dsec/s|dc_sec/s|dc_sec|Blk_dscd/s|bdscd/s|bdscd", "discarded_mib_per_s", SECTORS},
    {"aqu-sz|avgqu-sz", "queue_count", 1},
    {"%util|util|util-percent", "busy_pct", 1},
    {"await", "wait_ms", 1},
    {"r_await", "read_wait_ms", 1},
    {"w_await", "write_wait_ms", 1},
    {0},
};

static const struct term memory[] = {
    {"kbmemfree|memfree", "free_mib", KIB},
    {"kbavail|avail", "available_mib", KIB},
    {"kbmemused|memused", "sar_used_mib", KIB},
    {"%memused|memused-percent", "sar_used_pct", 1},
    {"kbbuffers|buffers", "buffers_mib", KIB},
    {"kbcached|cached", "cached_mib", KIB},
    {"kbshmem|shared", "shmem_mib", KIB},
    {"kbslab|slab", "sar_slab_mib", KIB},
    {0},
};

static const struct term swap[] = {
    {"kbswpused|swpused", "swap_used_mib", KIB},
    {"kbswpfree|swpfree", "swap_free_mib", KIB},
    {0},
};

static const struct term network[] = {
    {"rxpck/s|rxpck", "received_packets_per_s", 1}, {"txpck/s|txpck", "sent_packets_per_s", 1},
    {"rxkB/s|rxkB", "received_mib_per_s", KIB},     {"txkB/s|txkB", "sent_mib_per_s", KIB},
    {"rxbyt/s", "received_mib_per_s", BYTES},       {"txbyt/s", "sent_mib_per_s", BYTES},
    {"%ifutil|ifutil-percent", "link_pct", 1},      {0},
};

static const struct term load[] = {
    {"runq-sz", "running_count", 1},
    {"plist-sz", "tasks_count", 1},
    {"ldavg-1", "load1_count", 1},
    {"ldavg-5", "load5_count", 1},
    {"ldavg-15", "load15_count", 1},
    {"blocked", "blocked_count", 1},
    {0},
};

static const struct term switches[] = {
    {"proc/s|proc", "forks_per_s", 1},
    {"cswch/s|cswch", "switches_per_s", 1},
    {0},
};

static const struct term paging[] = {
    {"pgpgin/s|pgpgin", "paged_in_mib_per_s", KIB},
    {"pgpgout/s|pgpgout", "paged_out_mib_per_s", KIB},
    {"fault/s|fault", "faults_per_s", 1},
    {"majflt/s|majflt", "major_faults_per_s", 1},
    {"pgfree/s|pgfree", "freed_pages_per_s", 1},
    {"pgscank/s|pgscank", "scanned_pages_per_s", 1},
    {"pgscand/s|pgscand", "stalled_scans_per_s", 1},
    {"pgsteal/s|pgsteal", "reclaimed_pages_per_s", 1},
    {0},
};

static const struct term swapping[] = {
    {"pswpin/s|pswpin", "swapped_in_pages_per_s", 1},
    {"pswpout/s|pswpout", "swapped_out_pages_per_s", 1},
    {0},
};

static const struct term sensors[] = {
    {"rpm", "fan_rpm", 1},
    {"degC", "temp_c", 1},
    {"inV", "voltage_v", 1},
    {0},
};

const struct vocabulary sar_vocabularies[] = {
    {"%idle|idle", FAMILY_CPU, sysstat_cpu_terms, "CPU|cpu",
     .sections = "cpu-load|cpu-load-all|avg-cpu"},
    {"kbmemfree|memfree", FAMILY_MEMORY, memory, .sections = "memory"},
    {"kbswpfree|swpfree", FAMILY_SWAP, swap, .sections = "memory"},
    {SYSSTAT_DISK_SIGNS, FAMILY_DISKS, sysstat_disk_terms, "DEV|disk-device|disk_device",
     .sections = "disk"},
    {"rtps", FAMILY_TRANSFERS, sysstat_disk_terms, .sections = "io"},
    {"rxpck/s|rxpck", FAMILY_NETWORK, network, "IFACE|iface", .sections = "net-dev"},
    {"runq-sz", FAMILY_LOAD, load, .sections = "queue"},
    {"proc/s|proc", FAMILY_SWITCHES, switches, .sections = "process-and-context-switch"},
    {"pgpgin/s|pgpgin", FAMILY_PAGING, paging, .sections = "paging"},
    {"pswpin/s|pswpin", FAMILY_SWAPPING, swapping, .sections = "swap-pages"},
    {"rpm|degC|inV", FAMILY_SENSORS, sensors, "FAN|TEMP|IN|number",
     .sections = "fan-speed|temperature|voltage-input"},
    {0},
};

bool sysstat_take_aside(struct rows *rows, struct text line)
{
    struct text rest = text_trim_start(line);

    if (text_find(line, "Linux ")) {
        sample_end(rows->sample, true);
        if (!sysstat_banner_take(rows->filter, line))
            return false;
        rows->header = NULL;
        rows->after_banner = true;
        rows->header_time = 0;
        return true;
    }
    rows->after_banner |= text_find(line, "LINUX RESTART") != NULL;
    if (!rows_wants_table(rows))
        return false;
    /* "Average:" is translated, but always ends in a colon. */
    bool is_remark =
        sysstat_take_time(&rest, &(struct stamp){0}).length
            ? sysstat_is_remark(text_trim(rest))
            : !is_digit(*rest.at) && (text_ends(text_word(&rest), ":") || text_find(line, "："));

    rows->is_whole |= is_remark;
    return is_remark;
}

const struct tool sar_tool = {
    .vocabularies = sar_vocabularies, .starts_with_time = true, .take_aside = sysstat_take_aside};
