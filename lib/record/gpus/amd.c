/* AMD's cards, from the files of amdgpu and of KFD, its driver for computing. */
#include "process/proc.h"
#include "process/row.h"
#include "record/gpus/drm.h"
#include "record/sysfs.h"

#define KFD "/sys/class/kfd/kfd"
#define MI250 "0x7408|0x740c"

struct card {
    struct drm_card drm;
    char *vram_file;     /* in KFD's folder of each process; NULL without KFD */
    bool shares_package; /* with another die, and the first tells the power of both */
};

static bool is_present(void)
{
    return drm_has_cards("amdgpu");
}

/* ROCR_VISIBLE_DEVICES takes this form of UUID. Cards for desktops may have none. */
static void add_card(struct gpu_cards *cards, const struct drm_card *drm, double kfd_id)
{
    AUTO_FREE char *id = sysfs_text(drm->folder, "unique_id");
    AUTO_FREE char *device = sysfs_text(drm->folder, "device");
    char *model = sysfs_text(drm->folder, "product_name");
    struct card *card = memory_new(1, sizeof *card);

    *card = (struct card){*drm, kfd_id > 0 ? memory_format("vram_%.0f", kfd_id) : NULL,
                          device && text_among(text_of(device), MI250)};
    gpu_cards_add(cards, memory_format("GPU-%s", id ? id : drm->address),
                  model ? model : memory_format("AMD GPU"), card);
}

/* ROCm numbers the cards in the order of KFD's nodes. */
static const char *open_cards(struct gpu_cards *cards)
{
    size_t count;
    AUTO_FREE struct drm_card *found = drm_find_cards("amdgpu", &count);
    AUTO_FREE char **nodes = sysfs_find(KFD "/topology/nodes/*");
    AUTO_FREE bool *is_added = memory_new(count + 1, sizeof *is_added);

    for (char **node = nodes; *node; node++) {
        double minor;

        proc_fields((struct proc_file){"properties", .folder = *node},
                    (struct proc_field[]){{"drm_render_minor", &minor}, {0}});
        for (size_t i = 0; i < count; i++) {
            if ((double)found[i].minor == minor && !is_added[i]) {
                add_card(cards, &found[i], sysfs_number(*node, "gpu_id"));
                is_added[i] = true;
            }
        }
    }
    for (size_t i = 0; i < count; i++)
        if (!is_added[i])
            add_card(cards, &found[i], NAN);
    return NULL;
}

static void read_load(struct gpu_card *gpu)
{
    const struct drm_card *card = gpu->own;

    gpu->values[GPU_UTIL] = sysfs_number(card->folder, "gpu_busy_percent");
    gpu->values[GPU_MEM_UTIL] = sysfs_number(card->folder, "mem_busy_percent");
}

/* Memory is in bytes, and clocks are in hertz. */
static void read_rest(struct gpu_card *gpu, double seconds)
{
    const struct drm_card *card = gpu->own;

    (void)seconds;
    drm_read_sensors(gpu, card);
    if (((const struct card *)gpu->own)->shares_package)
        gpu->joules = gpu->values[GPU_POWER] = gpu->values[GPU_POWER_LIMIT] = NAN;
    gpu->values[GPU_MEM_USED] = sysfs_number(card->folder, "mem_info_vram_used") / MEBIBYTE;
    gpu->values[GPU_MEM_TOTAL] = sysfs_number(card->folder, "mem_info_vram_total") / MEBIBYTE;
    gpu->values[GPU_SM_CLOCK] = sysfs_number(card->hwmon, "freq1_input") / 1e6;
    gpu->values[GPU_MEM_CLOCK] = sysfs_number(card->hwmon, "freq2_input") / 1e6;
}

/* KFD lists the processes of all users, and each for all cards, also those that it does not use.
 * Its queues are not in DRM's figures of load. */
static void list_processes(const struct gpu_cards *cards, struct gpu_processes *processes)
{
    AUTO_FREE char **folders = sysfs_find(KFD "/proc/[0-9]*");

    FOR_EACH (gpu, cards->all, cards->count) {
        const struct card *card = gpu->own;

        for (char **folder = folders; *folder && card->vram_file; folder++) {
            double mib = sysfs_number(*folder, card->vram_file) / MEBIBYTE;

            if (mib >= 1)
                *APPEND(processes->all, processes->count) =
                    (struct gpu_process){gpu, (pid_t)strtol(basename(*folder), NULL, 10), mib, NAN};
        }
    }
    drm_list_processes(cards, processes);
}

const struct gpu_vendor amd_vendor = {is_present, open_cards, read_load, read_rest, list_processes};
