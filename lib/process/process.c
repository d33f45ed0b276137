#include "process/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/number.h"

/* The fields of "stat", numbered as in proc(5). */
enum {
    STAT_NAME = 2,
    STAT_STATE,
    STAT_PARENT,
    STAT_FOREGROUND = 8,
    STAT_FLAGS,
    STAT_MINOR,
    STAT_REAPED_MINOR,
    STAT_MAJOR,
    STAT_REAPED_MAJOR,
    STAT_USER,
    STAT_SYSTEM,
    STAT_REAPED_USER,
    STAT_REAPED_SYSTEM,
    STAT_THREADS = 20,
    STAT_START = 22,
    STAT_IGNORED_SIGNALS = 33,
    STAT_COUNT
};

/* In STAT_FLAGS; from the kernel's sched.h. */
constexpr int PF_EXITING = 0x4;
constexpr int PF_FORKNOEXEC = 0x40;

double process_tick(void)
{
    return 1 / (double)sysconf(_SC_CLK_TCK);
}

void process_open(struct process *process, pid_t pid)
{
    *process = (struct process){.pid = pid, .row.born = -1};
    row_set_key(&process->row, pid, 1);
    values_clear(process->row.values);
    values_clear(process->reaped);
}

void process_close(struct process *process)
{
    proc_close(&process->stat);
    proc_close(&process->status);
    proc_close(&process->io);
}

/* In "pid (name) state parent ...", the name may hold anything, also ")" and blanks. */
static bool split_stat(struct text text, struct text fields[STAT_COUNT])
{
    const char *start = memchr(text.at, '(', text.length),
               *end = memrchr(text.at, ')', text.length);

    if (!start || !end || end < start)
        return false;
    fields[STAT_NAME] = text_between(start + 1, end);
    text = text_between(end + 1, text_end(text));
    for (int i = STAT_STATE; i < STAT_COUNT; i++)
        fields[i] = text_word(&text);
    return fields[STAT_START].length > 0;
}

static pid_t pid_in_stat(pid_t pid, int field)
{
    char buffer[PROC_ROOM];
    struct text fields[STAT_COUNT];

    if (!split_stat(proc_read((struct proc_file){"stat", .pid = pid}, buffer), fields))
        return -1;
    return (pid_t)larger(proc_number(fields[field]), -1);
}

pid_t process_parent(pid_t pid)
{
    return pid_in_stat(pid, STAT_PARENT);
}

pid_t process_foreground_group(pid_t pid)
{
    return pid_in_stat(pid, STAT_FOREGROUND);
}

/* The CPU clock has nanoseconds, not the ticks of "stat", and includes ended threads. */
static double cpu_time(pid_t pid, double in_ticks)
{
    struct timespec time;
    clockid_t clock;

    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0)
        return in_ticks;
    return (double)time.tv_sec + (double)time.tv_nsec / NANOS;
}

static bool has_bit(struct text number, uint32_t bit)
{
    return (uint64_t)larger(proc_number(number), 0) & bit;
}

static void take_stat(struct process *process, const struct text fields[STAT_COUNT])
{
    double *own = process->row.values, *reaped = process->reaped, tick = process_tick();
    struct process_ticks ticks = {tick * proc_number(fields[STAT_USER]),
                                  tick * proc_number(fields[STAT_SYSTEM]),
                                  tick * proc_number(fields[STAT_REAPED_SYSTEM])};
    double cpu = larger(own[VALUE_CPU], cpu_time(process->pid, ticks.user + ticks.system));

    snprintf(process->row.name, ROW_NAME_ROOM, "%.*s", TEXT_SHOWN(fields[STAT_NAME]));
    process->state = *fields[STAT_STATE].at;
    process->parent = (pid_t)larger(proc_number(fields[STAT_PARENT]), 0);
    process->read_at = clock_steady();
    process->is_fork = has_bit(fields[STAT_FLAGS], PF_FORKNOEXEC);
    process->is_exiting = has_bit(fields[STAT_FLAGS], PF_EXITING);
    process->ticks = ticks;
    process->ignores_children = has_bit(fields[STAT_IGNORED_SIGNALS], 1 << (SIGCHLD - 1));
    own[VALUE_BLOCKED] = process->state == 'D';
    process->ran = cpu != own[VALUE_CPU];
    own[VALUE_CPU] = cpu;
    own[VALUE_MINOR_FAULTS] = proc_number(fields[STAT_MINOR]);
    own[VALUE_MAJOR_FAULTS] = proc_number(fields[STAT_MAJOR]);
    /* The kernel counts a main thread that has exited until the last thread does. */
    own[VALUE_THREADS] = proc_number(fields[STAT_THREADS]) - (process->state == 'Z');
    process->ended = own[VALUE_THREADS] < 1;
    reaped[VALUE_CPU] = tick * proc_number(fields[STAT_REAPED_USER]) + ticks.reaped_system;
    reaped[VALUE_MINOR_FAULTS] = proc_number(fields[STAT_REAPED_MINOR]);
    reaped[VALUE_MAJOR_FAULTS] = proc_number(fields[STAT_REAPED_MAJOR]);
}

