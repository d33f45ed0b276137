#include "process/machine.h"

#include <unistd.h>

#include "base/clock.h"
#include "process/process.h"

/* Limits seldom change, and finding them costs more than all the rest of a sample. */
#define SEARCH_PERIOD (10 * NANOS)

void machine_read_memory(struct machine *machine)
{
    double swap, free_swap;

    proc_fields((struct proc_file){"meminfo", .folder = "/proc", .kept = &machine->meminfo},
                (struct proc_field[]){{"MemTotal:", &machine->total},
                                      {"MemAvailable:", &machine->available},
                                      {"SwapTotal:", &swap},
                                      {"SwapFree:", &free_swap},
                                      {"AnonPages:", &machine->anonymous},
                                      {"Mapped:", &machine->mapped},
                                      {"Shmem:", &machine->shmem},
                                      {0}});
    machine->anonymous += larger(swap - free_swap, 0);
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

double machine_room(void)
{
    struct machine machine = {.cgroup.room = NAN};
    struct process self;
    double *values = self.row.values;

    machine_read_memory(&machine);
    proc_close(&machine.meminfo);
    cgroup_find(&machine.cgroup, getpid(), machine.total);
    process_open(&self, getpid());
    process_read(&self);
    process_close(&self);
    process_read_ulimit(&self, values);
    double room = smaller(smaller(machine.available, machine.cgroup.room),
                          values[VALUE_ULIMIT] - values[VALUE_ULIMIT_USED]);

    return room < 0 ? 0 : room;
}
