#include "formats/memory/sar_memory.h"

#include <math.h>

#include "formats/memory/memory_rows.h"

const char *const sar_value_names[SAR_VALUES] = {
    "kbmemfree", "kbavail", "kbmemused", "memused", "kbbuffers", "kbcached", "kbshmem", "kbslab",
};

static void set_if_known(struct memory_sample *sample, enum memory_value value, double kib)
{
    if (kib >= 0 && kib < 1e15)
        memory_sample_set(sample, value, llround(kib));
}

/* Whether kbmemused, as a share of `total`, rounds to the logged %memused. */
static bool fits(double total, const double *values, struct cell percent)
{
    double half_a_digit = percent.decimals >= 2 ? 0.005 : percent.decimals ? 0.05 : 0.5;

    return fabs(100 * values[SAR_USED] / total - values[SAR_USED_PERCENT]) <= 1.01 * half_a_digit;
}

/* In old versions kbmemused is total - free; in later ones total - free - buffers - cached - slab;
 * and in the newest total - available. Each implies a total, and the one that agrees with %memused
 * is taken. */
static void derive_used(struct sar_memory *state, const double *values, struct cell percent,
                        struct memory_sample *sample)
{
    double used = values[SAR_USED], cache = values[SAR_BUFFERS] + values[SAR_CACHED];
    double with_cache = used + values[SAR_FREE], by_available = used + values[SAR_AVAILABLE];
    double least = with_cache + cache, with_slab = least + values[SAR_SLAB];
    bool slab_fits = fits(with_slab, values, percent);

    state->not_with_cache |=
        !fits(with_cache, values, percent) || (used < cache && values[SAR_AVAILABLE] >= 0);
    state->not_by_available |=
        !fits(by_available, values, percent) || by_available < values[SAR_FREE] + cache;
    if (!slab_fits && !(state->not_with_cache && state->not_by_available)) {
        set_if_known(sample, MEMORY_TOTAL, state->not_with_cache ? by_available : with_cache);
        memory_sample_compute_used(sample);
        return;
    }
    /* kbslab comes only with -r ALL. Without it the total is as rough as %memused. */
    if (slab_fits)
        state->total = with_slab;
    else if (!fits(state->total, values, percent) || state->total < least)
        state->total = fits(least, values, percent) ? least : 100 * used / values[SAR_USED_PERCENT];
    set_if_known(sample, MEMORY_TOTAL, state->total);
    set_if_known(sample, MEMORY_USED, used + fmax(values[SAR_SHMEM], 0));
}

void sar_memory_add(struct filter *filter, struct sar_memory *state,
                    const double values[SAR_VALUES], struct cell percent, bool cut)
{
    struct memory_sample sample = {0};

    set_if_known(&sample, MEMORY_FREE, values[SAR_FREE]);
    set_if_known(&sample, MEMORY_AVAILABLE, values[SAR_AVAILABLE]);
    set_if_known(&sample, MEMORY_BUFFERS, values[SAR_BUFFERS]);
    set_if_known(&sample, MEMORY_CACHED, values[SAR_CACHED]);
    set_if_known(&sample, MEMORY_SHMEM, values[SAR_SHMEM]);
    if (!cut && !isnan(values[SAR_USED] + values[SAR_USED_PERCENT]))
        derive_used(state, values, percent, &sample);
    if (first_time(&filter->said.formula))
        input_note(&filter->input, "sar does not log SReclaimable, so used_mib differs from that "
                                   "of a /proc/meminfo log");
    memory_rows_add(filter, &sample);
}
