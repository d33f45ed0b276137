#include "analysis/output_metrics.h"

#include "analysis/fit.h"
#include "analysis/humanize.h"
#include "base/memory.h"
#include "series/columns.h"

/* A pattern that captures names too could give one for each line. */
constexpr int MOST_METRICS = 1000;

static void add_value(struct output_metric *metric, double value)
{
    if (!metric->count)
        metric->first = metric->least = metric->greatest = value;
    metric->least = fmin(metric->least, value);
    metric->greatest = fmax(metric->greatest, value);
    metric->last[metric->count++ % LAST_VALUES] = value;
}

/* A progress bar on stderr shows again some of what is printed on stdout, so it counts only if it
 * has far more values. */
void output_metrics_read(struct output_metrics *metrics, struct series_reader *reader, int64_t from)
{
    size_t source = series_find(reader, text_of("source")),
           name = series_find(reader, text_of("name"));
    size_t value = series_find(reader, text_of("value")),
           late = series_find(reader, text_of("late_value"));
    AUTO_FREE struct output_metric(*streams)[2] = memory_new(MOST_METRICS, sizeof *streams);
    struct names escaped = {0};

    while (series_next(reader)) {
        double number = fmax(series_value_or_nan(reader, value), series_value_or_nan(reader, late));

        if (reader->time < from ||
            (escaped.count == MOST_METRICS && !names_has(&escaped, series_text(reader, name))))
            continue;
        add_value(&streams[names_number(&escaped, series_text(reader, name))]
                          [text_is(series_text(reader, source), "stderr")],
                  number);
    }
    for (size_t i = 0; i < escaped.count; i++) {
        AUTO_FREE char *plain = column_unescape(escaped.texts[i]);
        size_t count = metrics->names.count;

        if (names_number_of_string(&metrics->names, plain) == count)
            *APPEND(metrics->all, count) =
                streams[i][streams[i][1].count > 2 * streams[i][0].count];
    }
    names_free(&escaped);
}

/* The difference of two values has twice the variance of one. */
double output_metric_scatter(const struct output_metric *metric)
{
    struct fit fit = {0};

    for (long i = metric->count - LAST_VALUES + 1;
         i < metric->count && metric->count >= LAST_VALUES; i++)
        fit_add(&fit, 0, metric->last[i % LAST_VALUES] - metric->last[(i - 1) % LAST_VALUES]);
    return fit_deviation(&fit) / M_SQRT2;
}

void output_metrics_tabulate(const struct output_metrics *metrics, struct table *table)
{
    table_add_columns(table, "count first last least greatest name");
    for (size_t i = 0; i < metrics->names.count; i++) {
        const struct output_metric *metric = &metrics->all[i];

        table_add_number(table, (double)metric->count, 1);
        table_add_exactly(table, metric->first);
        table_add_exactly(table, output_metric_last(metric));
        table_add_exactly(table, metric->least);
        table_add_exactly(table, metric->greatest);
        table_add_text(table, metrics->names.texts[i].at);
    }
}

void output_metrics_describe(const struct output_metrics *metrics, struct table *table, size_t most)
{
    table_add_columns(table, "metric first last least greatest");
    for (size_t i = 0; i < metrics->names.count && i < most; i++) {
        const struct output_metric *metric = &metrics->all[i];
        AUTO_FREE char *name = memory_format("%s", metrics->names.texts[i].at);

        humanize_shorten(name, 30);
        table_add_text(table, name);
        humanize_add(table, humanize_metric(metric->first));
        humanize_add(table, isnan(output_metric_last(metric))
                                ? (struct phrase){.text = "NaN"}
                                : humanize_metric(output_metric_last(metric)));
        humanize_add(table, humanize_metric(metric->least));
        humanize_add(table, humanize_metric(metric->greatest));
    }
}

void output_metrics_free(struct output_metrics *metrics)
{
    names_free(&metrics->names);
    free(metrics->all);
}
