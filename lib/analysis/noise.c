#include "analysis/noise.h"

#include "base/memory.h"

/* Student's t for 99.9%, both sides, at PHASE_PARTS - 1 degrees of freedom. So strict, because a
 * comparison has dozens of rows. */
static const double t_within = 5.41;

/* And for 99% between runs, from one degree of freedom on. */
static const double t_between[] = {63.66, 9.925, 5.841, 4.604, 4.032, 3.707, 3.499, 3.355};

/* Less than the first share is no change, and the third is never called the same. A verdict on
 * repeats takes the second. */
static const double least_change = 0.02, sure_change = 0.03, large_change = 0.1;

void sample_of_runs_add(struct sample_of_runs *sample, double value)
{
    if (isnan(value))
        return;
    sample->least = sample->fit.count > 0 ? fmin(sample->least, value) : value;
    sample->most = sample->fit.count > 0 ? fmax(sample->most, value) : value;
    fit_add(&sample->fit, 0, value);
}

/* Parts are compared in pairs, so that a course which both runs take is not mistaken for noise. */
double noise_of_parts(const double before[PHASE_PARTS], const double after[PHASE_PARTS])
{
    struct fit fit = {0};

    for (int part = 0; part < PHASE_PARTS; part++)
        fit_add(&fit, part, after[part] - before[part]);
    return isnan(fit.y) ? NAN : t_within * fit_deviation(&fit) / sqrt(PHASE_PARTS);
}

double noise_of_values(double before, double after)
{
    return t_within * hypot(before, after);
}

static bool has_repeats(const struct evidence *evidence)
{
    return evidence->before.fit.count + evidence->after.fit.count > 2;
}

static double sum_of_squares(const struct fit *fit)
{
    return fit->count > 1 ? (fit->count - 1) * pow(fit_deviation(fit), 2) : 0;
}

/* Past the table, t nears the 2.576 of the normal distribution nearly as 1 / freedom does 0. */
double evidence_noise(const struct evidence *evidence)
{
    const struct fit *before = &evidence->before.fit, *after = &evidence->after.fit;
    double freedom = before->count + after->count - 2;

    if (!has_repeats(evidence) || before->count == 0 || after->count == 0)
        return evidence->noise_within;
    double t =
        (size_t)freedom <= COUNT(t_between) ? t_between[(size_t)freedom - 1] : 2.576 + 6 / freedom;

    return t * sqrt((sum_of_squares(before) + sum_of_squares(after)) / freedom *
                    (1 / before->count + 1 / after->count));
}

/* One slow run widens the noise, but cannot put all runs of a side beyond all of the other. Chance
 * does that once in 126 times with five a side, as the rank-sum test has it. */
static bool are_apart(const struct sample_of_runs *before, const struct sample_of_runs *after)
{
    double orders = exp(lgamma(before->fit.count + after->fit.count + 1) -
                        lgamma(before->fit.count + 1) - lgamma(after->fit.count + 1));

    return orders >= 200 && (before->most < after->least || after->most < before->least);
}

static bool is_sure(const struct evidence *evidence, double size, double level)
{
    double noise = evidence_noise(evidence);

    if (!has_repeats(evidence))
        return evidence->is_exact ||
               (size > fmax(2 * noise, evidence->slight) && size >= evidence->least_share * level);
    return (size > noise || are_apart(&evidence->before, &evidence->after)) &&
           (evidence->is_exact || (size > evidence->slight && size >= sure_change * level));
}

/* A share is of the smaller value, so that the verdict does not depend on which side came first. */
enum verdict evidence_verdict(const struct evidence *evidence)
{
    double before = fit_mean(&evidence->before.fit), after = fit_mean(&evidence->after.fit);
    double size = fabs(after - before), level = fmin(fabs(before), fabs(after));

    if (isnan(size))
        return VERDICT_ALONE;
    if (size <= (evidence->is_exact ? 0 : fmax(evidence->trivial, least_change * level)))
        return VERDICT_SAME;
    if (is_sure(evidence, size, level))
        return after > before ? VERDICT_HIGHER : VERDICT_LOWER;
    return size <= evidence_noise(evidence) && size < large_change * level ? VERDICT_SAME
                                                                           : VERDICT_UNSURE;
}
