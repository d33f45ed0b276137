#include "marks/metric_finder.h"

#include "base/memory.h"
#include "base/message.h"
#include "marks/matches.h"
#include "series/columns.h"
#include "series/writer.h"

struct metric_finder {
    const struct mark_settings *settings;
    struct pattern **patterns;
    struct matches streams[STREAMS];
    struct rule_count {
        long numbers, others;
    } *counts;
    int64_t latest;
    struct output output;
    struct series_writer series;
};

struct metric_finder *metric_finder_open(const struct mark_settings *settings, int descriptor,
                                         struct input *errors)
{
    struct metric_finder *finder = memory_new(1, sizeof *finder);

    finder->settings = settings;
    finder->patterns = memory_new(settings->rule_count + 1, sizeof(struct pattern *));
    finder->counts = memory_new(settings->rule_count + 1, sizeof *finder->counts);
    for (size_t i = 0; i < settings->rule_count; i++)
        finder->patterns[i] = pattern_compile("--metric", settings->rules[i].pattern);
    matches_open_streams(finder->streams, settings, finder->patterns, errors);
    output_open(finder->series.output = &finder->output, descriptor);
    series_start(&finder->series, "\tsource\tvalue\tlate_value\tname");
    return finder;
}

/* Most have few decimals, and are then written much faster. */
static char *put_value(char *to, double value)
{
    if (fabs(value) < 1e9 && round(value * 1e6) / 1e6 == value)
        return number_put_rounded(to, value, 6);
    return to + strfromd(to, NUMBER_ROOM, "%.15g", value);
}

static void write_value(struct metric_finder *finder, enum stream stream, const struct match *match)
{
    const struct timeline *timeline = &finder->streams[stream].lines.timeline;
    struct moment time = {0};

    /* Processes that share a log are a little out of order, which a series must not be. */
    finder->latest = match->time > finder->latest ? match->time : finder->latest;
    moment_set_exactly(&time, finder->latest, timeline->now.digits);
    char *to = series_begin_row(&finder->series, &time, 4 * match->name.length);

    to = stpcpy(to, stream == OF_STDOUT ? "\tstdout\t" : "\tstderr\t");
    to = stpcpy(to, match->is_late ? "nan\t" : "");
    to = put_value(to, isinf(match->value) ? NAN : match->value);
    to = stpcpy(to, match->is_late ? "\t" : "\tnan\t");
    series_end_row(&finder->series, column_put_escaped(to, mark_name_text(&match->name)));
}

static void read_to_end_of(struct metric_finder *finder, enum stream last)
{
    while (matches_peek(&finder->streams[last])) {
        enum stream stream = matches_next_stream(finder->streams);
        const struct match *match = matches_peek(&finder->streams[stream]);

        if (match->kind == MATCH_NEW_RUN)
            finder->latest = 0;
        if (match->kind == MATCH_LINE && isnan(match->value)) {
            finder->counts[match->rule].others++;
        } else if (match->kind == MATCH_LINE && match->time != MARK_NO_TIME) {
            finder->counts[match->rule].numbers++;
            write_value(finder, stream, match);
        }
        matches_take(&finder->streams[stream]);
    }
}

bool metric_finder_read(struct metric_finder *finder, struct input *input)
{
    input->tied = &finder->output;
    matches_attach(&finder->streams[OF_STDOUT], input);
    read_to_end_of(finder, OF_STDOUT);
    return input_close(input);
}

bool metric_finder_close(struct metric_finder *finder)
{
    const struct mark_settings *settings = finder->settings;

    read_to_end_of(finder, OF_STDERR);
    for (size_t i = 0; i < settings->rule_count; i++) {
        struct rule_count count = finder->counts[i];

        if (count.others && !settings->is_quiet)
            report("--metric '%s': %ld of its captures are no plain numbers, and are left out",
                   settings->rules[i].pattern, count.others);
        else if (!count.numbers && !settings->is_quiet)
            report("--metric '%s' matches no line", settings->rules[i].pattern);
        pattern_free(finder->patterns[i]);
    }
    bool ok = output_finish(&finder->output);

    for (int i = 0; i < STREAMS; i++)
        matches_close(&finder->streams[i]);
    free(finder->patterns);
    free(finder->counts);
    free(finder);
    return ok;
}
