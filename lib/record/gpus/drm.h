/* What the kernel's drivers of GPUs have in common: their cards in /sys, and the figures for each
 * client in /proc/PID/fdinfo, which are as its drm-usage-stats.rst has them. */
#pragma once

#include "record/gpus/vendor.h"

struct drm_card {
    char *folder;  /* "/sys/class/drm/renderD128/device" */
    char *hwmon;   /* the folder of its sensors, or NULL */
    char *address; /* on the PCI bus: "0000:03:00.0" */
    long minor;
};

/* Returns a new array of the cards that this process may use, by their driver's name in a
 * "|"-separated list. With NVIDIA's driver loaded there are none: they would be a desktop's. */
struct drm_card *drm_find_cards(const char *drivers, size_t *count);

/* Whether there is any. */
bool drm_has_cards(const char *drivers);

/* Sets the readings that hwmon has under one name for all drivers. */
void drm_read_sensors(struct gpu_card *gpu, const struct drm_card *card);

/* Adds the processes of this user that have the cards open and hold memory there, with their load
 * since the last call. The `own` of each card must start with its struct drm_card. */
void drm_list_processes(const struct gpu_cards *cards, struct gpu_processes *processes);

/* Returns the load of a card's busiest engine by those processes since the last call for it, and
 * sets their memory. */
double drm_read_usage(const struct drm_card *card, double *mib);
