#include "analysis/run_waits.h"

#include "base/memory.h"
#include "series/columns.h"

enum { PARENT, PEER, BUSY, WAITING, WRITING, STILL, INPUT, OUTPUT, PID, WAIT, NAME, COLUMNS };

static const char columns[] =
    "parent peer running_pct waiting_pct writing_pct still_s input output pid wait name";

static const double least_stillness = 2.5; /* seconds */

/* Finding who waits for whom takes the square of their number. */
constexpr int MOST_WAITERS = 1024;
constexpr int MOST_HOLDUPS = 256;

struct reading {
    struct run *run;
    const char *rank;
    struct standstill now; /* the rows of one time, which is the end of its period */
    struct cadence cadence;
    struct standstill longest, last;
    size_t first_holdup; /* of this tree */
};

/* Of several alike at one time, as in parallel pipelines, the first counts. */
static void add_holdup(struct reading *reading, struct holdup more)
{
    struct activity *activity = &reading->run->activity;
    struct holdup *holdup = NULL;

    for (size_t i = reading->first_holdup; i < activity->holdup_count; i++) {
        struct holdup *known = &activity->holdups[i];

        if (known->kind == more.kind && strcmp(known->slow, more.slow) == 0 &&
            strcmp(known->kept, more.kept) == 0)
            holdup = known;
    }
    if (holdup ? holdup->period.end == more.period.end
               : activity->holdup_count - reading->first_holdup == MOST_HOLDUPS)
        return;
    if (!holdup)
        *(holdup = APPEND(activity->holdups, activity->holdup_count)) =
            (struct holdup){more.kind, text_copy(text_of(more.slow)), text_copy(text_of(more.kept)),
                            more.period, .is_upstream = more.is_upstream};
    double seconds = period_seconds(more.period);

    holdup->period = period_around(holdup->period, more.period);
    holdup->seconds += seconds;
    holdup->waited += seconds * more.waited;
    holdup->kept_cpu += seconds * more.kept_cpu;
    holdup->slow_cpu += seconds * more.slow_cpu;
    holdup->slow_count += seconds * more.slow_count;
}

/* A stage holds a pipeline up if it is at work, while what comes before it waits to write and what
 * comes after it waits too. After a first stage, that has to be more than a tee. */
static void check_stage(struct reading *reading, const struct waiter *stage, struct period period)
{
    const struct waiter *before = NULL, *after = NULL;

    if (stage->waiting >= 0.25 && stage->busy < 1)
        return;
    FOR_EACH (other, reading->now.waiters, reading->now.count) {
        if (other->output == stage->input && (!before || other->writing > before->writing))
            before = other;
        if (other->input == stage->output && (!after || other->busy > after->busy))
            after = other;
    }
    if (after && (after->waiting < 0.5 || after->writing > 0.1))
        return;
    if (before ? before->writing < 0.5 : !after || after->busy < 0.1)
        return;
    const struct waiter *kept = before ? before : after;

    add_holdup(reading, (struct holdup){HOLDUP_STAGE, stage->name, kept->name, period,
                                        .waited = before ? before->writing : after->waiting,
                                        kept->busy, stage->busy, 1, .is_upstream = before});
}

/* Workers that mostly wait themselves keep nobody waiting, nor does one that only keeps watch. */
static void check_workers(struct reading *reading, const struct waiter *main, struct period period)
{
    struct holdup holdup = {HOLDUP_WORKERS, .kept = main->name, period, .waited = main->waiting,
                            main->busy};
    double waiting = 0;

    if (main->waiting < 0.2 || text_ends(text_of(main->name), WORKER_SUFFIX))
        return;
    FOR_EACH (other, reading->now.waiters, reading->now.count) {
        if (other->parent != main->pid || other->still_seconds >= period_seconds(period) ||
            !text_ends(text_of(other->name), WORKER_SUFFIX))
            continue;
        holdup.slow = other->name;
        holdup.slow_cpu += other->busy;
        holdup.slow_count++;
        waiting += other->waiting;
    }
    if (holdup.slow && waiting < 0.5 * holdup.slow_count)
        add_holdup(reading, holdup);
}

static void end_sample(struct reading *reading)
{
    struct standstill *now = &reading->now;
    struct period period =
        period_within(cadence_step(&reading->cadence, now->period.end), reading->run->period);
    double still = INFINITY;

    FOR_EACH (waiter, now->waiters, now->count) {
        still = fmin(still, fmax(waiter->still_seconds, 0));
        if (period.end > period.start && now->count <= MOST_WAITERS) {
            check_stage(reading, waiter, period);
            check_workers(reading, waiter, period);
        }
    }
    now->period.start = now->period.end - llround(fmin(still, 1e9) * MICROS);
    /* A process that is being killed has just woken. */
    FOR_EACH (waiter, now->waiters, now->count)
        still = waiter->wait == WAIT_NONE ? 0 : still;
    if (still < least_stillness || now->period.end <= reading->run->period.start) {
        standstill_free(now);
        return;
    }
    bool is_another = now->period.start >= reading->last.period.end;

    if (is_another &&
        period_seconds(reading->last.period) > period_seconds(reading->longest.period)) {
        standstill_free(&reading->longest);
        reading->longest = reading->last;
    } else {
        standstill_free(&reading->last);
    }
    reading->last = *now;
    reading->last.rank = reading->rank ? text_copy(text_of(reading->rank)) : NULL;
    *now = (struct standstill){0};
}

static long pid_of(double value)
{
    return value > 0 && value < INT32_MAX ? (long)value : 0;
}

static struct waiter read_waiter(const struct series_reader *reader, const size_t places[COLUMNS])
{
    double values[PID];
    enum wait wait = WAITS - 1;

    for (size_t i = 0; i < PID; i++)
        values[i] = series_value_or_nan(reader, places[i]);
    while (wait && !text_is(series_text(reader, places[WAIT]), wait_kinds[wait].name))
        wait--;
    return (struct waiter){pid_of(strtod(series_text(reader, places[PID]).at, NULL)),
                           pid_of(values[PARENT]),
                           pid_of(values[PEER]),
                           fmax(values[BUSY], 0) / 100,
                           fmax(values[WAITING], 0) / 100,
                           fmax(values[WRITING], 0) / 100,
                           values[STILL],
                           values[INPUT],
                           values[OUTPUT],
                           wait,
                           column_unescape(series_text(reader, places[NAME]))};
}

void run_waits_read(struct run *run, struct series_reader *reader)
{
    struct reading reading = {run, .rank = reader->origin.keys[ORIGIN_RANK],
                              .first_holdup = run->activity.holdup_count};
    struct activity *activity = &run->activity;
    size_t places[COLUMNS];

    series_find_each(reader, columns, places);
    while (series_next(reader) && reader->columns[places[WAIT]].kind != COLUMN_VALUE) {
        if (reading.now.count && reader->time != reading.now.period.end)
            end_sample(&reading);
        reading.now.period.end = reader->time;
        *APPEND(reading.now.waiters, reading.now.count) = read_waiter(reader, places);
    }
    if (reading.now.count)
        end_sample(&reading);
    if (reading.longest.count)
        *APPEND(activity->standstills, activity->standstill_count) = reading.longest;
    if (reading.last.count)
        *APPEND(activity->standstills, activity->standstill_count) = reading.last;
}
