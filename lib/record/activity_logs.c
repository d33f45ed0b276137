#include "record/activity_logs.h"

#include <errno.h>
#include <stdio.h>

#include "activity/waits_log.h"
#include "base/memory.h"
#include "record/launch.h"

#define WAITS_PERIOD MILLISECONDS(1900)

/* The kernel counts a kill before its victim has ended, which can take some readings. */
constexpr int VICTIM_TRIES = 8;

#define STATE_COLUMN(name, column, ...) "\t" column
static const char breakdown_header[] =
    "time\tsource" STATE_ROWS(STATE_COLUMN) "\tworking_count\tmpi_count\tthrottled_pct\tio_bytes\n";

static const char programs_header[] =
    "time\tprogram_pct\tprogram_mib\tprogram_disk_mib_per_s\tprogram_io_mib_per_s\t"
    "living_count\tended_count\tused_cpu_s\tsampled_cpu_s\t"
    "read_bytes\twritten_bytes\trchar_bytes\twchar_bytes\tname\n";

static void open_log(struct output *log, struct run_folder *folder, const char *kind,
                     const char *header)
{
    output_open(log, run_folder_open(folder, kind));
    output_text(log, text_of(header));
    output_flush(log);
}

void activity_logs_open(struct activity_logs *logs, struct run_folder *folder, pid_t job)
{
    struct rlimit files;

    logs->folder = folder;
    logs->kills = NAN;
    open_log(&logs->breakdown_log, folder, "job_breakdown", breakdown_header);
    open_log(&logs->programs_log, folder, "job_programs", programs_header);
    open_log(&logs->waits_log, folder, "job_waits", WAITS_HEADER);
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    ring_share_memory(logs->programs.tracer.ranks);
    /* Ranks seldom fork, and may have locked memory for only one ring each. */
    if (logs->programs.tracer.ranks == 1)
        tracer_start(&logs->programs.tracer, job);
}

void activity_logs_note_interval(struct activity_logs *logs, int64_t interval)
{
    if (interval <= logs->noted_interval)
        return;
    /* With room to grow, so that it is seldom written. */
    logs->noted_interval = (interval * 5 / 4 / NANOS + 1) * NANOS;
    run_folder_add(logs->folder, "RUNINFO", "tree_interval_s\t%lld\n",
                   (long long)(logs->noted_interval / NANOS));
}

/* The kernel kills the largest process, but does not say which that was. So one that ended just
 * then is named if it was about as large as any that lives on. */
static bool name_victim(struct activity_logs *logs, const struct tree *tree, double limit)
{
    const struct departure *ended = logs->programs.largest_ended;
    struct departure victim = ended[ended[1].memory > ended[0].memory];
    double survivor = 0;

    for (const struct member *member = tree->members; member; member = member->next)
        if (!member->process.is_exiting)
            survivor = larger(survivor, member->row.values[VALUE_MEMORY]);
    if (victim.memory < larger(survivor / 2, limit / 20))
        return false;
    AUTO_FREE char *name =
        memory_format("%s (pid %d)", logs->programs.names.texts[victim.program].at, victim.pid);

    run_folder_note(logs->folder, "oom_victim", name);
    return true;
}

void activity_logs_update(struct activity_logs *logs, struct tree *tree,
                          const struct machine *machine, const struct footprint *footprint,
                          int64_t since)
{
    const double *total = tree->total.values;
    double kills = machine->cgroup.files ? total[VALUE_CGROUP_KILLS] : footprint->oom_kills;

    programs_update(&logs->programs, tree, since);
    if (kills > logs->kills)
        logs->victim_tries = VICTIM_TRIES;
    if (logs->victim_tries > 0)
        logs->victim_tries =
            name_victim(logs, tree, smaller(total[VALUE_CGROUP_LIMIT], machine->total))
                ? 0
                : logs->victim_tries - 1;
    logs->kills = kills;
}

static double bytes_since(const double *values, double *before)
{
    double bytes = values[VALUE_RCHAR] + values[VALUE_WCHAR], more = bytes - *before;

    *before = larger(bytes, *before);
    return more;
}

static void write_shares(struct output *log, int64_t time, const char *source, struct shares shares,
                         double mpi_count, double throttled, double bytes)
{
    char *to = row_put_text(row_put_time(output_reserve(log, ROW_ROOM), time, 3), text_of(source));

    for (enum state state = 0; state < STATES; state++)
        to = row_put_number(to, 100 * shares.states[state], 1);
    to = row_put_number(to, shares.threads, 1);
    to = row_put_number(to, mpi_count, 0);
    to = row_put_number(to, 100 * throttled, 0);
    log->at = stpcpy(row_put_number(to, bytes, 0), "\n");
}

/* The first row only says where the first interval begins. */
static struct shares unknown_if(bool is_first, struct shares shares)
{
    for (enum state state = 0; state < STATES && is_first; state++)
        shares.states[state] = NAN;
    return shares;
}

