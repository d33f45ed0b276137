#include "formats/gpu/gpu_count.h"

#include <stdlib.h>

#include "base/stamp.h"

constexpr int FEWEST_EVEN_ROWS = 20;
constexpr int SHORTEST_EVEN_STEP = 9000; /* microseconds */

void gpu_evidence_break(struct gpu_evidence *evidence)
{
    if (evidence->rows_since_break > evidence->most_between_breaks)
        evidence->most_between_breaks = evidence->rows_since_break;
    evidence->breaks += evidence->rows_since_break > 0;
    evidence->rows_since_break = 0;
}

void gpu_evidence_row(struct gpu_evidence *evidence, int64_t time)
{
    if (evidence->rows < GPU_COUNT_ROWS) {
        evidence->times[evidence->rows++] = time;
        evidence->rows_since_break++;
    }
}

static int64_t step_before(const struct gpu_evidence *evidence, size_t row)
{
    return llabs(evidence->times[row] - evidence->times[row - 1]);
}

/* The median of the times from `back` rows before each sample's first row to that row. */
static int64_t median_gap(const struct gpu_evidence *evidence, size_t count, size_t back)
{
    int64_t gaps[GPU_COUNT_ROWS];
    size_t found = 0;

    for (size_t row = count; row < evidence->rows; row += count)
        gaps[found++] = evidence->times[row] - evidence->times[row - back];
    qsort(gaps, found, sizeof *gaps, compare_micros);
    return found ? gaps[(found - 1) / 2] : 0;
}

int64_t gpu_period(const struct gpu_evidence *evidence, int count)
{
    int64_t period = evidence->stamped ? median_gap(evidence, (size_t)count, (size_t)count) : 0;

    return period > 0 ? period : 0;
}

/* Whether long steps come before every count-th row, and hardly anywhere else. */
static bool has_rhythm(const struct gpu_evidence *evidence, size_t count)
{
    int64_t long_step = median_gap(evidence, count, 1) / 2;
    size_t samples = (evidence->rows - 1) / count, strays = 0;

    /* One long step alone may be a gap in the log of one GPU. */
    if (samples < 3 && long_step > SLOWEST_ANSWER)
        long_step = SLOWEST_ANSWER;
    /* On a busy machine, samples come at uneven times. */
    int64_t least_between = long_step < SLOWEST_ANSWER ? long_step : SLOWEST_ANSWER;

    for (size_t row = 1; row < evidence->rows; row++)
        strays += row % count ? step_before(evidence, row) > long_step
                              : step_before(evidence, row) <= least_between;
    return long_step > 0 && strays <= samples / 5;
}

/* nvidia-smi sleeps between two samples, and not between two GPUs. So rows that are all as far
 * apart, by more than the stamps can be off, are each a sample. */
static bool is_even(const struct gpu_evidence *evidence)
{
    int64_t usual = median_gap(evidence, 1, 1);
    size_t strays = 0;

    for (size_t row = 1; row < evidence->rows; row++)
        strays += llabs(step_before(evidence, row) - usual) > usual / 10 + 1000;
    return evidence->rows >= FEWEST_EVEN_ROWS && usual >= SHORTEST_EVEN_STEP &&
           strays <= evidence->rows / 20;
}

static int count_by_time(const struct gpu_evidence *evidence)
{
    size_t short_steps = 0;

    for (size_t count = 2; count < evidence->rows && count <= 64; count++)
        if (has_rhythm(evidence, count))
            return (int)count;
    for (size_t row = 1; row < evidence->rows; row++)
        short_steps += step_before(evidence, row) <= SLOWEST_ANSWER;
    return evidence->rows > 1 && (short_steps <= evidence->rows / 20 || is_even(evidence));
}

int gpu_count(const struct gpu_evidence *evidence)
{
    int by_time = evidence->stamped ? count_by_time(evidence) : 0;

    if (evidence->ended && evidence->rows <= 1)
        return 1;
    if (by_time)
        return by_time;
    /* Count the rows between headers or date lines. A single one may just start a second run, so it
     * needs as many rows after it as before. */
    if (evidence->breaks >= 2
            ? evidence->rows_since_break <= evidence->most_between_breaks
            : evidence->breaks && evidence->rows_since_break == evidence->most_between_breaks)
        return (int)evidence->most_between_breaks;
    return evidence->stated;
}
