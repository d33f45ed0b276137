#include "series/metrics.h"

#include <math.h>

/* A suffix stands before any shorter one that it ends in. */
const struct unit units[] = {
    {"_mib_per_s", "Throughput", "MiB/s", 1 << 20},
    {"_mb_per_s", "Throughput", "MB/s", 1e6},
    {"_per_s", "Rate", "1/s", 1},
    {"_pct", "Utilization", "%", 1},
    {"_cores", "Utilization", "cores", 100},
    {"_bytes", "Memory", "bytes", 1},
    {"_kib", "Memory", "KiB", 1 << 10},
    {"_mib", "Memory", "MiB", 1 << 20},
    {"_gib", "Memory", "GiB", 1 << 30},
    {"_kb", "Memory", "kB", 1e3},
    {"_mb", "Memory", "MB", 1e6},
    {"_gb", "Memory", "GB", 1e9},
    {"_w", "Power", "W", 1},
    {"_j", "Energy", "J", 1},
    {"_c", "Temperature", "°C", 1},
    {"_mhz", "Clock", "MHz", 1},
    {"_rpm", "Speed", "rpm", 1},
    {"_ms", "Time", "ms", 1},
    {"_s", "Time", "s", 1000},
    {"_count", "Count", "", 1},
    {0},
};

const struct column_title column_titles[] = {
    {"busy_count", "Busy cores"},
    {"node_busy_count", "Busy cores of the machine"},
    {"cores_count", "Cores"},
    {"running_count", "Tasks ready to run"},
    {"blocked_count", "Tasks that wait for I/O"},
    {"load1_count", "Load over a minute"},
    {"queue_count", "Requests in the queue"},
    {"util_pct", "GPU utilization"},
    {"mem_util_pct", "GPU memory utilization"},
    {"sm_active_pct", "SMs active"},
    {"fan_pct", "Fan speed"},
    {"power_w", "Power"},
    {"cpu_pct", "CPU"},
    {"rss_mib", "Resident memory"},
    {"used_mib", "Memory in use"},
    {"mem_used_mib", "GPU memory in use"},
    {"temp_c", "Temperature"},
    {"sm_clock_mhz", "SM clock"},
    {"peak_mib", "Peak memory"},
    {0},
};

/* A series is of the first subject whose columns it has. A run's logs are read in this order. */
const struct subject subjects[] = {
    {"cpu", "busy_count", .title = "CPU utilization"},
    {"cores", "cpu usr_pct nice_pct sys_pct irq_pct soft_pct guest_pct gnice_pct idle_pct",
     "CPU utilization", .is_detail = true, .height = 1100},
    {"machine",
     "idle_pct running_count|interrupts_per_s|used_mib|read_mib_per_s|received_mib_per_s|load1_count",
     .title = "The machine"},
    {"memory", "used_mib total_mib", .title = "System memory"},
    {"gpu_job", "mem_used_mib name", "GPU memory of processes", .is_detail = true},
    {"gpu", "gpu util_pct|mem_util_pct|mem_used_mib|power_w", "GPUs", .totals = "gpu=$gpus"},
    {"io", "source received_mib_per_s read_mib_per_s", .title = "Disks and network of the machine"},
    {"network", "source received_mib_per_s", "Network", .totals = "source=all", .is_sparse = true,
     .top = 7},
    {"disks", "source read_mib_per_s|written_mib_per_s|busy_pct", "Disks", .totals = "source=all",
     .is_sparse = true, .top = 7},
    {"processes", "pid name usr_pct|mem_pct|shared_mib|read_mib_per_s|voluntary_switches_per_s",
     "Processes", .is_detail = true, .is_sparse = true, .top = 7},
    {"tree", "pid cpu_pct", "Processes", .totals = "pid=all", .top = 7},
    {"breakdown", "source computing_pct core_wait_pct", "Where the time goes",
     .totals = "source=all", .has_shares = true},
    {"programs", "name ended_count sampled_cpu_s", "Programs", .is_detail = true, .is_sparse = true,
     .is_idle_when_absent = true, .top = 7},
    {"waits", "pid name still_s wait", "Waits", .is_detail = true},
    {"output_steps", "step_s name", "Time of each step", .is_detail = true, .has_own_panels = true},
    {"output_metrics", "source value late_value name", "Metrics", .is_detail = true,
     .has_own_panels = true},
    {"interrupts", "cpu source rate_per_s", "Interrupts", .totals = "cpu=all"},
    {"counters", "event rate_per_s", .title = "Performance counters"},
    {"pressure", "cpu_some_pct io_full_pct", .title = "Stalls of the machine"},
    {"node_sensors", "ib_received_mib_per_s|nfs_read_mib_per_s|cpu_package_w|node_w|cpu_clock_mhz",
     .title = "Fabric, NFS, power and clock of the machine"},
    {"load", "running_count|load1_count", .title = "Load"},
    {"switches", "switches_per_s|forks_per_s", .title = "Context switches"},
    {"paging", "paged_in_mib_per_s", .title = "Paging"},
    {"swapping", "swapped_in_mib_per_s|swapped_in_pages_per_s", .title = "Swapping"},
    {"swap", "swap_used_mib swap_free_mib", .title = "Swap space"},
    {"containers", "container cpu_pct|used_mib limit_mib|mem_pct", "Containers", .top = 7},
    {"clocks", "cpu mean_mhz|busy_mhz|package_w|package_temp_c", "Clocks and power",
     .totals = "cpu=all"},
    {"sensors", "source temp_c power_w fan_rpm", .title = "Sensors"},
    {0},
};

