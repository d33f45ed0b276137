#include "formats/filter.h"

void filter_open(struct filter *filter, const struct filter_settings *settings, int descriptor)
{
    *filter = (struct filter){.settings = *settings, .timeline.settings = settings->time};
    filter->timeline.settings.dates_unused |=
        settings->parsed && settings->family == FAMILY_CPU && !settings->side;
    output_open(filter->series.output = &filter->output, descriptor);
    if (settings->parsed_copy)
        output_open(&filter->parsed_copy, settings->parsed_copy);
    if (settings->side)
        output_open(filter->side.output = &filter->side_output, settings->side);
}

bool filter_end(struct filter *filter)
{
    if (filter->end)
        filter->end(filter);
    if (filter->settings.parsed_copy && !output_finish(&filter->parsed_copy))
        filter->failed = true;
    if (filter->settings.side && !output_finish(&filter->side_output))
        filter->failed = true;
    names_free(&filter->hosts);
    return !filter->failed && !(filter->settings.strict && filter->damaged);
}