bool process_read_io(struct proc_file file, double values[VALUE_COUNT])
{
    return proc_fields(file, (struct proc_field[]){{"rchar:", &values[VALUE_RCHAR]},
                                                   {"wchar:", &values[VALUE_WCHAR]},
                                                   {"read_bytes:", &values[VALUE_READ]},
                                                   {"write_bytes:", &values[VALUE_WRITTEN]},
                                                   {0}});
}

struct io_of_threads {
    pid_t pid;
    double values[VALUE_COUNT];
};

static void add_io_of_thread(pid_t thread, void *context)
{
    struct io_of_threads *total = context;
    double values[VALUE_COUNT];

    process_read_io((struct proc_file){"io", .pid = total->pid, .thread = thread}, values);
    for (int i = VALUE_READ; i <= VALUE_WCHAR; i++)
        total->values[i] = number_sum(total->values[i], values[i]);
}

/* wait() adds a child's I/O to the parent's /proc/PID/io. Only the "io" files of the parent's
 * threads still show what the parent did itself. */
static void divide_io(struct process *process, const double whole[VALUE_COUNT], bool has_reaped)
{
    struct io_of_threads threads = {.pid = process->pid};

    if (has_reaped)
        proc_each_entry((struct proc_file){"task", .pid = process->pid}, add_io_of_thread,
                        &threads);
    for (int i = VALUE_READ; i <= VALUE_WCHAR; i++) {
        double *own = &process->row.values[i], most = whole[i] - larger(process->reaped[i], 0);

        *own = larger(*own, has_reaped ? smaller(threads.values[i], most) : most);
        process->reaped[i] = whole[i] - *own;
    }
}

static void read_status(struct process *process, struct proc_file file, bool of_main_thread)
{
    struct process_memory *memory = &process->memory;
    double *own = process->row.values, peak, program, libraries, swap, voluntary, forced;

    proc_fields(file, (struct proc_field[]){{"VmSize:", &own[VALUE_VIRTUAL]},
                                            {"VmHWM:", &peak},
                                            {"VmRSS:", &own[VALUE_RSS]},
                                            {"RssFile:", &memory->files},
                                            {"RssShmem:", &memory->shmem},
                                            {"VmData:", &memory->data},
                                            {"VmStk:", &own[VALUE_STACK]},
                                            {"VmExe:", &program},
                                            {"VmLib:", &libraries},
                                            {"VmPTE:", &memory->tables},
                                            {"VmSwap:", &swap},
                                            {"voluntary_ctxt_switches:", &voluntary},
                                            {"nonvoluntary_ctxt_switches:", &forced},
                                            {0}});
    memory->code = program + libraries;
    /* Before Linux 4.5, resident pages are not told apart. */
    memory->files = larger(memory->files, 0);
    memory->shmem = larger(memory->shmem, 0);
    memory->tables = larger(memory->tables, 0);
    memory->anonymous = larger(own[VALUE_RSS] - memory->files - memory->shmem + larger(swap, 0), 0);
    own[VALUE_MEMORY] =
        isnan(own[VALUE_RSS]) ? NAN : memory->anonymous + memory->shmem + memory->tables;
    own[VALUE_PEAK] = larger(own[VALUE_PEAK], peak);
    if (of_main_thread) {
        own[VALUE_VOLUNTARY] = larger(own[VALUE_VOLUNTARY], voluntary);
        own[VALUE_FORCED] = larger(own[VALUE_FORCED], forced);
    }
}