#define STATE_CHOICE(name, column, ...) column "|"

/* sysstat's shares can round to a little over 100, and a fan can be faster than it is rated. */
const struct column_group column_groups[] = {
    {"cores|machine",
     "usr_pct|nice_pct|sys_pct|iowait_pct|irq_pct|soft_pct|steal_pct|guest_pct|gnice_pct|idle_pct",
     SAMPLE_MEAN, 0, 105},
    {"cpu", "busiest_pct|user_pct|system_pct|iowait_pct|steal_pct", SAMPLE_MEAN, 0, 105},
    {"cpu", "busy_count|node_busy_count", SAMPLE_MEAN, 0, INFINITY},
    {"memory", "used_mib|total_mib|free_mib|available_mib|swap_used_mib", SAMPLE_READING, 0,
     INFINITY},
    {"gpu|machine",
     "util_pct|gpu_util_pct|mem_util_pct|encoder_pct|decoder_pct|jpeg_pct|ofa_pct|engine_active_pct|"
     "sm_active_pct|sm_occupancy_pct|tensor_active_pct|dram_active_pct",
     SAMPLE_MEAN, 0, 100},
    {"gpu", "power_w", SAMPLE_MEAN, 0, 10000},
    {"gpu", "power_limit_w", SAMPLE_READING, 0, 10000},
    {"gpu", "fan_pct", SAMPLE_READING, 0, 200},
    {"gpu", "temp_c|mem_temp_c|hotspot_temp_c", SAMPLE_READING, -60, 200},
    {"gpu", "sm_clock_mhz|mem_clock_mhz|graphics_clock_mhz|video_clock_mhz", SAMPLE_READING, 0,
     50000},
    {"gpu|gpu_job", "mem_used_mib|mem_total_mib|mem_free_mib", SAMPLE_READING, 0, 1 << 22},
    {"io", "busy_pct", SAMPLE_MEAN, 0, INFINITY},
    {"disks|network", "busy_pct|link_pct", SAMPLE_MEAN, 0, 200},
    {"disks", "queue_count|wait_ms|read_wait_ms|write_wait_ms", SAMPLE_MEAN, 0, 1e7},
    {"disks|network|machine", "read_mib_per_s|written_mib_per_s|received_mib_per_s|sent_mib_per_s",
     SAMPLE_MEAN, 0, 1e7},
    {"breakdown", STATE_ROWS(STATE_CHOICE) "throttled_pct", SAMPLE_MEAN, 0, 100},
    {"breakdown|programs", "working_count|program_pct", SAMPLE_MEAN, 0, INFINITY},
    {"tree|processes|containers", "cpu_pct|usr_pct|sys_pct|wait_pct", SAMPLE_MEAN, 0, INFINITY},
    {"clocks", "busy_pct|mean_mhz|busy_mhz|package_w|cores_w|graphics_w|dram_w|system_w",
     SAMPLE_MEAN, 0, 20000},
    {"output_steps", "step_s", SAMPLE_READING, 0, INFINITY},
    {"node_sensors", "cpu_package_w|cpu_dram_w|node_w", SAMPLE_MEAN, 0, 1e5},
    {"counters", "instructions_per_cycle", SAMPLE_MEAN, 0, INFINITY},
    {"pressure", "cpu_some_pct|memory_some_pct|memory_full_pct|io_some_pct|io_full_pct",
     SAMPLE_MEAN, 0, INFINITY},
    {0},
};

