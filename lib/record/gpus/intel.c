/* Intel's cards, under the drivers i915 and xe. These tell an ordinary user nothing of a card's
 * load or memory as a whole, so both are the sum over that user's processes. */
#include "record/gpus/drm.h"
#include "record/sysfs.h"

#define DRIVERS "i915|xe"

struct card {
    struct drm_card drm;
    char *i915_folder; /* "…/drm/card0", or NULL */
    double mib;
};

static bool is_present(void)
{
    return drm_has_cards(DRIVERS);
}

static const char *open_cards(struct gpu_cards *cards)
{
    size_t count;
    AUTO_FREE struct drm_card *found = drm_find_cards(DRIVERS, &count);

    FOR_EACH (drm, found, count) {
        AUTO_FREE char **folders = sysfs_find("%s/drm/card*", drm->folder);
        AUTO_FREE char *id = sysfs_text(drm->folder, "device");
        struct card *card = memory_new(1, sizeof *card);

        *card = (struct card){*drm, .i915_folder = *folders ? memory_format("%s", *folders) : NULL};
        gpu_cards_add(cards, memory_format("GPU-%s", drm->address),
                      memory_format("Intel GPU %s", id ? id : ""), card);
    }
    return NULL;
}

static void read_load(struct gpu_card *gpu)
{
    struct card *card = gpu->own;

    gpu->values[GPU_UTIL] = drm_read_usage(&card->drm, &card->mib);
}

static void read_rest(struct gpu_card *gpu, double seconds)
{
    const struct card *card = gpu->own;

    (void)seconds;
    drm_read_sensors(gpu, &card->drm);
    gpu->values[GPU_MEM_USED] = card->mib;
    gpu->values[GPU_SM_CLOCK] = fmax(sysfs_number(card->i915_folder, "gt_act_freq_mhz"),
                                     sysfs_number(card->drm.folder, "tile0/gt0/freq0/act_freq"));
}

const struct gpu_vendor intel_vendor = {is_present, open_cards, read_load, read_rest,
                                        drm_list_processes};
