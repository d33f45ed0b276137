#include "collect/cpu_log.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/input.h"

/* In the order of /proc/stat; see proc(5). */
enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL, GUEST, GUEST_NICE, STATES };

enum { HIGHEST_CPU = 65535 };

static const struct {
    int state;
    const char *title;
} columns[STATES] = {
    {USER, "%usr"},         {NICE, "%nice"},    {SYSTEM, "%sys"},  {IOWAIT, "%iowait"},
    {IRQ, "%irq"},          {SOFTIRQ, "%soft"}, {STEAL, "%steal"}, {GUEST, "%guest"},
    {GUEST_NICE, "%gnice"}, {IDLE, "%idle"},
};

enum period { LAST_INTERVAL, WHOLE_RUN, PERIODS };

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

/* A counter that steps back, as iowait and steal can, has spent nothing. But in some kernels idle
 * and iowait start from 0 again when a CPU comes back online. */
static void advance(struct cpu *cpu, struct ticks now)
{
    struct ticks before = cpu->since_boot, *interval = &cpu->in[LAST_INTERVAL];

    if (now.spent[IDLE] < before.spent[IDLE] / 2)
        before.spent[IDLE] = before.spent[IOWAIT] = 0;
    for (int state = 0; state < STATES && before.known; state++)
        if (now.spent[state] > before.spent[state])
            interval->spent[state] = now.spent[state] - before.spent[state];
    interval->known = before.known;
    add_ticks(&cpu->in[WHOLE_RUN], interval);
    cpu->since_boot = now;
}

static bool take_sample(struct cpu_log *log, const char *path)
{
    struct input input;

    if (!input_open(&input, path))
        return false;
    for (size_t i = 0; i < log->count; i++)
        log->cpus[i].in[LAST_INTERVAL] = (struct ticks){0};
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
    input_close(&input);
    return !input.failed;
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

static struct tm local_time(void)
{
    struct tm local = {0};

    localtime_r(&(time_t){clock_real() / NANOS}, &local);
    return local;
}

static void write_banner(struct cpu_log *log, const struct tm *start)
{
    size_t configured = (size_t)sysconf(_SC_NPROCESSORS_CONF);
    struct utsname machine;
    char date[CLOCK_TEXT_ROOM];

    uname(&machine);
    strftime(date, sizeof date, "%Y-%m-%d", start);
    output_format(&log->output, "%s %s (%s) \t%s \t_%s_\t(%zu CPU)\n", machine.sysname,
                  machine.release, machine.nodename, date, machine.machine,
                  configured > log->count ? configured : log->count);
    output_flush(&log->output);
}

static void write_interval(struct cpu_log *log, const struct tm *start, const struct tm *end)
{
    char stamps[2][CLOCK_TEXT_ROOM];

    strftime(stamps[0], sizeof *stamps, "%H:%M:%S", start);
    strftime(stamps[1], sizeof *stamps, "%H:%M:%S", end);
    write_table(log, LAST_INTERVAL, stamps[0], stamps[1]);
}

/* On whole seconds, stamps are true and never drift. A short stretch, as the first can be, has too
 * few ticks to stand alone. */
static void await_sample(int64_t origin, int64_t interval)
{
    int64_t wait = interval - (clock_real() - origin) % interval;

    clock_sleep(wait < NANOS / 4 ? wait + interval : wait);
}

/* It only cuts the sleep short. */
static void on_alarm(int number)
{
    (void)number;
}

bool cpu_log_run(const char *path, int64_t interval, long count)
{
    struct cpu_log log = {0};
    struct tm last = local_time();
    int64_t origin = clock_real() / NANOS * NANOS;
    bool sound = take_sample(&log, path);

    signal(SIGALRM, on_alarm);
    output_open(&log.output, STDOUT_FILENO);
    if (sound)
        write_banner(&log, &last);
    for (long done = 0; sound && !log.output.error && (!count || done < count); done++) {
        await_sample(origin, interval);
        struct tm now = local_time();

        if ((sound = take_sample(&log, path)))
            write_interval(&log, &last, &now);
        last = now;
    }
    if (sound)
        write_table(&log, WHOLE_RUN, "Average:", "Average:");
    free(log.cpus);
    return output_finish(&log.output) && sound;
}
