#include "formats/filter.h"

#include "base/memory.h"

constexpr int MOST_GPU_MODELS = 8;
constexpr int LONGEST_MODEL = 100;
constexpr int FEW_SAMPLES = 2;

void log_traits_free(struct log_traits *traits)
{
    free(traits->host);
    names_free(&traits->gpu_models);
    names_free(&traits->labels);
    *traits = (struct log_traits){0};
}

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
    free(filter->own_header);
    filter->traits.guesses_interval =
        filter->timeline.most_counted > FEW_SAMPLES &&
        (!filter->timeline.settings.interval || filter->timeline.settings.interval_is_guess);
    filter->traits.timing = filter->timeline.timing;
    filter->traits.offset = filter->timeline.now.offset;
    filter->traits.date_is_guess = filter->timeline.guessed;
    if (filter->settings.traits)
        *filter->settings.traits = filter->traits;
    else
        log_traits_free(&filter->traits);
    return !filter->failed && !(filter->settings.strict && filter->damaged);
}

void filter_note_start(struct filter *filter, const struct moment *time, int64_t last_sample)
{
    if (filter->samples && moment_micros(time) > last_sample) {
        filter->has_gap = true;
        filter->gap_end = *time;
    }
}

void filter_note_interval(struct filter *filter, struct text interval, int64_t last_sample)
{
    struct moment start = filter->timeline.now;

    if (!text_is_digits(interval) || interval.length > 8)
        return;
    start.seconds -= number_of_digits(interval);
    filter_note_start(filter, &start, last_sample + 2 * (int64_t)MICROS);
}

bool filter_take_gap(struct filter *filter)
{
    bool had_gap = filter->has_gap;

    filter->has_gap = false;
    return had_gap && moment_micros(&filter->gap_end) < moment_micros(&filter->timeline.now);
}

void filter_write_gap(const struct filter *filter, struct series_writer *series, struct text key)
{
    static const struct cell missing[SERIES_MOST_VALUES];
    static const char no_line[TEXT_PADDING];

    if (!series->started)
        return;
    char *to = series_begin_row(series, &filter->gap_end, key.length);

    series_end_row(series, series_put_cells(series, key.length ? series_put_text(to, key) : to,
                                            no_line, missing));
}

void filter_note_host(struct filter *filter, struct text host)
{
    if (!filter->traits.host && host.length)
        filter->traits.host = text_copy(host);
    filter->traits.has_several_hosts |= host.length && !text_is(host, filter->traits.host);
}

bool filter_check_host(struct filter *filter, struct text host)
{
    filter_note_host(filter, host);
    if (names_number(&filter->hosts, host) > 0)
        input_fail(&filter->input,
                   "has rows of several hosts, %s and %.*s; give those of one at a time",
                   filter->hosts.texts[0].at, TEXT_SHOWN(host));
    return !filter->input.failed;
}

void filter_note_gpu_model(struct filter *filter, struct text model)
{
    AUTO_FREE char *padded = model.length < LONGEST_MODEL ? text_copy(model) : NULL;

    if (padded && is_letter(*padded) && !text_is(model, "N/A") &&
        filter->traits.gpu_models.count < MOST_GPU_MODELS)
        names_number(&filter->traits.gpu_models, text_of(padded));
}