constexpr int OWN = VIEW_OWN;
constexpr int OVERVIEW = VIEW_OVERVIEW;
constexpr int JOB = VIEW_JOB;
constexpr int OVERLAY = VIEW_OVERLAY;
constexpr int LIVE = VIEW_LIVE | VIEW_LIVE_JOB;
constexpr int ADDED = VIEW_OWN | VIEW_MORE | VIEW_JOB_MORE;
/* Of logs that the recorder does not write. */
constexpr int OTHERS = VIEW_BARE | VIEW_MORE | VIEW_JOB_MORE;

#define STATE_ITEM(name, column, ...) "," column
#define STATE_SHARES (&STATE_ROWS(STATE_ITEM)[1])
#define CPU_SHARES "user_pct,system_pct,iowait_pct,steal_pct"
#define USER "user_pct=usr_pct+nice_pct"
#define SYSTEM "system_pct=sys_pct+irq_pct+soft_pct"
#define CLOCKS "task-clock,task-clock:u,cpu-clock,cpu-clock:u"

/* From the top of a picture down. */
const struct panel_kind panel_kinds[] = {
    {"tree", JOB | VIEW_LIVE_JOB | VIEW_BY_HOST, "CPU of the job", "cpu_cores=cpu_pct", "pid=all"},
    {"tree", JOB, "Rank CPU", "cpu_cores=cpu_pct", "pid=all"},
    {"tree", JOB, "Rank memory", "memory_mib=memory_mib|rss_mib", "pid=all"},

    {"breakdown", JOB, "Ranks in MPI", "mpi_pct", "source=all"},
    {"breakdown", ADDED, "Time", STATE_SHARES, "source=all"},
    {"breakdown", OWN | VIEW_MORE, "Ranks in MPI", "mpi_pct", "source!=all"},

    {"gpu", OWN | OVERVIEW | JOB | OVERLAY | LIVE, "GPU utilization", "util_pct", "gpu=$gpus"},
    {"gpu", OWN | VIEW_MORE, "GPU at work", "sm_active_pct,tensor_active_pct", "gpu=$gpus"},
    {"gpu", OWN, "GPU memory utilization", "mem_util_pct", "gpu=$gpus"},
    {"gpu", OWN | OVERVIEW, "GPU memory", "used_gib=mem_used_mib,total_gib=mem_total_mib",
     "gpu=$gpus"},
    {"gpu", JOB | OVERLAY, "GPU memory", "mem_used_mib", "gpu=$gpus"},
    {"gpu", OVERVIEW | VIEW_BARE_HOSTS, "GPU power", "power_w", "gpu=$gpus"},
    {"gpu", VIEW_MORE, "GPU traffic", "pcie_rx_mb_per_s,pcie_tx_mb_per_s,nvlink_mb_per_s",
     "gpu=$gpus"},
    {"gpu", OWN, "Not the job's", "util_pct,mem_util_pct", "gpu!=$gpus"},
    {"gpu_job", OWN, "GPU memory", "used_gib=mem_used_mib", NULL},
    {"gpu_job", VIEW_BARE, "GPU memory of processes", "mem_used_mib", NULL},

    {"tree|cpu", OVERVIEW | OVERLAY | VIEW_LIVE, "CPU of the job",
     "job_cores=cpu_pct,limit_cores=cores_count", "pid=all"},
    {"tree", OVERVIEW | OVERLAY | VIEW_LIVE, "Memory of the job",
     "job_mib=memory_mib|rss_mib,limit_mib=cgroup_limit_mib", "pid=all"},
    {"output_steps", OVERVIEW | JOB | OVERLAY, NULL, "step_s", NULL},
    {"output_metrics", OWN | OVERVIEW | JOB | OVERLAY | LIVE, NULL, "value", NULL},
    {"tree", OVERVIEW, "I/O of the job",
     "disk_read_mib_per_s=read_mib,disk_written_mib_per_s=written_mib", "pid=all"},
    {"tree", VIEW_MORE, "All I/O", "read_mib_per_s=rchar_mib,written_mib_per_s=wchar_mib",
     "pid=all"},
    {"programs", OWN | VIEW_MORE, "CPU of programs", "cpu_cores=program_pct", NULL},
    {"programs", OWN, "Memory", "memory_mib=program_mib", NULL},
    {"programs", OWN, "Disks", "disk_mib_per_s=program_disk_mib_per_s", NULL},
    {"programs", OWN, "All I/O", "io_mib_per_s=program_io_mib_per_s", NULL},
    {"tree", OWN, "CPU", "cpu_cores=cpu_pct", NULL},
    {"tree", OWN, "Memory", "memory_mib=memory_mib|rss_mib", NULL},
    {"tree", OWN, "Disks", "disk_mib_per_s=read_mib+written_mib", NULL},
    {"tree", OWN, "All I/O", "io_mib_per_s=rchar_mib+wchar_mib", NULL},
    {"tree", OWN, "Page faults", "faults_per_s=minor_faults_count+major_faults_count", NULL},

    {"cpu", OVERVIEW, "CPU utilization", CPU_SHARES, NULL},
    {"cpu", JOB | OVERLAY, "Whole host CPU", "busy_cores=busy_count", NULL},
    {"cpu", VIEW_BARE, "Busy cores", "busy_cores=busy_count,total_cores=cores_count", NULL},
    {"cpu", VIEW_BARE_HOSTS, "CPU utilization", "busy_pct=user_pct+system_pct", NULL},
    {"cores", VIEW_BARE, "CPU utilization", USER "," SYSTEM ",iowait_pct,steal_pct", "cpu=all"},
    {"cpu", VIEW_SHARED, "The job's cores", CPU_SHARES, NULL},
    {"cores", OWN, "All cores", USER "," SYSTEM ",iowait_pct,steal_pct", "cpu=all"},
    {"cores", OWN, "System space", SYSTEM, "cpu!=all cpu=$cpus"},
    {"cores", OWN, "User space", USER, "cpu!=all cpu=$cpus"},

    {"memory", OWN | OVERVIEW, "System memory", "used_gib=used_mib,total_gib=total_mib", NULL},
    {"memory", VIEW_BARE, "Free memory", "free_gib=free_mib,cached_gib=cached_mib", NULL},
    {"memory", JOB | OVERLAY, "Host memory", "used_mib", NULL},

    {"io", ADDED, "Host disks", "read_mib_per_s,written_mib_per_s", "source=all"},
    {"io", ADDED, "Host network", "received_mib_per_s,sent_mib_per_s", "source=all"},
    {"io", OWN, "Busiest disk", "busy_pct", "source=all"},

    {"interrupts", OWN | VIEW_MORE, "Interrupts", "rate_per_s",
     "cpu=all source!=all,soft name!=softirq"},
    {"interrupts", OWN, "Softirqs", "rate_per_s", "cpu=all name=softirq"},
    {"interrupts", OWN, "By CPU", "rate_per_s", "source=all cpu!=all"},

    {"counters", ADDED, "Events", "rate_per_s", "event!=" CLOCKS},
    {"counters", ADDED, "CPU milliseconds", "rate_per_s", "event=" CLOCKS},
    {"counters", ADDED, NULL, "instructions_per_cycle", NULL},

    {"node_sensors", ADDED, "Host InfiniBand",
     "received_mib_per_s=ib_received_mib_per_s,sent_mib_per_s=ib_sent_mib_per_s", NULL},
    {"node_sensors", ADDED, "Host NFS",
     "read_mib_per_s=nfs_read_mib_per_s,written_mib_per_s=nfs_written_mib_per_s", NULL},
    {"node_sensors", ADDED, "Host power", "cpu_package_w,cpu_dram_w,node_w", NULL},
    {"node_sensors", ADDED, "CPU clock", "cpu_clock_mhz", NULL},
    {"pressure", ADDED, "Host stalls", "cpu_some_pct,memory_some_pct,io_some_pct", NULL},
    {"pressure", OWN, "All tasks stalled", "memory_full_pct,io_full_pct", NULL},

    {"machine", ADDED, "CPU utilization", USER "," SYSTEM ",iowait_pct,steal_pct", NULL},
    {"machine", ADDED, "Memory", "used_gib=used_mib,free_gib=free_mib,cached_gib=cached_mib", NULL},
    {"machine", ADDED, "Disks and network",
     "read_mib_per_s,written_mib_per_s,received_mib_per_s,sent_mib_per_s", NULL},
    {"disks", OWN, "Read", "read_mib_per_s", NULL},
    {"disks", OWN, "Written", "written_mib_per_s", NULL},
    {"disks", OWN, "Busy", "busy_pct", "source!=all"},
    {"network", OWN, "Received", "received_mib_per_s", NULL},
    {"network", OWN, "Sent", "sent_mib_per_s", NULL},
    {"disks", OTHERS, "Host disks", "read_mib_per_s,written_mib_per_s", "source=all"},
    {"disks", OTHERS, "Busiest disk", "busy_pct", "source=all"},
    {"network", OTHERS, "Host network", "received_mib_per_s,sent_mib_per_s", "source=all"},
    {"processes", OWN | VIEW_MORE, "CPU of processes", "cpu_cores=cpu_pct", NULL},
    {"processes", OWN | VIEW_MORE, "Memory of processes", "rss_mib", NULL},
    {"processes", OWN, "Disks", "disk_mib_per_s=read_mib_per_s+written_mib_per_s", NULL},
    {"containers", OWN | OTHERS, "CPU of containers", "cpu_cores=cpu_pct", NULL},
    {"containers", OWN | OTHERS, "Memory of containers", "used_mib", NULL},
    {"containers", OWN, "Network", "network_mib_per_s=received_mib+sent_mib", NULL},
    {"load", ADDED, "Tasks", "running_count,blocked_count,load1_count", NULL},
    {"switches", OWN, NULL, "switches_per_s,interrupts_per_s,forks_per_s", NULL},
    {"paging", OWN, NULL, "paged_in_mib_per_s,paged_out_mib_per_s", NULL},
    {"paging", ADDED, "Major faults", "major_faults_per_s", NULL},
    {"swapping", OWN, NULL, "swapped_in_mib_per_s,swapped_out_mib_per_s", NULL},
    {"swapping", OWN, NULL, "swapped_in_pages_per_s,swapped_out_pages_per_s", NULL},
    {"swap", OWN, NULL, "swap_used_mib", NULL},
    {"clocks", OWN | OTHERS, "CPU clock", "busy_mhz", "cpu=all"},
    {"clocks", OWN | OTHERS, "CPU power", "package_w,cores_w,dram_w", "cpu=all"},
    {"clocks", OWN, NULL, "package_temp_c,core_temp_c", "cpu=all"},
    {"sensors", ADDED, NULL, "temp_c", NULL},
    {"sensors", ADDED, NULL, "power_w", NULL},
    {"sensors", OWN, NULL, "fan_rpm", NULL},
    {0},
};

