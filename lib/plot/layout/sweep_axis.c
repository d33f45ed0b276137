#include "plot/layout/sweep_axis.h"

#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/number.h"

constexpr int FEW_VALUES = 12;

bool sweep_axis_add(struct sweep_axis *axis, const char *cell)
{
    AUTO_FREE char *padded = text_copy(text_of(cell ? cell : ""));
    struct cell number;
    bool is_word = !cell_parse(padded, text_of(padded), &number);
    size_t count = axis->cells.count;

    /* As in a trace, a number is missing if it is so large that differences could overflow. */
    if (!is_word && !(fabs(cell_value(padded, number)) < 1e100))
        return false;
    /* "1,024" may be about one or about a thousand, so it is shown as it stands. */
    axis->of_words |=
        is_word || (number.decimals == 3 && padded[number.point] == ',' && *padded != '0');
    if (names_number(&axis->cells, text_of(padded)) == count)
        *APPEND(axis->places, count) = is_word ? NAN : cell_value(padded, number);
    return true;
}

/* Whether sorted values grow by one factor. A step may be left out, as when its run has failed. */
static bool is_geometric(const double *values, size_t count)
{
    double least = INFINITY;

    if (count < 4 || count > MOST_TICKS || values[0] <= 0)
        return false;
    for (size_t i = 1; i < count; i++)
        least = fmin(least, log(values[i] / values[i - 1]));
    for (size_t i = 1; i < count; i++) {
        double steps = log(values[i] / values[i - 1]) / least;

        if (steps > 2.5 || fabs(steps - round(steps)) > 0.05)
            return false;
    }
    /* Over a short range, even steps also have almost one factor. */
    return values[count - 1] > 2 * values[0];
}

static double place_of(const struct sweep_axis *axis, double value, double low, double high)
{
    if (low == high)
        return 0.5;
    return axis->is_logarithmic ? (log(value) - log(low)) / (log(high) - log(low))
                                : (value - low) / (high - low);
}

static void place_numbers(struct sweep_axis *axis)
{
    size_t count = 1, size = axis->cells.count * sizeof(double);
    AUTO_FREE double *values = memcpy(memory_new(1, size), axis->places, size);

    SORT(values, axis->cells.count, compare_numbers);
    for (size_t i = 1; i < axis->cells.count; i++)
        if (values[i] != values[count - 1])
            values[count++] = values[i];
    double low = values[0], high = values[count - 1];

    bool is_regular = is_geometric(values, count);

    axis->is_logarithmic |= is_regular;
    if (count > FEW_VALUES && !is_regular)
        (axis->is_logarithmic ? ticks_for_logarithms : ticks_for_values)(&axis->ticks, &low, &high,
                                                                         8);
    else
        for (size_t i = 0; i < count; i++) {
            struct tick *tick = &axis->ticks.ticks[axis->ticks.count++];

            tick->place = place_of(axis, values[i], low, high);
            snprintf(tick->label, sizeof tick->label, "%s%.12g", values[i] < 0 ? "−" : "",
                     fabs(values[i]));
        }
    for (size_t i = 0; i < axis->cells.count; i++)
        axis->places[i] = place_of(axis, axis->places[i], low, high);
}

bool sweep_axis_settle(struct sweep_axis *axis, bool is_logarithmic)
{
    for (size_t i = 0; is_logarithmic && i < axis->cells.count; i++)
        if (axis->of_words || axis->places[i] <= 0)
            return false;
    axis->is_logarithmic = is_logarithmic;
    if (!axis->of_words)
        place_numbers(axis);
    for (size_t i = 0; axis->of_words && i < axis->cells.count; i++)
        axis->places[i] = ((double)i + 0.5) / (double)axis->cells.count;
    return true;
}

void sweep_axis_free(struct sweep_axis *axis)
{
    names_free(&axis->cells);
    free(axis->places);
}
