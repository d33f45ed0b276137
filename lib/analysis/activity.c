#include "analysis/activity.h"

#include <math.h>

#include "base/memory.h"
#include "base/number.h"

static const double most_unsampled = 0.05;

double times_total(const struct times *times)
{
    double total = 0;

    for (enum state state = 0; state < STATES; state++)
        total += times->in[state];
    return total;
}

bool times_are_sampled(const struct times *times)
{
    return times->in[STATE_UNSAMPLED] <= most_unsampled * times_total(times);
}

void times_rank_states(const struct times *times, enum state order[STATES])
{
    for (enum state state = 0; state < STATES; state++) {
        size_t place = state;

        for (; place && times->in[order[place - 1]] < times->in[state]; place--)
            order[place] = order[place - 1];
        order[place] = state;
    }
}

double rank_mpi_share(const struct rank *rank)
{
    double total = rank ? times_total(&rank->times) : 0;

    return rank && rank->has_mpi && times_are_sampled(&rank->times)
               ? rank->times.in[STATE_MPI] / total
               : NAN;
}

const struct rank *activity_find_rank(const struct activity *activity, const char *name)
{
    FOR_EACH (rank, activity->ranks, activity->rank_count)
        if (strcmp(rank->name, name) == 0)
            return rank;
    return NULL;
}

void activity_add_program(struct activity *activity, const char *name,
                          const struct program_use *use)
{
    size_t count = activity->program_names.count;
    size_t number = names_number_of_string(&activity->program_names, name);

    if (number == count) {
        *APPEND(activity->programs, count) = *use;
        return;
    }
    struct program_use *sum = &activity->programs[number];

    sum->count += use->count;
    sum->cpu_seconds += use->cpu_seconds;
    sum->sampled_seconds += use->sampled_seconds;
    sum->peak_mib = fmax(sum->peak_mib, use->peak_mib);
    for (size_t i = 0; i < COUNT(sum->io_mib); i++)
        sum->io_mib[i] = number_sum(sum->io_mib[i], use->io_mib[i]);
}

void activity_absorb(struct activity *whole, struct activity *part)
{
    FOR_EACH (rank, part->ranks, part->rank_count)
        *APPEND(whole->ranks, whole->rank_count) = *rank;
    FOR_EACH (standstill, part->standstills, part->standstill_count)
        *APPEND(whole->standstills, whole->standstill_count) = *standstill;
    for (size_t i = 0; i < part->program_names.count; i++)
        activity_add_program(whole, part->program_names.texts[i].at, &part->programs[i]);
    part->rank_count = part->standstill_count = 0;
}

void standstill_free(struct standstill *standstill)
{
    FOR_EACH (waiter, standstill->waiters, standstill->count)
        free(waiter->name);
    free(standstill->waiters);
    free(standstill->rank);
    *standstill = (struct standstill){0};
}

void activity_free(struct activity *activity)
{
    FOR_EACH (rank, activity->ranks, activity->rank_count)
        free(rank->name);
    FOR_EACH (standstill, activity->standstills, activity->standstill_count)
        standstill_free(standstill);
    FOR_EACH (holdup, activity->holdups, activity->holdup_count) {
        free(holdup->slow);
        free(holdup->kept);
    }
    free(activity->ranks);
    free(activity->programs);
    free(activity->standstills);
    free(activity->holdups);
    names_free(&activity->program_names);
}
