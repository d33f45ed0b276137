/* What we use of NVML, NVIDIA's management library, which is loaded at run time. The tests hold
 * these layouts and numbers against NVIDIA's own nvml.h. */
#pragma once

typedef void *nvml_device, *nvml_sample;

enum { NVML_OK = 0, NVML_NOT_FOUND = 6, NVML_LOST = 15 };
enum { NVML_SM_CLOCK = 1, NVML_MEMORY_CLOCK = 2 };
enum { NVML_PCIE_SENT, NVML_PCIE_RECEIVED };
enum { NVML_NVLINK_SENT_KIB = 138, NVML_NVLINK_RECEIVED_KIB = 139 };

/* Metrics of GPM: percentages, and then MiB/s. */
enum {
    NVML_SM_ACTIVE = 2,
    NVML_SM_OCCUPANCY = 3,
    NVML_TENSOR_ACTIVE = 5,
    NVML_DRAM_ACTIVE = 10,
    NVML_PCIE_TX = 20,
    NVML_PCIE_RX = 21,
    NVML_NVLINK_RX = 60,
    NVML_NVLINK_TX = 61,
};

struct nvml_utilization {
    unsigned gpu, memory;
};

/* Bytes. Here `used` has what the driver reserves in it, and in the second version not. */
struct nvml_memory {
    unsigned long long total, free, used;
};

struct nvml_memory_v2 {
    unsigned version;
    unsigned long long total, reserved, free, used;
};

constexpr unsigned NVML_MEMORY_VERSION = sizeof(struct nvml_memory_v2) | 2 << 24;

struct nvml_process {
    unsigned pid;
    unsigned long long bytes; /* all ones if not known */
    unsigned gpu_instance, compute_instance;
};

struct nvml_process_load {
    unsigned pid;
    unsigned long long micros;
    unsigned sm, memory, encoder, decoder;
};

struct nvml_field {
    unsigned id, scope;
    long long micros, latency;
    int type, status;
    unsigned long long value;
};

/* The array grows with each release of NVML, so this has room to spare. */
struct nvml_metrics {
    unsigned version, count;
    nvml_sample before, after;
    struct nvml_metric {
        unsigned id;
        int status;
        double value;
        char *names[3];
    } metrics[1024];
};

constexpr unsigned NVML_METRICS_VERSION = 1;

/* Our name, NVML's names with the best first, and the parameters. All return a status. */
/* clang-format off */
#define NVML_FUNCTIONS(ROW) \
    ROW(init, "nvmlInit_v2", void) \
    ROW(count, "nvmlDeviceGetCount_v2", unsigned *) \
    ROW(device, "nvmlDeviceGetHandleByIndex_v2", unsigned, nvml_device *) \
    ROW(uuid, "nvmlDeviceGetUUID", nvml_device, char *, unsigned) \
    ROW(name, "nvmlDeviceGetName", nvml_device, char *, unsigned) \
    ROW(mig_mode, "nvmlDeviceGetMigMode", nvml_device, unsigned *, unsigned *) \
    ROW(most_instances, "nvmlDeviceGetMaxMigDeviceCount", nvml_device, unsigned *) \
    ROW(instance, "nvmlDeviceGetMigDeviceHandleByIndex", nvml_device, unsigned, nvml_device *) \
    ROW(utilization, "nvmlDeviceGetUtilizationRates", nvml_device, struct nvml_utilization *) \
    ROW(memory, "nvmlDeviceGetMemoryInfo", nvml_device, struct nvml_memory *) \
    ROW(memory_v2, "nvmlDeviceGetMemoryInfo_v2", nvml_device, struct nvml_memory_v2 *) \
    ROW(milliwatts, "nvmlDeviceGetPowerUsage", nvml_device, unsigned *) \
    ROW(milliwatts_allowed, "nvmlDeviceGetEnforcedPowerLimit", nvml_device, unsigned *) \
    ROW(millijoules, "nvmlDeviceGetTotalEnergyConsumption", nvml_device, unsigned long long *) \
    ROW(temperature, "nvmlDeviceGetTemperature", nvml_device, int, unsigned *) \
    ROW(clock, "nvmlDeviceGetClockInfo", nvml_device, int, unsigned *) \
    ROW(throttles, "nvmlDeviceGetCurrentClocksEventReasons|nvmlDeviceGetCurrentClocksThrottleReasons", \
        nvml_device, unsigned long long *) \
    ROW(pcie_kb_per_s, "nvmlDeviceGetPcieThroughput", nvml_device, int, unsigned *) \
    ROW(fields, "nvmlDeviceGetFieldValues", nvml_device, int, struct nvml_field *) \
    ROW(processes, "nvmlDeviceGetComputeRunningProcesses_v3|nvmlDeviceGetComputeRunningProcesses_v2", \
        nvml_device, unsigned *, struct nvml_process *) \
    ROW(process_loads, "nvmlDeviceGetProcessUtilization", \
        nvml_device, struct nvml_process_load *, unsigned *, unsigned long long) \
    ROW(new_sample, "nvmlGpmSampleAlloc", nvml_sample *) \
    ROW(take_sample, "nvmlGpmSampleGet", nvml_device, nvml_sample) \
    ROW(metrics, "nvmlGpmMetricsGet", struct nvml_metrics *)
/* clang-format on */
