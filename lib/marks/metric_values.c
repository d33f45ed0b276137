#include "marks/metric_values.h"

#include "marks/line_numbers.h"

/* A capture such as \S+ may end in punctuation or a unit. */
static double value_of(struct text capture)
{
    struct text rest = text_trim_start(capture);
    struct line_number number;

    return !line_number_take(&rest, &number) ? NAN : number.is_nan ? INFINITY : number.value;
}

bool metric_value_next(const struct pattern *pattern, struct text line, unsigned *group,
                       struct mark_name *name, double *value)
{
    struct text given = {0};

    while (++*group <= pattern_captures(pattern)) {
        struct text capture = pattern_capture(pattern, *group);
        const char *group_name = pattern_group_name(pattern, *group);

        if (!capture.length)
            continue;
        *value = value_of(capture);
        if (isnan(*value) && !group_name && !given.length && *group < pattern_captures(pattern)) {
            given = capture;
            continue;
        }
        given = group_name     ? text_of(group_name)
                : given.length ? given
                               : label_before(text_between(line.at, capture.at)).word;
        mark_name_set_text(name, given.length ? given : text_of("value"));
        return true;
    }
    return false;
}
