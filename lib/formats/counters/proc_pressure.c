/* Reads polled /proc/pressure, with the file's name before each line, as procpoll -H and grep write
 * it. By the kernel's psi.rst, total= is the microseconds for which some tasks were stalled, or in
 * "full" all that were not idle. For a whole machine, "full" of the CPU is undefined. */
#include "base/memory.h"
#include "formats/dialect.h"

static const char *const labels[] = {"cpu:some ", "memory:some ", "memory:full ", "io:some ",
                                     "io:full "};
static const char columns[] =
    "\tcpu_some_pct\tmemory_some_pct\tmemory_full_pct\tio_some_pct\tio_full_pct";

struct sample {
    struct moment time;
    double totals[COUNT(labels)];
};

static unsigned recognise(struct text line)
{
    return text_find(line, " avg10=") && text_find(line, labels[0]) ? FAMILY_PRESSURE : 0;
}

static void write_row(struct filter *filter, const struct sample *before, const struct sample *now)
{
    int64_t start = moment_micros(&before->time), micros = moment_micros(&now->time) - start;

    if (!start || micros <= 0)
        return;
    series_start(&filter->series, columns);
    char *to = series_begin_row(&filter->series, &now->time, 0);

    for (size_t i = 0; i < COUNT(labels); i++) {
        double share = (now->totals[i] - before->totals[i]) / (double)micros;

        to = series_put_rounded(to, share >= 0 && share < 1.1 ? 100 * fmin(share, 1) : NAN, 2);
    }
    series_end_row(&filter->series, to);
    filter->samples++;
}

static void read_log(struct filter *filter, struct text sign)
{
    const struct sample unknown = {.totals = {NAN, NAN, NAN, NAN, NAN}};
    struct sample before = unknown, now = unknown;
    struct input *input = &filter->input;

    (void)sign;
    for (struct text line, date; input_line(input, &line);) {
        const char *total = text_find(line, " total=");

        if ((date = stamp_alone(line)).length) {
            write_row(filter, &before, &now);
            before = now;
            now = unknown;
            timeline_mark(&filter->timeline, date);
            now.time = timeline_advance(&filter->timeline) ? filter->timeline.now : unknown.time;
        } else if (total && !input->cut) {
            for (size_t i = 0; i < COUNT(labels); i++)
                if (text_find(line, labels[i]))
                    now.totals[i] = strtod(total + strlen(" total="), NULL);
        } else if (text_is(line, "...")) { /* the lines that have not changed are left out */
            for (size_t i = 0; i < COUNT(labels); i++)
                now.totals[i] = isnan(now.totals[i]) ? before.totals[i] : now.totals[i];
        } else if (text_trim(line).length) {
            input_skip(input, "not a line of /proc/pressure", line);
            now = before = unknown; /* it may have been a date */
        }
    }
    write_row(filter, &before, &now);
}

const struct dialect proc_pressure_dialect = {"log of /proc/pressure", recognise, .read = read_log};
