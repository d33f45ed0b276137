#include "record/gpus/gpu_poller.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/message.h"
#include "base/output.h"
#include "process/proc.h"
#include "record/gpus/vendor.h"

/* The load is read so many times in a period. */
constexpr int LOADS = 3;

#define VENDOR_ADDRESS(name) &name##_vendor,
static const struct gpu_vendor *const vendors[] = {GPU_VENDORS(VENDOR_ADDRESS)};

#define VALUE_COLUMN(name, title, decimals) {title, decimals},
static const struct {
    const char *title;
    int decimals;
} columns[GPU_VALUES] = {GPU_VALUE_ROWS(VALUE_COLUMN)};

static char smi_gpus[] =
    "--query-gpu=timestamp,index,uuid,utilization.gpu,utilization.memory,memory.used,memory.total,"
    "power.draw,power.limit,temperature.gpu,clocks.sm,clocks.mem,clocks_throttle_reasons.active,name";
static char smi_processes[] =
    "--query-compute-apps=timestamp,gpu_uuid,pid,used_gpu_memory,process_name";

struct sampler {
    const struct gpu_vendor *vendor;
    struct gpu_cards cards;
    int64_t *read_at; /* the steady time of each card's last full reading */
    struct output output;
};

static bool has_nvidia_smi(void)
{
    const char *path = getenv("PATH");

    for (struct text rest = text_of(path ? path : ""), folder; text_split(&rest, ':', &folder);) {
        AUTO_FREE char *program = memory_format("%.*s/nvidia-smi", (int)folder.length, folder.at);

        if (access(program, X_OK) == 0)
            return true;
    }
    return false;
}

bool gpu_poller_is_possible(void)
{
    bool is_possible = has_nvidia_smi();

    for (size_t i = 0; i < COUNT(vendors) && !is_possible; i++)
        is_possible = vendors[i]->is_present();
    return is_possible;
}

static void write_stamp(struct output *output)
{
    char stamp[CLOCK_TEXT_ROOM];
    int64_t now = clock_real();

    clock_stamp(stamp, now);
    output_format(output, "%s.%03d", stamp, (int)(now % NANOS / MILLISECONDS(1)));
}

static void write_value(struct output *output, double value, int decimals)
{
    if (isfinite(value))
        output_format(output, ", %.*f", decimals, value);
    else
        output_format(output, ", [N/A]");
}

/* A counter of energy gives the exact mean since the last reading. It may start anew. */
static void read_rest(struct sampler *sampler, size_t number)
{
    struct gpu_card *card = &sampler->cards.all[number];
    int64_t now = clock_steady(), before = sampler->read_at[number];
    double joules = card->joules, seconds = before ? (double)(now - before) / NANOS : NAN;

    for (enum gpu_value value = GPU_MEM_USED; value < GPU_VALUES; value++)
        card->values[value] = NAN;
    card->joules = NAN;
    card->throttles = -1;
    sampler->read_at[number] = now;
    sampler->vendor->read_rest(card, seconds);
    if (card->joules >= joules)
        card->values[GPU_POWER] = (card->joules - joules) / seconds;
}

static void write_card(struct output *output, const struct gpu_card *card, size_t number)
{
    write_stamp(output);
    output_format(output, ", %zu, %s", number, card->uuid);
    for (enum gpu_value value = 0; value < GPU_VALUES; value++)
        write_value(output, card->values[value], columns[value].decimals);
    if (card->throttles < 0)
        write_value(output, NAN, 0);
    else
        output_format(output, ", 0x%016llx", (unsigned long long)card->throttles);
    output_format(output, ", %.*s\n", (int)strcspn(card->model, ",\n"), card->model);
}

static void sample_cards(struct sampler *sampler, bool is_full)
{
    for (size_t i = 0; i < sampler->cards.count; i++) {
        struct gpu_card *card = &sampler->cards.all[i];

        card->values[GPU_UTIL] = card->values[GPU_MEM_UTIL] = NAN;
        sampler->vendor->read_load(card);
        if (is_full)
            read_rest(sampler, i);
        if (card->is_lost)
            output_format(&sampler->output, "GPU is lost: %s\n", card->uuid);
        else
            write_card(&sampler->output, card, i);
    }
}

static void sample_processes(struct sampler *sampler)
{
    struct gpu_processes processes = {0};
    struct output *output = &sampler->output;

    sampler->vendor->list_processes(&sampler->cards, &processes);
    FOR_EACH (process, processes.all, processes.count) {
        char buffer[PROC_ROOM];
        struct text line = proc_read((struct proc_file){"cmdline", .pid = process->pid}, buffer);
        AUTO_FREE char *name = text_copy(line.length ? line : text_of("[No data]"));

        write_stamp(output);
        output_format(output, ", %s, %d", process->card->uuid, process->pid);
        write_value(output, process->mib, 0);
        write_value(output, process->util, 0);
        output_format(output, ", %.*s\n", (int)fmin((double)strcspn(name, "\r\n"), 255), name);
    }
    free(processes.all);
}

static void write_header(struct output *output, bool of_processes)
{
    if (of_processes) {
        output_format(
            output,
            "timestamp, gpu_uuid, pid, used_gpu_memory [MiB], utilization.gpu [%%], process_name\n");
        return;
    }
    output_format(output, "timestamp, index, uuid");
    for (enum gpu_value value = 0; value < GPU_VALUES; value++)
        output_format(output, ", %s", columns[value].title);
    output_format(output, ", clocks_event_reasons.active, name\n");
}

/* After a slow call the samples that were missed are not made up for. */
static bool poll_cards(struct sampler *sampler, const struct gpu_poller *poller)
{
    int64_t step = poller->period / (poller->of_processes ? 1 : LOADS), start = clock_steady();
    int64_t full_tick = -LOADS;

    sampler->read_at = memory_new(sampler->cards.count, sizeof *sampler->read_at);
    output_open(&sampler->output, STDOUT_FILENO);
    write_header(&sampler->output, poller->of_processes);
    for (long done = 0; !sampler->output.error && (!poller->count || done < poller->count);
         done++) {
        if (done)
            clock_sleep(step - (clock_steady() - start) % step);
        int64_t tick = (clock_steady() - start + step / 2) / step;

        full_tick = tick >= full_tick + LOADS ? tick : full_tick;
        if (poller->of_processes)
            sample_processes(sampler);
        else
            sample_cards(sampler, tick == full_tick);
        output_flush(&sampler->output);
    }
    return output_finish(&sampler->output);
}

static void become_nvidia_smi(const struct gpu_poller *poller)
{
    AUTO_FREE char *milliseconds = memory_format(
        "%lld", (long long)(poller->period / (poller->of_processes ? 1 : LOADS) / MILLISECONDS(1)));

    execlp("nvidia-smi", "nvidia-smi", poller->of_processes ? smi_processes : smi_gpus,
           "--format=csv,nounits", poller->count == 1 ? NULL : "-lms", milliseconds, NULL);
}

bool gpu_poller_run(const struct gpu_poller *poller)
{
    static struct sampler sampler;
    const char *trouble = NULL;

    for (size_t i = 0; i < COUNT(vendors) && !sampler.cards.count; i++) {
        sampler.vendor = vendors[i];
        trouble = sampler.vendor->is_present() ? sampler.vendor->open(&sampler.cards) : trouble;
    }
    if (sampler.cards.count)
        return poll_cards(&sampler, poller);
    if (!trouble)
        become_nvidia_smi(poller);
    report("%s",
           trouble ? trouble : "found neither NVML, nor nvidia-smi, nor a card of AMD or Intel");
    return false;
}
