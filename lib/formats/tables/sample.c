#include "formats/tables/sample.h"

#include "base/memory.h"
#include "formats/cpu/cpus.h"
#include "formats/tables/sample_writer.h"
#include "series/columns.h"

struct tool_sample *sample_open(struct filter *filter, struct quirks quirks)
{
    struct tool_sample *sample = memory_new(1, sizeof *sample);
    const struct family_kind *kind = family_kind(filter->settings.family);

    *sample = (struct tool_sample){filter,
                                   kind,
                                   quirks,
                                   ' ',
                                   .columns = kind->values,
                                   .previous_count = SIZE_MAX,
                                   .memo = {NAN, NAN}};
    for (unsigned i = 0; i < kind->values.count; i++) {
        struct text name = text_of(kind->values.names[i]);

        sample->ranges[i] = column_group_of(kind->subject, name);
        sample->safe_digits[i] = (uint8_t)log10(fmin(sample->ranges[i].most + 1, 1e17));
        sample->shares |= (uint32_t)text_ends(name, "_pct") << i;
        sample->times |= (uint32_t)text_ends(name, "_ms") << i;
    }
    output_open(&sample->text, OUTPUT_KEPT);
    cpus_open(filter);
    return sample;
}

static void end(struct tool_sample *sample, bool ends_run, bool is_whole)
{
    if (!sample->is_open)
        return;
    sample->is_open = false;
    for (size_t i = 0; i < sample->count; i++) {
        if (sample->quirks.complete)
            sample->quirks.complete(sample, &sample->rows[i]);
        sample->declared |= sample->rows[i].named;
    }
    sample->previous_count = sample->count;
    /* The readings of a first row are true, and all there is if no other follows. */
    if (sample->has_time && (!sample->is_since_boot || ends_run))
        sample_write(sample, is_whole && !sample->has_damage);
    else if (sample->has_time)
        filter_note_start(sample->filter, &sample->time, INT64_MIN);
    sample->has_dropped |= sample->is_since_boot;
    sample->count = 0;
    sample->text.at = sample->text.buffer;
}

void sample_end(struct tool_sample *sample, bool ends_run)
{
    end(sample, ends_run, true);
}

void sample_close(struct tool_sample *sample, bool is_whole)
{
    struct filter *filter = sample->filter;

    end(sample, true, is_whole || (sample->count == sample->previous_count && !filter->input.cut));
    if (sample->has_dropped && !filter->samples && !filter->settings.may_be_empty)
        input_fail(&filter->input,
                   "has only first reports, which are means since boot and no samples; give the "
                   "tool an interval, or if iostat had -y, give log2series --keep-first");

    output_close(&sample->text);
    names_free(&sample->devices);
    free(sample->rows);
    free(sample->slots);
    free(sample);
}

void sample_begin(struct tool_sample *sample, bool is_stamped)
{
    struct timeline *timeline = &sample->filter->timeline;

    sample_end(sample, sample->next_is_since_boot);
    sample->has_time = is_stamped || timeline_advance(timeline);
    timeline->marked = false;
    sample->time = timeline->now;
    sample->is_open = true;
    sample->is_since_boot = sample->next_is_since_boot;
    sample->next_is_since_boot = sample->has_damage = false;
}
