/* A stand-in for NVML, for machines with no GPU. It is compiled against NVIDIA's own nvml.h, so it
 * has the real layouts, numbers and names of functions.
 *
 * STAND_IN_CARDS has a letter for each card that a process sees. Card a is 90% busy, holds 1000 MiB
 * and draws 100 W; b has 80%, 2000 MiB and 200 W; and so on. The file STAND_IN_PROCESSES has a
 * letter, a pid and MiB for each process. STAND_IN names a scene:
 *
 *   mig     each card has one instance
 *   lost    card b falls off the bus after a second
 *   slow    the driver takes two seconds to load
 *   hangs   a call never returns, after a second
 *   ampere  there is no GPM
 *
 * With -DOLD it has only the functions of an old driver. */
#include <nvml.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MIB (1ULL << 20)

struct nvmlDevice_st {
    unsigned number;
    bool is_instance;
};

static struct nvmlDevice_st cards[26], instances[26];
static double start;

static bool is_scene(const char *name)
{
    const char *scene = getenv("STAND_IN");

    return scene && strcmp(scene, name) == 0;
}

static double seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9 - start;
}

static const char *letters(void)
{
    const char *list = getenv("STAND_IN_CARDS");

    return list ? list : "";
}

nvmlReturn_t nvmlInit(void)
{
    sleep(is_scene("slow") ? 2 : 0);
    start = seconds();
    for (unsigned i = 0; i < 26; i++) {
        cards[i] = (struct nvmlDevice_st){i, false};
        instances[i] = (struct nvmlDevice_st){i, true};
    }
    return *letters() ? NVML_SUCCESS : NVML_ERROR_DRIVER_NOT_LOADED;
}

nvmlReturn_t nvmlDeviceGetCount(unsigned *deviceCount)
{
    *deviceCount = (unsigned)strlen(letters());
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t *device)
{
    *device = &cards[letters()[index] - 'a'];
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned length)
{
    snprintf(uuid, length, "%s-%c", device->is_instance ? "MIG" : "GPU", 'a' + device->number);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned length)
{
    snprintf(name, length, "Stand-in%s", device->is_instance ? " MIG 1g.10gb" : "");
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *utilization)
{
    sleep(is_scene("hangs") && seconds() > 1 ? 60 : 0);
    if (is_scene("lost") && device->number == 1 && seconds() > 1)
        return NVML_ERROR_GPU_IS_LOST;
    *utilization = (nvmlUtilization_t){.gpu = 90 - 10 * device->number, .memory = 41};
    return is_scene("mig") ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory)
{
    *memory = (nvmlMemory_t){.total = 81920 * MIB, .used = (device->number + 1) * MIB * 1000};
    return NVML_SUCCESS;
}

/* It differs from what the counter of energy gives, so that the tests can tell which was taken. */
nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *power)
{
    *power = 77000 * (device->number + 1);
    return NVML_SUCCESS;
}

