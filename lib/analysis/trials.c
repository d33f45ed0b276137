#include "analysis/trials.h"

#include "base/memory.h"

/* Threads also wait for a core behind each other, which is nobody else's doing. */
static double share_slowed(const struct run *run, const struct times *times)
{
    double job = run_figure(run, FIGURE_CORES);
    double others = extent_mean(run_extent(run, &run->tracks[METRIC_BUSY_CORES])) - job;
    double stolen = fmax(extent_mean(run_extent(run, &run->tracks[METRIC_STEAL_PCT])), 0) / 100;

    if (!run->tree_count || !(job >= 0.2))
        return 0;
    if (!(others >= 0.2))
        return stolen;
    if (times_total(times) > 0)
        return stolen + fmin(times->in[STATE_CORE] / times_total(times), others / (job + others));
    return stolen + (job + others >= 0.9 * run->cores ? others / (job + others) : 0);
}

void trials_add_facts(struct trials *trials, const struct facts *facts)
{
    struct trial *trial = APPEND(trials->all, trials->count);

    for (size_t i = 0; i < facts->fields.count; i++)
        facts_set(&trial->facts, facts->fields.texts[i].at, facts->values[i]);
}

void trials_add(struct trials *trials, const struct job *job)
{
    const struct run *run = &job->whole;

    trials_add_facts(trials, run->facts);
    struct trial *trial = &trials->all[trials->count - 1];

    trial->has_trees = run->tree_count;
    trial->cores = run->cores;
    trial->gpus = (double)run->used_gpu_count;
    trial->ranks =
        fmax(facts_number(run->facts, "ranks"), fmax((double)run->activity.rank_count, 1));
    phases_measure(&trial->phases, run);
    FOR_EACH (phase, trial->phases.all, trial->phases.count) {
        size_t number = names_number_of_string(&trial->texts, phase->name);

        phase->name = trial->texts.texts[number].at;
    }
    for (size_t i = 0; i < run->metrics.names.count; i++) {
        size_t number = names_number(&trial->metrics.names, run->metrics.names.texts[i]);

        *APPEND(trial->metrics.all, number) = run->metrics.all[i];
    }
    trial->slowed = share_slowed(run, &trial->phases.all->times);
    trials->is_partial |= job->operand.is_partial;
}

void trials_load(struct trials *trials, const struct text *paths, size_t count,
                 const struct operand_options *options)
{
    FOR_EACH (path, paths, count) {
        struct job job;

        if (job_open(&job, (char *[]){(char *)path->at, NULL}, options) &&
            job_read(&job, NULL, NULL))
            trials_add(trials, &job);
        else
            trials->is_partial = true;
        job_free(&job);
    }
}

static int compare_starts(const void *left, const void *right)
{
    const struct facts *a = &((const struct trial *)left)->facts,
                       *b = &((const struct trial *)right)->facts;
    int order =
        compare_numbers(&(double){facts_number(a, "start")}, &(double){facts_number(b, "start")});

    return order || !facts_text(a, "name") || !facts_text(b, "name")
               ? order
               : strverscmp(facts_text(a, "name"), facts_text(b, "name"));
}

void trials_sort(struct trials *trials)
{
    SORT(trials->all, trials->count, compare_starts);
}

void trials_free(struct trials *trials)
{
    FOR_EACH (trial, trials->all, trials->count) {
        facts_free(&trial->facts);
        free(trial->phases.all);
        output_metrics_free(&trial->metrics);
        names_free(&trial->texts);
    }
    free(trials->all);
}
