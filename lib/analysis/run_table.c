#include "analysis/run_table.h"

#include "analysis/humanize.h"
#include "base/memory.h"

/* Of phases and metrics. A terminal has room for fewer. */
constexpr int MOST_RESULTS = 60;
constexpr int FEW_RESULTS = 4;

/* What the runs have for a further column. */
struct result {
    const char *name, *suffix;
    double *values;
    size_t count; /* of those that are known */
};

struct results {
    struct result *all;
    struct names keys;
    size_t run_count;
};

static void add_result(struct results *results, size_t run, struct result result, double value)
{
    if (isnan(value))
        return;
    AUTO_FREE char *key = memory_format("%s\t%s", result.name, result.suffix);
    size_t count = results->keys.count, number = names_number_of_string(&results->keys, key);

    if (number == count) {
        result.values = memory_new(results->run_count, sizeof *result.values);
        for (size_t i = 0; i < results->run_count; i++)
            result.values[i] = NAN;
        *APPEND(results->all, count) = result;
    }
    results->all[number].values[run] = value;
    results->all[number].count++;
}

static void add_results(struct results *results, size_t run, const struct trial *trial)
{
    const struct phase *steps = phases_find_steps(&trial->phases);

    if (steps) {
        add_result(results, run, (struct result){"step", .suffix = "_s"},
                   steps->figures[FIGURE_EACH]);
        add_result(results, run, (struct result){"work", .suffix = "_per_s"},
                   steps->figures[FIGURE_WORK]);
    }
    for (size_t i = 0; i < trial->metrics.names.count; i++)
        add_result(results, run, (struct result){trial->metrics.names.texts[i].at, .suffix = ""},
                   output_metric_last(&trial->metrics.all[i]));
    FOR_EACH (phase, trial->phases.all, trial->phases.count)
        if (strcmp(phase->source, mark_kind_names[MARK_PHASE]) == 0)
            add_result(results, run, (struct result){phase->name, .suffix = "_time_s"},
                       phase->figures[FIGURE_TOTAL]);
}

static bool has_column(const struct table *table, const char *name)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (strcasecmp(table->names[i], name) == 0)
            return true;
    return text_among(text_of(name), "time|name");
}

char *run_table_column(const struct table *table, const char *name, const char *suffix)
{
    AUTO_FREE char *plain = memory_format("%s", name);

    humanize_shorten(plain, 60);
    for (char *at = plain; *at; at++)
        if (!is_letter(*at) && !is_digit(*at) && !(*at & 0x80))
            *at = '_';
    char *column = memory_format("%s%s", plain, suffix);

    for (int number = 2; has_column(table, column); number++) {
        free(column);
        column = memory_format("%s_%d%s", plain, number, suffix);
    }
    return column;
}

static void add_column(struct table *table, const char *name, const char *suffix)
{
    AUTO_FREE char *column = run_table_column(table, name, suffix);

    table_add_users_column(table, column);
}

static void add_facts(struct table *table, const struct trial *trial, bool for_people)
{
    const struct facts *facts = &trial->facts;
    const struct phase *whole = trial->phases.all;
    double start = facts_number(facts, "start"), seconds = facts_latest(facts) - start;
    double cores = trial->has_trees  ? whole->figures[FIGURE_CORES]
                   : seconds >= 0.05 ? facts_number(facts, "cpu_s") / seconds
                                     : NAN;
    double peak = trial->has_trees ? whole->figures[FIGURE_PEAK] : facts_number(facts, "peak_mib");

    if (!for_people && isnan(start))
        table_add_number(table, NAN, 1);
    else if (!for_people)
        table_add_time(table, llround(start * MICROS));
    table_add_text(table, facts_text(facts, "name"));
    table_add_text(table, facts_number(facts, "status") > 0 && !facts_is(facts, "state", "running")
                              ? "failed"
                              : facts_text(facts, "state"));
    table_add_number(table, facts_number(facts, "status"), 3);
    table_add_number(table, seconds, 4);
    table_add_number(table, cores, 3);
    table_add_number(table, peak, 4);
    table_add_number(table, fmax(facts_number(facts, "hosts"), 1), 1);
    table_add_text(table, facts_text(facts, "host"));
    table_add_text(table, facts_text(facts, "slurm_job"));
    table_add_text(table, facts_text(facts, "label"));
    table_add_number(table,
                     isnan(cores + peak)
                         ? NAN
                         : round(100 * (trial->has_trees ? whole->coverage[FIGURE_PEAK] : 1)),
                     3);
    table_add_number(table, isnan(peak) ? NAN : trial->has_trees ? whole->doubt_mib : 0, 3);
}

/* In a folder of unrelated runs, a column that few of them have would be mostly empty. */
static void keep_common(struct results *results, size_t most)
{
    FOR_EACH (result, results->all, results->keys.count) {
        if (most && 3 * result->count >= results->run_count) {
            most--;
        } else {
            free(result->values);
            result->values = NULL;
        }
    }
}

void run_table_fill(struct table *table, const struct trials *trials,
                    const struct parameters *parameters, bool for_people)
{
    struct results results = {.run_count = trials->count};

    for (size_t run = 0; run < trials->count; run++)
        add_results(&results, run, &trials->all[run]);
    keep_common(&results, for_people ? FEW_RESULTS : MOST_RESULTS);
    table_add_columns(table, for_people ? "" : "time");
    table_add_columns(
        table,
        "run state status duration_s cores_count peak_mib hosts_count host slurm_job label covered_pct peak_doubt_mib");
    table_add_columns(table, for_people ? "" : "name");
    size_t parameter_count = parameters->names.count - parameters->ends_in_command;

    FOR_EACH (name, parameters->names.texts, parameter_count)
        add_column(table, name->at, "");
    FOR_EACH (result, results.all, results.keys.count)
        if (result->values)
            add_column(table, result->name, result->suffix);
    table_add_columns(table, for_people ? "name" : "");
    for (size_t run = 0; run < trials->count; run++) {
        add_facts(table, &trials->all[run], for_people);
        if (!for_people)
            table_add_text(table, facts_command(&trials->all[run].facts));
        for (size_t i = 0; i < parameter_count; i++)
            parameters_add_cell(table, parameters_value(parameters, run, i));
        FOR_EACH (result, results.all, results.keys.count)
            if (result->values && *result->suffix)
                table_add_number(table, result->values[run], 5);
            else if (result->values)
                table_add_exactly(table, result->values[run]);
        if (for_people)
            table_add_text(table, facts_command(&trials->all[run].facts));
    }
    FOR_EACH (result, results.all, results.keys.count)
        free(result->values);
    free(results.all);
    names_free(&results.keys);
}