#ifndef OLD
nvmlReturn_t nvmlDeviceGetMigMode(nvmlDevice_t, unsigned *currentMode, unsigned *pendingMode)
{
    *currentMode = *pendingMode =
        is_scene("mig") ? NVML_DEVICE_MIG_ENABLE : NVML_DEVICE_MIG_DISABLE;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMaxMigDeviceCount(nvmlDevice_t, unsigned *count)
{
    *count = 7;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMigDeviceHandleByIndex(nvmlDevice_t device, unsigned index,
                                                 nvmlDevice_t *migDevice)
{
    *migDevice = &instances[device->number];
    return index == 2 ? NVML_SUCCESS : NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory)
{
    memory->total = (device->is_instance ? 9728 : 81920) * MIB;
    memory->used = (device->is_instance ? 700 : 1000) * MIB * (device->number + 1);
    memory->reserved = 500 * MIB;
    return memory->version == nvmlMemory_v2 ? NVML_SUCCESS : NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device, unsigned long long *energy)
{
    *energy = (unsigned long long)(1e12 + 1e5 * (device->number + 1) * seconds());
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetEnforcedPowerLimit(nvmlDevice_t, unsigned *limit)
{
    *limit = 700000;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t, nvmlTemperatureSensors_t sensorType,
                                      unsigned *temp)
{
    *temp = 61;
    return sensorType == NVML_TEMPERATURE_GPU ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t, nvmlClockType_t type, unsigned *clock)
{
    *clock = type == NVML_CLOCK_SM ? 1980 : type == NVML_CLOCK_MEM ? 2619 : 1;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCurrentClocksEventReasons(nvmlDevice_t,
                                                    unsigned long long *clocksEventReasons)
{
    *clocksEventReasons = nvmlClocksEventReasonSwPowerCap;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetPcieThroughput(nvmlDevice_t, nvmlPcieUtilCounter_t counter,
                                         unsigned *value)
{
    *value = counter == NVML_PCIE_UTIL_RX_BYTES ? 250000 : 125000;
    return NVML_SUCCESS;
}

/* Each way has a million KiB a second. */
nvmlReturn_t nvmlDeviceGetFieldValues(nvmlDevice_t, int valuesCount, nvmlFieldValue_t *values)
{
    for (nvmlFieldValue_t *field = values; field < values + valuesCount; field++) {
        bool is_known = field->fieldId == NVML_FI_DEV_NVLINK_THROUGHPUT_DATA_TX ||
                        field->fieldId == NVML_FI_DEV_NVLINK_THROUGHPUT_DATA_RX;

        field->nvmlReturn = is_known ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
        field->value.ullVal = (unsigned long long)(1e6 * seconds());
    }
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses(nvmlDevice_t device, unsigned *infoCount,
                                                  nvmlProcessInfo_t *infos)
{
    const char *path = getenv("STAND_IN_PROCESSES");
    FILE *file = path ? fopen(path, "r") : NULL;
    char line[80], *rest;

    *infoCount = 0;
    if (!file)
        return NVML_SUCCESS;
    while (fgets(line, sizeof line, file)) {
        unsigned pid = (unsigned)strtoul(line + 1, &rest, 10);

        if ((unsigned)(*line - 'a') == device->number)
            infos[(*infoCount)++] =
                (nvmlProcessInfo_t){.pid = pid, .usedGpuMemory = strtoull(rest, NULL, 10) * MIB};
    }
    fclose(file);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetProcessUtilization(nvmlDevice_t device,
                                             nvmlProcessUtilizationSample_t *utilization,
                                             unsigned *processSamplesCount, unsigned long long)
{
    nvmlProcessInfo_t processes[16] = {0};

    nvmlDeviceGetComputeRunningProcesses(device, processSamplesCount, processes);
    for (unsigned i = 0; i < *processSamplesCount; i++)
        utilization[i] = (nvmlProcessUtilizationSample_t){.pid = processes[i].pid, .smUtil = 33};
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlGpmSampleAlloc(nvmlGpmSample_t *gpmSample)
{
    *gpmSample = (nvmlGpmSample_t)cards;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlGpmSampleGet(nvmlDevice_t, nvmlGpmSample_t)
{
    return is_scene("ampere") ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
}

nvmlReturn_t nvmlGpmMetricsGet(nvmlGpmMetricsGet_t *metricsGet)
{
    static const double values[NVML_GPM_METRIC_MAX] = {
        [NVML_GPM_METRIC_SM_UTIL] = 65.5,
        [NVML_GPM_METRIC_SM_OCCUPANCY] = 25,
        [NVML_GPM_METRIC_ANY_TENSOR_UTIL] = 45,
        [NVML_GPM_METRIC_DRAM_BW_UTIL] = 35,
        [NVML_GPM_METRIC_PCIE_RX_PER_SEC] = 1000,
        [NVML_GPM_METRIC_PCIE_TX_PER_SEC] = 100,
        [NVML_GPM_METRIC_NVLINK_TOTAL_RX_PER_SEC] = 4000,
        [NVML_GPM_METRIC_NVLINK_TOTAL_TX_PER_SEC] = 6000};

    for (unsigned i = 0; i < metricsGet->numMetrics; i++) {
        metricsGet->metrics[i].value = values[metricsGet->metrics[i].metricId];
        metricsGet->metrics[i].nvmlReturn = NVML_SUCCESS;
    }
    return metricsGet->version == NVML_GPM_METRICS_GET_VERSION ? NVML_SUCCESS
                                                               : NVML_ERROR_INVALID_ARGUMENT;
}
#endif
