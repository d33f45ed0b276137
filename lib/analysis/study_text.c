/* A study in words and tables. */
#include "analysis/humanize.h"
#include "analysis/run_table.h"
#include "analysis/study.h"
#include "base/memory.h"

constexpr int MOST_SERIES = 16; /* that tplot draws */

static const char *axis_name(const struct study *study)
{
    return study->parameters.names.texts[study->axis].at;
}

static const char *axis_value(const struct study *study, const struct setting *setting)
{
    const char *value = parameters_value(&study->parameters, setting->first, study->axis);

    return value ? value : "none";
}

static bool has_series(const struct study *study)
{
    return study->count && *study->settings->series;
}

static size_t count_series(const struct study *study)
{
    size_t count = 0;

    FOR_EACH (setting, study->settings, study->count)
        count += setting == study->settings || strcmp(setting->series, setting[-1].series) != 0;
    return count;
}

static bool has_speedups(const struct study *study)
{
    FOR_EACH (setting, study->settings, study->count)
        if (!isnan(setting->speedup))
            return true;
    return false;
}

/* The axis must not be called as a column after it is. */
static void add_columns(const struct study *study, struct table *table, const char *series,
                        const char *rest)
{
    struct table others = {0};

    table_add_columns(&others, rest);
    table_add_column(&others, series);
    if (study->axis != SIZE_MAX) {
        AUTO_FREE char *column = run_table_column(&others, axis_name(study), "");

        table_add_users_column(table, column);
    }
    table_add_columns(table, has_series(study) ? series : "");
    table_add_columns(table, rest);
    table_free(&others);
}

static void add_keys(const struct study *study, struct table *table, const struct setting *setting)
{
    if (study->axis != SIZE_MAX)
        parameters_add_cell(table, axis_value(study, setting));
    if (has_series(study))
        table_add_text(table, setting->series);
}

void study_tabulate_curves(const struct study *study, struct table *table)
{
    if (study->axis == SIZE_MAX || count_series(study) > MOST_SERIES)
        return;
    add_columns(
        study, table, "source",
        "duration_s peak_memory_mib speedup ideal_speedup efficiency_pct ideal_efficiency_pct gpu_energy_j step_s work_per_s");
    for (size_t run = 0; run < study->trials->count; run++) {
        if (study->setting_of[run] == SIZE_MAX)
            continue;
        const struct setting *setting = &study->settings[study->setting_of[run]];
        const struct phases *phases = &study->trials->all[run].phases;
        const struct phase *steps = phases_find_steps(phases);
        const double figures[] = {phases->all->figures[FIGURE_TOTAL],
                                  phases->all->figures[FIGURE_PEAK],
                                  setting->speedup,
                                  setting->ideal,
                                  100 * setting->speedup / setting->ideal,
                                  isnan(setting->ideal) ? NAN : 100,
                                  phases->all->figures[FIGURE_ENERGY],
                                  steps ? steps->figures[FIGURE_EACH] : NAN,
                                  steps ? steps->figures[FIGURE_WORK] : NAN};

        add_keys(study, table, setting);
        for (size_t i = 0; i < COUNT(figures); i++)
            table_add_number(table, figures[i], 5);
    }
}

void study_tabulate(const struct study *study, struct table *table, bool in_words)
{
    bool has_energy = false;
    AUTO_FREE char *names = NULL;

    FOR_EACH (setting, study->settings, study->count)
        has_energy |= setting->joules.count > 0;
    const struct {
        const char *name, *title;
        bool is_worth_showing;
    } columns[] = {{"runs_count", "runs", true},
                   {"duration_s", "time", true},
                   {"least_s", "least", true},
                   {"most_s", "most", true},
                   {"peak_mib", "memory", true},
                   {"gpu_energy_j", "energy", has_energy},
                   {"speedup", "speed-up", has_speedups(study)},
                   {"efficiency_pct", "efficiency", has_speedups(study)}};

    for (size_t i = 0; i < COUNT(columns); i++)
        if (!in_words || columns[i].is_worth_showing)
            memory_append(&names, " ", "%s", in_words ? columns[i].title : columns[i].name);
    add_columns(study, table, in_words ? "with" : "source", names);
    FOR_EACH (setting, study->settings, study->count) {
        const double figures[] = {setting->seconds.count,
                                  fit_mean(&setting->seconds),
                                  setting->least_seconds,
                                  setting->most_seconds,
                                  fit_mean(&setting->peak_mib),
                                  fit_mean(&setting->joules),
                                  setting->speedup,
                                  100 * setting->speedup / setting->ideal};

        add_keys(study, table, setting);
        for (size_t i = 0; i < COUNT(columns); i++)
            if (!in_words)
                table_add_number(table, figures[i], 5);
            else if (columns[i].is_worth_showing)
                humanize_add(table, humanize_column(columns[i].name, figures[i]));
    }
}

static void tell_scaling(char **text, const struct study *study)
{
    const struct setting *last = &study->settings[study->count - 1];

    if (study->scales && study->tied)
        memory_append(text, " ", "There is no speed-up, as %s changes with it.", study->tied);
    else if (!has_series(study) && !isnan(last->speedup))
        memory_append(text, " ", "From %s to %s the speed-up is %.2f, an efficiency of %s.",
                      axis_value(study, study->settings), axis_value(study, last), last->speedup,
                      humanize_share(last->speedup / last->ideal).text);
}

char *study_sum_up(const struct study *study)
{
    size_t count = study->trials->count, left_out = 0, slowed = 0;
    char *text = memory_format("%zu run%s", count, count > 1 ? "s" : "");
    const struct setting *fastest = study->settings;

    for (size_t run = 0; run < count; run++) {
        left_out += !trial_is_whole(&study->trials->all[run]);
        slowed +=
            study->setting_of[run] != SIZE_MAX && study->trials->all[run].slowed >= NOTABLY_SLOWED;
    }
    FOR_EACH (setting, study->settings, study->count)
        fastest = fit_mean(&setting->seconds) < fit_mean(&fastest->seconds) ? setting : fastest;
    if (study->parameters.lacks_commands) {
        memory_append(
            &text, "",
            ", which are only listed: without their commands it is not known which are repeats.");
    } else if (study->axis == SIZE_MAX) {
        memory_append(
            &text, "",
            ", in which nothing is seen to vary; a label such as --name 'n=6' says what does.");
    } else {
        memory_append(&text, "", " against %s. The shortest are those with %s=%s%s%s, at %s.",
                      axis_name(study), axis_name(study), axis_value(study, fastest),
                      has_series(study) ? " " : "", fastest->series,
                      humanize_seconds(fit_mean(&fastest->seconds)).text);
        tell_scaling(&text, study);
    }
    if (count_series(study) > MOST_SERIES)
        memory_append(&text, " ", "Too much else varies for a plot.");
    if (left_out)
        memory_append(&text, " ", "%zu did not finish well, and %s only listed.", left_out,
                      left_out > 1 ? "are" : "is");
    if (slowed)
        memory_append(&text, " ", "Neighbours slowed %zu of them.", slowed);
    return text;
}
