#include "analysis/study.h"

#include "base/memory.h"

/* What parameters are called that count a job's ranks, threads or GPUs. */
static const char resources[] =
    "ranks|nranks|np|ntasks|tasks|nprocs|procs|nproc_per_node|nproc-per-node|nodes|threads|nthreads|"
    "num_threads|num-threads|OMP_NUM_THREADS|MKL_NUM_THREADS|nt|ntomp|ntmpi|cores|cpus|jobs|gpus|ngpus";

/* And those that differ between repeats. */
static const char incidentals[] =
    "seed|rep|repeat|trial|run|try|save|checkpoint|out|output|outdir|out_dir|out-dir|"
    "output_dir|output-dir|log|logfile|logdir|screen|name|deffnm|port";

/* How the values of a parameter lie among the runs that count. */
struct spread {
    size_t values;
    bool is_numeric, is_positive;
};

static struct spread spread_of(const struct study *study, size_t number)
{
    struct spread spread = {.is_numeric = true, .is_positive = true};
    struct names values = {0};

    for (size_t run = 0; run < study->trials->count; run++) {
        const char *value = parameters_value(&study->parameters, run, number);

        if (!trial_is_whole(&study->trials->all[run]))
            continue;
        names_number_of_string(&values, value ? value : "");
        spread.is_numeric &= !isnan(parameters_number(value));
        spread.is_positive &= parameters_number(value) > 0;
    }
    spread.values = values.count;
    names_free(&values);
    return spread;
}

/* "make -j4" */
static bool is_resource(const struct study *study, size_t number)
{
    struct text name = study->parameters.names.texts[number];

    return (text_among(name, resources) || text_is(name, "j")) &&
           spread_of(study, number).is_positive;
}

static bool varies(const struct study *study, size_t number)
{
    return spread_of(study, number).values > 1 &&
           !text_among(study->parameters.names.texts[number], incidentals) &&
           !text_is(study->parameters.names.texts[number], "o");
}

/* A resource goes before a number, and that before a word; then, more values before fewer. */
static void choose_axis(struct study *study)
{
    size_t best = 0, runs = study->trials->count + 1;

    for (size_t i = 0; i < study->parameters.names.count; i++) {
        struct spread spread = spread_of(study, i);
        size_t merit = runs * (is_resource(study, i) ? 2 : spread.is_numeric) + spread.values;

        if (varies(study, i) && merit > best) {
            best = merit;
            study->axis = i;
        }
    }
    study->scales = best && is_resource(study, study->axis);
}

/* Whether runs that agree in parameter `cause` all agree in another. */
static bool follows(const struct study *study, size_t number, size_t cause)
{
    const struct trials *trials = study->trials;

    for (size_t a = 0; a < trials->count; a++)
        for (size_t b = 0; b < a && trial_is_whole(&trials->all[a]); b++)
            if (trial_is_whole(&trials->all[b]) &&
                parameters_agree(&study->parameters, a, b, cause) &&
                !parameters_agree(&study->parameters, a, b, number))
                return false;
    return true;
}

static bool is_copy_of_axis(const struct study *study, size_t number)
{
    for (size_t run = 0; run < study->trials->count; run++)
        if (parameters_number(parameters_value(&study->parameters, run, number)) !=
            parameters_number(parameters_value(&study->parameters, run, study->axis)))
            return false;
    return true;
}

/* Marks the parameters that tell series apart. One that changes with the axis, as the size of a
 * problem does in weak scaling, is none; nor is one that only says again what another does. */
static void choose_series(struct study *study, bool *is_key)
{
    const struct parameters *parameters = &study->parameters;

    for (size_t i = 0; i < parameters->names.count && study->axis != SIZE_MAX; i++) {
        if (i == study->axis || !varies(study, i))
            continue;
        is_key[i] = !follows(study, i, study->axis);
        if (!is_key[i] && !is_copy_of_axis(study, i))
            study->tied = parameters->names.texts[i].at;
        for (size_t other = 0; other < i && is_key[i]; other++)
            is_key[i] = !(is_key[other] && follows(study, i, other));
    }
}

