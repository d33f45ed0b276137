#include "record/glances.h"

/* Of one core. */
static const double share_for_rises = 0.0004, share_for_leaps = 0.0001, share_for_peaks = 0.01;

/* A rise or a leap must be more than both so many bytes and this share of the job's memory. */
static const double least_rise = 16 * MEBIBYTE, least_rise_share = 0.03;
static const double least_leap = 64 * MEBIBYTE, least_leap_share = 0.05;

/* A neighbour that frees memory hides the job's rise in that of the machine. So after a leap to a
 * new peak, the job is read at each poll for a while, whatever the machine shows. */
#define FOLLOW_PERIOD MILLISECONDS(50)
#define FOLLOW_TIME MILLISECONDS(1000)

void glances_open(struct glances *glances)
{
    *glances = (struct glances){.of_rises.share = share_for_rises,
                                .of_leaps.share = share_for_leaps,
                                .of_peaks.share = share_for_peaks};
}

/* Mapped files count, so that a peak RSS that is made of them is seen for what it is. */
static double level_of(const struct machine *machine)
{
    return machine->anonymous + machine->shmem + machine->mapped;
}

static bool is_leap(double bytes, double peak)
{
    return bytes - peak > larger(least_leap, least_leap_share * peak);
}

void glances_note_reading(struct glances *glances, const struct machine *machine,
                          const struct footprint *footprint)
{
    glances->machine_level = level_of(machine);
    glances->read_at = clock_steady();
    if (is_leap(footprint->peak, glances->followed_peak)) {
        glances->followed_peak = footprint->peak;
        glances->follow_until = glances->read_at + FOLLOW_TIME;
    }
}

void glances_note_growth(struct glances *glances, double before, double after)
{
    if (after > before + least_rise / 4)
        glances->watchful_until = clock_steady() + 5 * GLANCE_PERIOD;
}

int64_t glances_next(const struct glances *glances, const struct tree *tree)
{
    int64_t now = clock_steady(), soon = now + GLANCE_PERIOD;

    if (now >= glances->watchful_until && !tree->has_uncounted && glances->of_rises.last)
        return INT64_MAX;
    return soon > glances->of_rises.until ? soon : glances->of_rises.until;
}

struct budget *glances_poll(struct glances *glances, struct machine *machine,
                            const struct tree *tree, const struct footprint *footprint)
{
    machine_read_memory(machine);
    glances->machine_level = smaller(glances->machine_level, level_of(machine));
    double rise = level_of(machine) - glances->machine_level;
    bool rises = rise > larger(least_rise, least_rise_share * footprint->now);
    bool leaps = is_leap(footprint->now + rise, footprint->peak);
    int64_t now = clock_steady();

    if ((rises || tree->has_uncounted || !glances->of_rises.last) &&
        budget_allows(&glances->of_rises))
        return &glances->of_rises;
    if (now < glances->follow_until && now >= glances->read_at + FOLLOW_PERIOD &&
        budget_allows(&glances->of_peaks))
        return &glances->of_peaks;
    return leaps && budget_allows(&glances->of_leaps) ? &glances->of_leaps : NULL;
}
