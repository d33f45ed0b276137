#include "process/proc.h"
#include "record/gpus/drm.h"
#include "record/sysfs.h"

/* Where Intel's CPUs have the GPU that is part of them, and that mostly draws a desktop. */
#define INTEGRATED "0000:00:02.0"

struct uevent {
    const char *drivers;
    bool has_driver;
    char *address;
};

static bool take_uevent(struct text line, void *context)
{
    struct uevent *uevent = context;

    if (text_skip(&line, "DRIVER="))
        uevent->has_driver = text_among(line, uevent->drivers);
    else if (!uevent->address && text_skip(&line, "PCI_SLOT_NAME="))
        uevent->address = text_copy(line);
    return true;
}

struct drm_card *drm_find_cards(const char *drivers, size_t *count)
{
    AUTO_FREE char **nodes = sysfs_find("/sys/class/drm/renderD*"),
                   **nvidia = sysfs_find("/dev/nvidiactl");
    struct drm_card *cards = NULL;

    *count = 0;
    for (char **node = nodes; *node && !*nvidia; node++) {
        AUTO_FREE char *folder = memory_format("%s/device", *node);
        AUTO_FREE char *device = memory_format("/dev/dri/%s", basename(*node));
        struct uevent uevent = {.drivers = drivers};

        proc_each((struct proc_file){"uevent", .folder = folder}, '\n', take_uevent, &uevent);
        AUTO_FREE char *address = uevent.address;

        if (!uevent.has_driver || !address || strcmp(address, INTEGRATED) == 0 ||
            !sysfs_allows(device))
            continue;
        AUTO_FREE char **hwmon = sysfs_find("%s/hwmon/hwmon*", folder);

        *APPEND(cards, *count) = (struct drm_card){
            memory_format("%s", folder), *hwmon ? memory_format("%s", *hwmon) : NULL,
            memory_format("%s", address), strtol(basename(*node) + strlen("renderD"), NULL, 10)};
    }
    return cards;
}

bool drm_has_cards(const char *drivers)
{
    size_t count;
    AUTO_FREE struct drm_card *cards = drm_find_cards(drivers, &count);

    FOR_EACH (card, cards, count) {
        free(card->folder);
        free(card->hwmon);
        free(card->address);
    }
    return count;
}

/* Of the files that a driver may have for one reading, the first that has a number counts. */
static double first_number(const char *folder, const char *names)
{
    double number = NAN;

    for (struct text rest = text_of(names), name; isnan(number) && text_split(&rest, '|', &name);) {
        AUTO_FREE char *file = text_copy(name);

        number = sysfs_number(folder, file);
    }
    return number;
}

/* hwmon has microwatts, microjoules and thousandths of a degree. A limit of 0 is none. */
void drm_read_sensors(struct gpu_card *gpu, const struct drm_card *card)
{
    double limit = first_number(card->hwmon, "power1_cap|power1_max|power2_max") / 1e6;

    gpu->joules = first_number(card->hwmon, "energy1_input|energy2_input") / 1e6;
    gpu->values[GPU_POWER] = first_number(card->hwmon, "power1_average|power1_input") / 1e6;
    gpu->values[GPU_POWER_LIMIT] = limit > 0 ? limit : NAN;
    gpu->values[GPU_TEMPERATURE] = first_number(card->hwmon, "temp1_input|temp2_input") / 1000;
}