static char *series_of(const struct study *study, size_t run, const bool *is_key)
{
    char *series = memory_format("%s", "");

    for (size_t i = 0; i < study->parameters.names.count; i++) {
        const char *value = parameters_value(&study->parameters, run, i);

        if (is_key[i])
            memory_append(&series, *series ? " " : "", "%s=%s", study->parameters.names.texts[i].at,
                          value ? value : "none");
    }
    return series;
}

static bool is_of_setting(const struct study *study, const struct setting *setting, size_t run,
                          const char *series)
{
    return strcmp(setting->series, series) == 0 &&
           (study->axis == SIZE_MAX ||
            parameters_agree(&study->parameters, setting->first, run, study->axis));
}

static void add_known(struct fit *fit, double value)
{
    if (!isnan(value))
        fit_add(fit, 0, value);
}

static void add_run(struct study *study, size_t run, const bool *is_key)
{
    const double *figures = study->trials->all[run].phases.all->figures;
    AUTO_FREE char *series = series_of(study, run, is_key);
    size_t number = 0;

    while (number < study->count && !is_of_setting(study, &study->settings[number], run, series))
        number++;
    if (number == study->count)
        *APPEND(study->settings, study->count) = (struct setting){
            run,
            study->axis == SIZE_MAX
                ? NAN
                : parameters_number(parameters_value(&study->parameters, run, study->axis)),
            memory_format("%s", series),
            .least_seconds = NAN,
            .most_seconds = NAN,
            .speedup = NAN,
            .ideal = NAN};
    struct setting *setting = &study->settings[number];

    add_known(&setting->seconds, figures[FIGURE_TOTAL]);
    add_known(&setting->peak_mib, figures[FIGURE_PEAK]);
    add_known(&setting->joules, figures[FIGURE_ENERGY]);
    setting->least_seconds = fmin(setting->least_seconds, figures[FIGURE_TOTAL]);
    setting->most_seconds = fmax(setting->most_seconds, figures[FIGURE_TOTAL]);
}

static int compare_settings(const void *left, const void *right)
{
    const struct setting *a = left, *b = right;
    int order = strverscmp(a->series, b->series);

    order = order ? order : (a->x > b->x) - (a->x < b->x);
    return order ? order : (a->first > b->first) - (a->first < b->first);
}

static void find_speedups(struct study *study)
{
    struct setting *base = study->settings;

    FOR_EACH (setting, study->settings, study->count) {
        base = strcmp(base->series, setting->series) == 0 ? base : setting;
        if (setting == base)
            continue;
        base->speedup = base->ideal = 1;
        setting->speedup = fit_mean(&base->seconds) / fit_mean(&setting->seconds);
        setting->ideal = setting->x / base->x;
    }
}

void study_make(struct study *study, const struct trials *trials)
{
    *study = (struct study){trials, .axis = SIZE_MAX};
    parameters_find(&study->parameters, trials);
    AUTO_FREE bool *is_key = memory_new(study->parameters.names.count + 1, sizeof *is_key);

    if (!study->parameters.lacks_commands)
        choose_axis(study);
    choose_series(study, is_key);
    for (size_t run = 0; run < trials->count; run++)
        if (trial_is_whole(&trials->all[run]) && !study->parameters.lacks_commands)
            add_run(study, run, is_key);
    SORT(study->settings, study->count, compare_settings);
    if (study->scales && !study->tied)
        find_speedups(study);
    study->setting_of = memory_new(trials->count + 1, sizeof *study->setting_of);
    for (size_t run = 0; run < trials->count; run++) {
        AUTO_FREE char *series = series_of(study, run, is_key);

        study->setting_of[run] = SIZE_MAX;
        for (size_t i = 0; i < study->count && trial_is_whole(&trials->all[run]); i++)
            if (is_of_setting(study, &study->settings[i], run, series))
                study->setting_of[run] = i;
    }
}

void study_free(struct study *study)
{
    FOR_EACH (setting, study->settings, study->count)
        free(setting->series);
    free(study->settings);
    free(study->setting_of);
    parameters_free(&study->parameters);
}