static void read_memory_of_thread(pid_t thread, void *context)
{
    struct process *process = context;

    if (isnan(process->row.values[VALUE_RSS]))
        read_status(process, (struct proc_file){"status", .pid = process->pid, .thread = thread},
                    false);
}

bool process_read(struct process *process)
{
    pid_t pid = process->pid;
    struct proc_file stat = {"stat", .pid = pid, .kept = &process->stat};
    char buffer[PROC_ROOM];
    struct text fields[STAT_COUNT];
    double io[VALUE_COUNT], faults_reaped = larger(process->reaped[VALUE_MINOR_FAULTS], 0);

    process->io_read =
        process_read_io((struct proc_file){"io", .pid = pid, .kept = &process->io}, io);
    errno = 0;
    if (!split_stat(proc_read(stat, buffer), fields))
        return process->row.born >= 0 && (errno == EMFILE || errno == ENFILE || errno == ENOMEM);
    int64_t born = (int64_t)(larger(proc_number(fields[STAT_START]), 0) * process_tick() * NANOS);

    /* In state X (dead), its counters have already been added to its parent's. */
    if (*fields[STAT_STATE].at == 'X' || (process->row.born >= 0 && born != process->row.born))
        return false;
    process->row.born = born;
    take_stat(process, fields);

    /* A child that was reaped between the two files shows in "io" only the next time. */
    bool has_reaped = process->reaped[VALUE_MINOR_FAULTS] > faults_reaped;

    if (process->io_read)
        divide_io(process, io, has_reaped || process->reaped_lately);
    process->reaped_lately = has_reaped || (process->reaped_lately && !process->io_read);
    read_status(process, (struct proc_file){"status", .pid = pid, .kept = &process->status}, true);
    if (process->state == 'Z' && !process->ended)
        proc_each_entry((struct proc_file){"task", .pid = pid}, read_memory_of_thread, process);
    return true;
}

struct process_shares process_read_shares(const struct process *process)
{
    struct process_shares shares;
    double resident, clean, dirty, swap, swap_share;

    proc_fields((struct proc_file){"smaps_rollup", .pid = process->pid},
                (struct proc_field[]){{"Rss:", &resident},
                                      {"Pss:", &shares.all},
                                      {"Pss_Anon:", &shares.anonymous},
                                      {"Pss_Shmem:", &shares.shmem},
                                      {"Shared_Clean:", &clean},
                                      {"Shared_Dirty:", &dirty},
                                      {"Swap:", &swap},
                                      {"SwapPss:", &swap_share},
                                      {0}});
    /* Before Linux 5.3 there is one share for all kinds of pages. */
    if (isnan(shares.anonymous)) {
        shares.anonymous = (process->memory.anonymous - swap) * shares.all / resident;
        shares.shmem = process->memory.shmem * shares.all / resident;
    }
    shares.anonymous += larger(swap_share, 0);
    shares.shared = clean + dirty + swap;
    return shares;
}

void process_read_ulimit(const struct process *process, double values[VALUE_COUNT])
{
    const struct {
        unsigned resource;
        double used;
    } kinds[] = {{RLIMIT_AS, process->row.values[VALUE_VIRTUAL]},
                 {RLIMIT_DATA, process->memory.data}};

    for (size_t i = 0; i < COUNT(kinds); i++) {
        struct rlimit limit;

        if (!(kinds[i].used > 0) || prlimit(process->pid, kinds[i].resource, NULL, &limit) != 0 ||
            limit.rlim_cur == RLIM_INFINITY ||
            (double)limit.rlim_cur - kinds[i].used >=
                values[VALUE_ULIMIT] - values[VALUE_ULIMIT_USED])
            continue;
        values[VALUE_ULIMIT] = (double)limit.rlim_cur;
        values[VALUE_ULIMIT_USED] = kinds[i].used;
    }
}
