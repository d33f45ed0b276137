#include "formats/memory/memory_rows.h"

static const char *name_of(enum memory_value value)
{
    return family_kind(FAMILY_MEMORY)->values.names[value];
}

static int64_t term(const struct memory_sample *sample, enum memory_value value)
{
    return memory_sample_has(sample, value) ? sample->kib[value] : 0;
}

void memory_sample_compute_used(struct memory_sample *sample)
{
    const uint32_t needed = 1 << MEMORY_TOTAL | 1 << MEMORY_FREE | 1 << MEMORY_CACHED;

    if ((sample->present & needed) == needed)
        memory_sample_set(sample, MEMORY_USED,
                          sample->kib[MEMORY_TOTAL] - sample->kib[MEMORY_FREE] -
                              term(sample, MEMORY_BUFFERS) - sample->kib[MEMORY_CACHED] -
                              term(sample, MEMORY_RECLAIMABLE) + term(sample, MEMORY_SHMEM));
}

/* Writes MiB to one decimal. A tie goes to the even digit, as it does in printf. */
static char *put_mib(char *to, uint64_t kib)
{
    uint64_t scaled = kib * 10;
    uint64_t tenths = (scaled + 511 + (scaled >> 10 & 1)) >> 10;

    to = number_put_integer(to, tenths / 10);
    to[0] = '.';
    to[1] = (char)('0' + tenths % 10);
    return to + 2;
}

/* In a container, /proc/meminfo can mix the host's values with the container's. */
static void drop_if_impossible(struct filter *filter, struct memory_sample *sample,
                               enum memory_value part, enum memory_value whole)
{
    if (!memory_sample_has(sample, part) ||
        (sample->kib[part] >= 0 &&
         (!memory_sample_has(sample, whole) || sample->kib[part] <= sample->kib[whole])))
        return;
    input_damage(&filter->input,
                 "%s comes to %.1f, which is not between 0 and the total; it is nan", name_of(part),
                 (double)sample->kib[part] / 1024);
    sample->present &= ~(1U << part);
}

/* sar and free write 0 for a kernel that has no MemAvailable. A true 0 comes only with little that
 * is free or can be dropped. */
static inline void drop_false_zero(struct filter *filter, struct memory_sample *sample)
{
    if (!memory_sample_has(sample, MEMORY_AVAILABLE) || sample->kib[MEMORY_AVAILABLE] ||
        4 * (term(sample, MEMORY_FREE) + term(sample, MEMORY_BUFFERS) +
             term(sample, MEMORY_CACHED) - term(sample, MEMORY_SHMEM)) <=
            term(sample, MEMORY_TOTAL))
        return;
    input_impossible(&filter->input, name_of(MEMORY_AVAILABLE), 0);
    sample->present &= ~(1U << MEMORY_AVAILABLE);
}

bool memory_rows_begin(struct filter *filter, struct text line, struct span stamp)
{
    if (!stamp.length)
        return timeline_advance(&filter->timeline);
    if (timeline_read(&filter->timeline, text_at(line.at, stamp)))
        return true;
    input_skip(&filter->input, "no such time", line);
    return false;
}

void memory_rows_add(struct filter *filter, struct memory_sample *sample)
{
    struct series_writer *series = &filter->series;
    uint32_t declared = sample->present | 1 << MEMORY_USED | 1 << MEMORY_TOTAL;

    if (declared & ~series->known)
        series_declare(series, &filter->input, "", &family_kind(FAMILY_MEMORY)->values, declared,
                       "");
    drop_if_impossible(filter, sample, MEMORY_USED, MEMORY_TOTAL);
    drop_if_impossible(filter, sample, MEMORY_FREE, MEMORY_TOTAL);
    drop_if_impossible(filter, sample, MEMORY_AVAILABLE, MEMORY_TOTAL);
    drop_false_zero(filter, sample);
    drop_if_impossible(filter, sample, MEMORY_SWAP_USED, MEMORY_SWAP_TOTAL);
    if (filter->has_gap && filter_take_gap(filter))
        filter_write_gap(filter, series, (struct text){0});
    filter->samples++;

    char *to = series_begin_row(series, &filter->timeline.now, 0);

    for (unsigned i = 0, count = series->count; i < count; i++) {
        enum memory_value value = series->chosen[i];

        *to++ = '\t';
        to = memory_sample_has(sample, value) ? put_mib(to, (uint64_t)sample->kib[value])
                                              : mempcpy(to, "nan", 3);
    }
    series_end_row(series, to);
}
