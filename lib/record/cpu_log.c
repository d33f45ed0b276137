#include "record/cpu_log.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/input.h"
#include "record/ticker.h"

/* In the order of /proc/stat; see proc(5). */
enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL, GUEST, GUEST_NICE, STATES };

constexpr int HIGHEST_CPU = 65535;

static const struct {
    int state;
    const char *title;
} columns[STATES] = {
    {USER, "%usr"},         {NICE, "%nice"},    {SYSTEM, "%sys"},  {IOWAIT, "%iowait"},
    {IRQ, "%irq"},          {SOFTIRQ, "%soft"}, {STEAL, "%steal"}, {GUEST, "%guest"},
    {GUEST_NICE, "%gnice"}, {IDLE, "%idle"},
};

enum period { LAST_INTERVAL, LAST_TWO, WHOLE_RUN, PERIODS };

/* The ticks of a period. It has none for a CPU that was offline. */
struct ticks {
    int64_t spent[STATES];
    bool known;
};

struct cpu {
    struct ticks since_boot, in[PERIODS];
};

struct cpu_log {
    struct output output;
    struct cpu *cpus;
    size_t count;
};

/* The kernel counts a guest's time as the user's too. Older ones have fewer fields. */
static struct ticks parse_ticks(struct text fields)
{
    struct ticks ticks = {.known = true};

    for (int state = 0; state < STATES; state++) {
        struct text word = text_word(&fields);

        ticks.spent[state] = text_is_digits(word) ? strtoll(word.at, NULL, 10) : 0;
    }
    ticks.spent[USER] -= ticks.spent[GUEST];
    ticks.spent[NICE] -= ticks.spent[GUEST_NICE];
    return ticks;
}

static void add_ticks(struct ticks *sum, const struct ticks *ticks)
{
    for (int state = 0; state < STATES; state++)
        sum->spent[state] += ticks->spent[state];
    sum->known |= ticks->known;
}

/* A counter that goes back, as iowait and steal can, counts as 0 ticks. But in some kernels idle
 * and iowait restart from 0 when a CPU comes back online. */
static void advance(struct cpu *cpu, struct ticks now)
{
    struct ticks before = cpu->since_boot, *interval = &cpu->in[LAST_INTERVAL];

    if (now.spent[IDLE] < before.spent[IDLE] / 2)
        before.spent[IDLE] = before.spent[IOWAIT] = 0;
    for (int state = 0; state < STATES && before.known; state++)
        if (now.spent[state] > before.spent[state])
            interval->spent[state] = now.spent[state] - before.spent[state];
    interval->known = before.known;
    add_ticks(&cpu->in[LAST_TWO], interval);
    add_ticks(&cpu->in[WHOLE_RUN], interval);
    cpu->since_boot = now;
}

static bool take_sample(struct cpu_log *log, const char *path)
{
    struct input input;

    input_open(&input, path);
    for (size_t i = 0; i < log->count; i++) {
        log->cpus[i].in[LAST_TWO] = log->cpus[i].in[LAST_INTERVAL];
        log->cpus[i].in[LAST_INTERVAL] = (struct ticks){0};
    }
    for (struct text line; input_line(&input, &line) && text_skip(&line, "cpu");) {
        size_t number = is_digit(*line.at) ? strtoul(text_word(&line).at, NULL, 10) : SIZE_MAX;

        if (number > HIGHEST_CPU)
            continue;
        while (log->count <= number)
            APPEND(log->cpus, log->count);
        advance(&log->cpus[number], parse_ticks(line));
    }
    if (!log->count)
        input_fail(&input, "has no lines of CPUs, as /proc/stat has");
    return input_close(&input);
}

/* A CPU that sleeps has no ticks at all, and is idle. */
static void write_shares(struct output *output, const struct ticks *ticks)
{
    double total = 0;

    for (int state = 0; state < STATES; state++)
        total += (double)ticks->spent[state];
    for (int i = 0; i < STATES; i++)
        output_format(output, " %7.2f",
                      total > 0 ? (double)ticks->spent[columns[i].state] / total * 100
                                : 100 * (columns[i].state == IDLE));
    output_text(output, text_of("\n"));
}

static void write_table(struct cpu_log *log, enum period period, const char *start, const char *end)
{
    struct output *output = &log->output;
    struct ticks all = {0};

    output_format(output, "\n%-11s  CPU", start);
    for (int i = 0; i < STATES; i++)
        output_format(output, " %7s", columns[i].title);
    for (size_t i = 0; i < log->count; i++)
        add_ticks(&all, &log->cpus[i].in[period]);
    output_format(output, "\n%-11s  all", end);
    write_shares(output, &all);
    for (size_t i = 0; i < log->count; i++) {
        if (log->cpus[i].in[period].known) {
            output_format(output, "%-11s %4zu", end, i);
            write_shares(output, &log->cpus[i].in[period]);
        }
    }
    output_flush(output);
}

static void write_banner(struct cpu_log *log, int64_t start)
{
    size_t configured = (size_t)sysconf(_SC_NPROCESSORS_CONF);
    struct utsname machine;
    char date[CLOCK_TEXT_ROOM];

    uname(&machine);
    clock_name(date, start);
    output_format(&log->output, "%s %s (%s) \t%.10s \t_%s_\t(%zu CPU)\n", machine.sysname,
                  machine.release, machine.nodename, date, machine.machine,
                  configured > log->count ? configured : log->count);
    output_flush(&log->output);
}

static void put_stamp(char stamp[CLOCK_TEXT_ROOM], int64_t time, bool with_fraction)
{
    char dated[CLOCK_TEXT_ROOM];

    clock_stamp(dated, time);
    snprintf(stamp, CLOCK_TEXT_ROOM, with_fraction ? "%.8s.%03d" : "%.8s", strchr(dated, ' ') + 1,
             (int)(time % NANOS / MILLISECONDS(1)));
}

bool cpu_log_run(const char *path, int64_t interval, long count)
{
    struct cpu_log log = {0};
    bool has_fractions = interval % NANOS, last_was_asked = true;
    /* A shorter period has too few ticks to be a sample of its own. */
    int64_t shortest = (interval < NANOS ? interval : NANOS) / (has_fractions ? 2 : 4);
    int64_t last = clock_real();
    char start[CLOCK_TEXT_ROOM], end[CLOCK_TEXT_ROOM];
    struct ticker ticker;

    ticker_open(&ticker, interval, has_fractions ? last : last / NANOS * NANOS);
    bool ok = take_sample(&log, path);

    put_stamp(end, last, has_fractions);
    output_open(&log.output, STDOUT_FILENO);
    if (ok)
        write_banner(&log, last);
    for (long done = 0; ok && !log.output.error && (!count || done < count); done++) {
        bool asked = ticker_wait(&ticker, shortest);
        int64_t now = clock_real();

        memcpy(start, end, sizeof start);
        put_stamp(end, asked && !has_fractions ? ticker_next_second(now) : now, has_fractions);
        if ((ok = take_sample(&log, path)))
            write_table(&log, now - last < shortest && !last_was_asked ? LAST_TWO : LAST_INTERVAL,
                        start, end);
        last = now;
        last_was_asked = asked;
    }
    if (ok)
        write_table(&log, WHOLE_RUN, "Average:", "Average:");
    free(log.cpus);
    return output_finish(&log.output) && ok;
}
