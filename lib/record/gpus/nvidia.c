/* NVIDIA's cards, through NVML. A function that the library lacks costs only its readings. */
#include <dlfcn.h>
#include <limits.h>
#include <sys/auxv.h>

#include "base/clock.h"
#include "process/row.h"
#include "record/gpus/nvml_calls.h"
#include "record/gpus/vendor.h"

constexpr int TEXT_ROOM = 96;
constexpr int MOST_PROCESSES = 1024;

#define NVML_POINTER(name, symbols, ...) int (*(name))(__VA_ARGS__);

static struct {
    NVML_FUNCTIONS(NVML_POINTER)
} nvml;

#define CALL(name, ...) (nvml.name ? nvml.name(__VA_ARGS__) : NVML_NOT_FOUND)

struct card {
    nvml_device device;
    bool is_instance; /* of MIG, which shares the card's power and sensors with others */
    nvml_sample samples[2];
    bool has_sample, lacks_gpm;
    double nvlink_bytes;
    unsigned long long loads_since;
};

/* Sets a pointer to the first function of a list that the library has. */
static void find_function(void *library, void *pointer, const char *names)
{
    void *address = NULL;

    for (struct text rest = text_of(names), name; !address && text_split(&rest, '|', &name);) {
        AUTO_FREE char *symbol = text_copy(name);

        address = dlsym(library, symbol);
    }
    memcpy(pointer, (void *)&address, sizeof address);
}

#define NVML_LOOKUP(name, symbols, ...) find_function(library, (void *)&nvml.name, symbols);

/* A static program has no AT_BASE, the address of the loader, and cannot load the library. */
static bool is_present(void)
{
    void *library = getauxval(AT_BASE) ? dlopen("libnvidia-ml.so.1", RTLD_LAZY) : NULL;

    if (!library)
        return false;
    NVML_FUNCTIONS(NVML_LOOKUP)
    return nvml.init && nvml.count && nvml.device;
}

static void add_card(struct gpu_cards *cards, nvml_device device, bool is_instance)
{
    char uuid[TEXT_ROOM] = "", model[TEXT_ROOM] = "";

    if (CALL(uuid, device, uuid, sizeof uuid) != NVML_OK)
        return;
    struct card *card = memory_new(1, sizeof *card);

    CALL(name, device, model, sizeof model);
    *card = (struct card){device, is_instance, .nvlink_bytes = NAN};
    gpu_cards_add(cards, memory_format("%s", uuid), memory_format("%s", model), card);
}

static const char *open_cards(struct gpu_cards *cards)
{
    unsigned count = 0;

    if (nvml.init() != NVML_OK || nvml.count(&count) != NVML_OK)
        return "NVML cannot reach NVIDIA's driver";
    for (unsigned i = 0; i < count; i++) {
        unsigned is_divided = 0, pending, instances = 0;
        nvml_device device, instance;

        if (nvml.device(i, &device) != NVML_OK)
            continue;
        if (CALL(mig_mode, device, &is_divided, &pending) != NVML_OK || !is_divided)
            add_card(cards, device, false);
        else if (CALL(most_instances, device, &instances) != NVML_OK)
            instances = 0;
        for (unsigned k = 0; k < instances; k++)
            if (CALL(instance, device, k, &instance) == NVML_OK)
                add_card(cards, instance, true);
    }
    return cards->count ? NULL : "NVML shows no GPU that this job may use";
}

static void read_load(struct gpu_card *gpu)
{
    const struct card *card = gpu->own;
    struct nvml_utilization rates;
    int status = card->is_instance ? NVML_NOT_FOUND : CALL(utilization, card->device, &rates);

    gpu->is_lost = status == NVML_LOST;
    if (status == NVML_OK) {
        gpu->values[GPU_UTIL] = rates.gpu;
        gpu->values[GPU_MEM_UTIL] = rates.memory;
    }
}

static void read_memory(const struct card *card, double *values)
{
    struct nvml_memory_v2 memory = {.version = NVML_MEMORY_VERSION};
    struct nvml_memory old;

    if (CALL(memory_v2, card->device, &memory) != NVML_OK) {
        if (CALL(memory, card->device, &old) != NVML_OK)
            return;
        memory = (struct nvml_memory_v2){.total = old.total, .used = old.used};
    }
    values[GPU_MEM_USED] = (double)memory.used / MEBIBYTE;
    values[GPU_MEM_TOTAL] = (double)memory.total / MEBIBYTE;
}

static void read_sensors(struct gpu_card *gpu, nvml_device device)
{
    unsigned long long large;
    unsigned small;

    if (CALL(millijoules, device, &large) == NVML_OK)
        gpu->joules = (double)large / 1000;
    if (CALL(milliwatts, device, &small) == NVML_OK)
        gpu->values[GPU_POWER] = small / 1000.0;
    if (CALL(milliwatts_allowed, device, &small) == NVML_OK)
        gpu->values[GPU_POWER_LIMIT] = small / 1000.0;
    if (CALL(temperature, device, 0, &small) == NVML_OK)
        gpu->values[GPU_TEMPERATURE] = small;
    if (CALL(clock, device, NVML_SM_CLOCK, &small) == NVML_OK)
        gpu->values[GPU_SM_CLOCK] = small;
    if (CALL(clock, device, NVML_MEMORY_CLOCK, &small) == NVML_OK)
        gpu->values[GPU_MEM_CLOCK] = small;
    if (CALL(throttles, device, &large) == NVML_OK)
        gpu->throttles = (int64_t)(large & INT64_MAX);
}

