#include "formats/filter.h"

#include <stdlib.h>
#include <unistd.h>

#include "formats/counters/devices.h"
#include "formats/counters/interrupts.h"
#include "formats/cpu/cpus.h"
#include "formats/dialects.h"
#include "formats/gpu/gpus.h"
#include "formats/gpu/processes.h"
#include "formats/perf/perf_events.h"

enum { DATE_LINE_SEARCH = 300 };

bool filter_first_time(struct filter *filter, enum filter_note note)
{
    bool first = !(filter->said & note);

    filter->said |= note;
    return first;
}

void filter_open(struct filter *filter, const struct filter_settings *settings, int descriptor)
{
    *filter = (struct filter){.settings = *settings, .timeline.settings = settings->time};
    filter->timeline.settings.dates_unused |=
        settings->parsed && settings->family == FAMILY_CPU && !settings->totals_copy;
    filter->series.output = &filter->output;
    output_open(&filter->output, descriptor);
    if (settings->family == FAMILY_CPU)
        cpus_open(filter);
}

/* In a log with date lines, a sample before the first of them is the end of one whose line is lost.
 * It must not start a count from zero. */
static bool has_date_lines(struct input *input)
{
    struct text line;
    size_t offset = 0;
    int found = 0;

    for (int i = 0;
         i < DATE_LINE_SEARCH && found < 2 && input_peek(input, &offset, &line, INPUT_BRIEFLY); i++)
        found += stamp_alone(line).length > 0;
    return found == 2;
}

void filter_read(struct filter *filter)
{
    struct input *input = &filter->input;
    struct text sign;
    long samples = filter->samples;

    input->tied = &filter->output;
    timeline_restart(&filter->timeline, input);
    const struct dialect *dialect = dialect_find(input, &filter->settings, &sign);

    if (dialect) {
        sign.at = text_copy(sign);
        filter->timeline.awaits_mark = filter->date_lines = has_date_lines(input);
        dialect->read(filter, sign);
        free((char *)sign.at);
        if (filter->cpus)
            cpus_end_file(filter);
        if (filter->samples == samples)
            input_fail(input, "no sample found in this %s", dialect->name);
    }
    filter->failed |= input->failed;
    filter->damaged |= input->damaged > 0;
    input_close(input);
}

bool filter_end(struct filter *filter)
{
    if (filter->cpus)
        cpus_close(filter);
    if (filter->processes)
        processes_close(filter);
    if (filter->devices)
        devices_close(filter);
    if (filter->interrupts)
        interrupts_close(filter);
    if (filter->events)
        perf_events_close(filter);
    gpus_close(filter);
    names_free(&filter->hosts);
    return !filter->failed && !(filter->settings.strict && filter->damaged);
}

bool filter_close(struct filter *filter)
{
    bool ok = filter_end(filter);

    return output_finish(&filter->output) && ok;
}

int filter_run(const struct filter_settings *settings, char *const *paths)
{
    struct filter filter;

    filter_open(&filter, settings, STDOUT_FILENO);
    for (; *paths && !filter.output.error; paths++) {
        if (input_open(&filter.input, *paths))
            filter_read(&filter);
        else
            filter.failed = true;
    }
    return filter_close(&filter) ? EXIT_SUCCESS : EXIT_FAILURE;
}