#define METRIC_KIND(name, subject, column, sample, sum)                                            \
    {subject, column, SAMPLE_##sample, SUM_##sum},
#define STATE_METRIC(...) {"breakdown", NULL, SAMPLE_MEAN, SUM_TOTAL},
const struct metric_kind metric_kinds[METRICS] = {METRIC_ROWS(METRIC_KIND)
                                                      STATE_ROWS(STATE_METRIC)};

const struct figure_kind figure_kinds[FIGURES] = {
    [FIGURE_COUNT] = {"count", "count", .measure = OF_REPEATS},
    [FIGURE_TOTAL] = {"total_s", "time", 0.02, .measure = OF_TIME},
    [FIGURE_EACH] = {"each_s", "each", 0, OF_TIME, .is_for_each = true},
    [FIGURE_CORES] = {"cores_count", "cores", 0.05, OF_LEVEL, .metric = METRIC_JOB_CORES},
    [FIGURE_PEAK] = {"peak_mib", "memory", 2, OF_LEVEL, .metric = METRIC_JOB_MIB},
    [FIGURE_GPU_UTIL] = {"gpu_util_pct", "GPU", 1, OF_LEVEL, .metric = METRIC_GPU_UTIL_PCT},
    [FIGURE_GPU_PEAK] = {"gpu_peak_mib", "GPU memory", 2, OF_LEVEL, .metric = METRIC_GPU_MIB},
    [FIGURE_ENERGY] = {"gpu_energy_j", "energy", 0, OF_INTEGRAL, .metric = METRIC_GPU_WATTS},
    [FIGURE_ENERGY_EACH] = {"gpu_each_j", "energy each", 0, OF_INTEGRAL, METRIC_GPU_WATTS, true},
    [FIGURE_MEDIAN] = {"median_s", "median", 0, OF_QUANTILE, .is_for_each = true},
    [FIGURE_P95] = {"p95_s", "p95", 0, OF_QUANTILE, .is_for_each = true},
    [FIGURE_WORK] = {"work_per_s", "work/s", 0, OF_RATE, .is_for_each = true},
};