/* Returns whether there are two samples of GPM's counters, which only Hopper and later have. */
static bool take_sample(struct card *card)
{
    nvml_sample older = card->samples[0];
    bool has_older = card->has_sample;

    if (!older && CALL(new_sample, &older) != NVML_OK)
        older = NULL;
    card->samples[0] = card->samples[1];
    card->samples[1] = older;
    card->has_sample = older && CALL(take_sample, card->device, older) == NVML_OK;
    card->lacks_gpm = !card->has_sample && !card->samples[0];
    return has_older && card->has_sample;
}

static void read_activity(struct card *card, double *values)
{
    static const struct {
        unsigned id;
        enum gpu_value value;
    } wanted[] = {{NVML_SM_ACTIVE, GPU_SM_ACTIVE},
                  {NVML_SM_OCCUPANCY, GPU_SM_OCCUPANCY},
                  {NVML_TENSOR_ACTIVE, GPU_TENSOR_ACTIVE},
                  {NVML_DRAM_ACTIVE, GPU_DRAM_ACTIVE},
                  {NVML_PCIE_RX, GPU_PCIE_RX},
                  {NVML_PCIE_TX, GPU_PCIE_TX},
                  {NVML_NVLINK_RX, GPU_NVLINK},
                  {NVML_NVLINK_TX, GPU_NVLINK}};
    static struct nvml_metrics request;

    if (!take_sample(card))
        return;
    request.version = NVML_METRICS_VERSION;
    request.count = COUNT(wanted);
    request.before = card->samples[0];
    request.after = card->samples[1];
    for (size_t i = 0; i < COUNT(wanted); i++)
        request.metrics[i].id = wanted[i].id;
    if (CALL(metrics, &request) != NVML_OK)
        return;
    for (size_t i = 0; i < COUNT(wanted); i++) {
        double value = request.metrics[i].value, *sum = &values[wanted[i].value];

        if (request.metrics[i].status == NVML_OK)
            *sum = fmax(*sum, 0) +
                   (wanted[i].value >= GPU_PCIE_RX ? value * MEBIBYTE / 1e6 : fmin(value, 100));
    }
}

/* NVML watches the bus for 20 ms to answer each of the first two. */
static void read_traffic(struct card *card, double *values, double seconds)
{
    struct nvml_field links[] = {{NVML_NVLINK_SENT_KIB, .scope = UINT_MAX},
                                 {NVML_NVLINK_RECEIVED_KIB, .scope = UINT_MAX}};
    double before = card->nvlink_bytes;
    unsigned rate;

    if (CALL(pcie_kb_per_s, card->device, NVML_PCIE_RECEIVED, &rate) == NVML_OK)
        values[GPU_PCIE_RX] = rate * 1024.0 / 1e6;
    if (CALL(pcie_kb_per_s, card->device, NVML_PCIE_SENT, &rate) == NVML_OK)
        values[GPU_PCIE_TX] = rate * 1024.0 / 1e6;
    bool has_links = CALL(fields, card->device, COUNT(links), links) == NVML_OK &&
                     links[0].status == NVML_OK && links[1].status == NVML_OK;

    card->nvlink_bytes = has_links ? 1024 * (double)(links[0].value + links[1].value) : NAN;
    if (card->nvlink_bytes >= before)
        values[GPU_NVLINK] = (card->nvlink_bytes - before) / 1e6 / seconds;
}

static void read_rest(struct gpu_card *gpu, double seconds)
{
    struct card *card = gpu->own;

    read_memory(card, gpu->values);
    if (card->is_instance)
        return;
    read_sensors(gpu, card->device);
    if (!card->lacks_gpm)
        read_activity(card, gpu->values);
    if (card->lacks_gpm)
        read_traffic(card, gpu->values, seconds);
}

/* NVML has samples only of the processes that did any work. Returns how many, or -1. */
static int read_loads(struct card *card, struct nvml_process_load *loads)
{
    unsigned count = MOST_PROCESSES;
    unsigned long long since = card->loads_since;
    int status = nvml.process_loads && !card->is_instance
                     ? nvml.process_loads(card->device, loads, &count, since)
                     : -1;

    card->loads_since = (unsigned long long)clock_real() / 1000;
    return !since ? -1 : status == NVML_OK ? (int)count : status == NVML_NOT_FOUND ? 0 : -1;
}

static double load_of(unsigned pid, const struct nvml_process_load *loads, int count)
{
    double sum = 0, samples = 0;

    for (int i = 0; i < count; i++) {
        sum += loads[i].pid == pid ? fmin(loads[i].sm, 100) : 0;
        samples += loads[i].pid == pid;
    }
    return count < 0 ? NAN : sum / fmax(samples, 1);
}

static void list_processes(const struct gpu_cards *cards, struct gpu_processes *processes)
{
    static struct nvml_process found[MOST_PROCESSES];
    static struct nvml_process_load loads[MOST_PROCESSES];

    FOR_EACH (gpu, cards->all, cards->count) {
        struct card *card = gpu->own;
        unsigned count = MOST_PROCESSES;

        if (CALL(processes, card->device, &count, found) != NVML_OK || !count)
            continue;
        int load_count = read_loads(card, loads);

        FOR_EACH (process, &*found, count)
            *APPEND(processes->all, processes->count) = (struct gpu_process){
                gpu, (pid_t)process->pid,
                process->bytes == ULLONG_MAX ? NAN : (double)process->bytes / MEBIBYTE,
                load_of(process->pid, loads, load_count)};
    }
}

const struct gpu_vendor nvidia_vendor = {is_present, open_cards, read_load, read_rest,
                                         list_processes};