/* A process that has loaded MPI is a rank if its launcher says so. Its forks are not. */
static void write_rank(struct output *log, int64_t time, struct member *member)
{
    struct member_activity *activity = &member->activity;
    bool is_first = !activity->knows_rank;
    char source[ROW_KEY_ROOM + sizeof "rank "];

    if (is_first)
        activity->rank = member->process.is_fork ? -1 : launch_rank_of(member->process.pid);
    activity->knows_rank = true;
    snprintf(source, sizeof source, "rank %ld", activity->rank);
    if (activity->rank >= 0)
        write_shares(log, time, source, unknown_if(is_first, breakdown_of_member(member)), 1, NAN,
                     bytes_since(member->row.values, &activity->logged_bytes));
}

static void write_breakdown(struct activity_logs *logs, struct tree *tree,
                            const struct cgroup *cgroup, int64_t time, bool is_first)
{
    struct cgroup_throttling now = cgroup_read_throttling(cgroup);
    double throttled = (now.throttled - logs->throttled) / larger(now.periods - logs->periods, 1);
    double mpi_count = 0;

    logs->periods = now.periods;
    logs->throttled = now.throttled;
    for (struct member *member = tree->members; member; member = member->next) {
        if (member->process.ended || !libraries_have(&member->libraries, LIBRARY_MPI))
            continue;
        mpi_count++;
        if (!logs->is_rank)
            write_rank(&logs->breakdown_log, time, member);
    }
    write_shares(&logs->breakdown_log, time, "all", unknown_if(is_first, logs->breakdown.shares),
                 mpi_count, is_first || throttled < 0 ? NAN : throttled,
                 bytes_since(tree->total.values, &logs->bytes));
}

static void write_programs(struct activity_logs *logs, int64_t time, double seconds)
{
    struct programs *programs = &logs->programs;
    struct output *log = &logs->programs_log;

    for (size_t i = 0; i < programs->names.count; i++) {
        const struct program *program = &programs->all[i];
        bool is_sampled = program->peak > 0 || program->sampled_cpu > 0;

        for (int counter = 0; counter < IO_COUNTERS; counter++)
            is_sampled |= program->io[counter] > 0;

        if (!program->living && !program->ended && program->cpu <= 0)
            continue;
        char *to = row_put_time(output_reserve(log, ROW_ROOM), time, 3);

        to = row_put_number(to, 100 * program->cpu / seconds, 1);
        to = row_put_number(to, program->peak > 0 ? program->peak / MEBIBYTE : NAN, 1);
        for (const double *pair = program->io; pair < program->io + IO_COUNTERS; pair += 2)
            to = row_put_number(to, is_sampled ? (pair[0] + pair[1]) / MEBIBYTE / seconds : NAN, 2);
        to = row_put_number(to, program->living, 0);
        to = row_put_number(to, program->ended, 0);
        to = row_put_number(to, program->cpu, 5);
        to = row_put_number(to, program->sampled_cpu, 5);
        for (int counter = 0; counter < IO_COUNTERS; counter++)
            to = row_put_number(to, is_sampled ? program->io[counter] : NAN, 0);
        log->at = stpcpy(row_put_text(to, programs->names.texts[i]), "\n");
    }
    programs_start_interval(programs);
}

static const char *cause_of(int refusal)
{
    return refusal == EMFILE    ? "too few open files are allowed (ulimit -n)"
           : refusal == ENOBUFS ? "too little locked memory is allowed (ulimit -l)"
           : refusal == EACCES || refusal == EPERM
               ? "the kernel forbids perf_event_open (see kernel.perf_event_paranoid)"
               : "perf_event_open does not work here";
}

/* RUNINFO says once why something could not be seen. */
static void note_limits(struct activity_logs *logs)
{
    const struct tracer *tracer = &logs->programs.tracer;

    if (logs->breakdown.refusal && !logs->told_sampling) {
        run_folder_note(logs->folder, "unsampled", cause_of(logs->breakdown.refusal));
        logs->told_sampling = true;
    }
    if ((tracer->refusal || tracer->has_missed) && !logs->told_tracing) {
        run_folder_note(logs->folder, "untraced",
                        tracer->refusal ? cause_of(tracer->refusal)
                                        : "following them all would have slowed the job");
        logs->told_tracing = true;
    }
}

void activity_logs_write(struct activity_logs *logs, struct tree *tree, const struct cgroup *cgroup,
                         int64_t time)
{
    int64_t last = logs->breakdown.last;

    breakdown_update(&logs->breakdown, tree);
    int64_t now = logs->breakdown.last;
    double seconds = last ? (double)(now - last) / NANOS : NAN;

    write_breakdown(logs, tree, cgroup, time, !last);
    write_programs(logs, time, seconds);
    waits_add_interval(tree, larger(seconds, 0));
    if (now - logs->waits_written >= WAITS_PERIOD) {
        waits_write(&logs->waits_log, time, tree, &logs->programs);
        logs->waits_written = now;
    }
    note_limits(logs);
    output_flush(&logs->breakdown_log);
    output_flush(&logs->programs_log);
    output_flush(&logs->waits_log);
}
