#include "process/machine.h"

#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "process/proc.h"

/* Limits seldom change, and finding them costs more than all the rest of a sample. */
#define SEARCH_PERIOD (10 * NANOS)

void machine_read_memory(struct machine *machine)
{
    proc_fields((struct proc_file){"meminfo", .folder = "/proc", .kept = &machine->meminfo},
                (struct proc_field[]){
                    {"MemTotal:", &machine->total}, {"MemAvailable:", &machine->available}, {0}});
}

void machine_read(struct machine *machine, pid_t pid, double values[VALUE_COUNT])
{
    int64_t now = clock_steady();

    machine_read_memory(machine);
    values[VALUE_AVAILABLE] = machine->available / machine->total;
    if (pid && now >= machine->next_search) {
        cgroup_find(&machine->cgroup, pid, machine->total);
        /* A launcher such as systemd-run moves the job in its first moments. */
        machine->next_search = machine->next_search ? now + SEARCH_PERIOD : now;
    }
    cgroup_read(&machine->cgroup, values);
}

static double room_under(unsigned resource, double used)
{
    struct rlimit limit;

    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return NAN;
    return (double)limit.rlim_cur - used;
}

double machine_room(void)
{
    struct machine machine = {.cgroup.room = NAN};
    double size, data;

    machine_read_memory(&machine);
    proc_close(&machine.meminfo);
    cgroup_find(&machine.cgroup, getpid(), machine.total);
    proc_fields(proc_own_file("status", NULL),
                (struct proc_field[]){{"VmSize:", &size}, {"VmData:", &data}, {0}});
    double room = smaller(smaller(machine.available, machine.cgroup.room),
                          smaller(room_under(RLIMIT_AS, size), room_under(RLIMIT_DATA, data)));

    return room < 0 ? 0 : room;
}
