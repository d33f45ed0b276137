#include "record/hardware.h"

#include <sched.h>
#include <sys/utsname.h>

#include "base/memory.h"
#include "process/machine.h"
#include "process/proc.h"
#include "record/job.h"

constexpr int MOST_CPUS = 1 << 14;

/* Returns a list such as 0-3,8 in a new string, or NULL. */
static char *allowed_cpus(pid_t pid)
{
    cpu_set_t set[MOST_CPUS / CPU_SETSIZE];
    char *list = NULL;

    if (sched_getaffinity(pid, sizeof set, set) != 0)
        return NULL;
    for (size_t cpu = 0; cpu < MOST_CPUS; cpu++) {
        size_t first = cpu;

        if (!CPU_ISSET_S(cpu, sizeof set, set))
            continue;
        while (CPU_ISSET_S(cpu + 1, sizeof set, set))
            cpu++;
        memory_append(&list, ",", "%zu", first);
        if (cpu > first)
            memory_append(&list, "-", "%zu", cpu);
    }
    return list;
}

/* The keys are those of x86, MIPS, POWER and RISC-V. 64-bit ARM gives only numbers. */
static bool take_model(struct text line, void *model)
{
    struct text key;

    text_split(&line, ':', &key);
    if (!line.at || !text_among(text_trim(key), "model name|cpu model|cpu|uarch"))
        return true;
    *(char **)model = text_copy(text_trim(line));
    return false;
}

void hardware_describe_machine(struct run_folder *folder)
{
    char buffer[PROC_ROOM], *model = NULL;
    AUTO_FREE char *online = text_copy(text_trim(
        proc_read((struct proc_file){"online", .folder = "/sys/devices/system/cpu"}, buffer)));
    struct machine machine = {0};
    struct utsname system;

    proc_each((struct proc_file){"cpuinfo", .folder = "/proc"}, '\n', take_model, &model);
    machine_read_memory(&machine);
    uname(&system);
    run_folder_note(folder, "online_cpus", online);
    run_folder_note(folder, "cpu_model", model);
    run_folder_note(folder, "kernel", system.release);
    if (machine.total > 0)
        run_folder_add(folder, "RUNINFO", "memory_mib\t%.0f\n", machine.total / MEBIBYTE);
    free(model);
}

/* The numbers in HIP_VISIBLE_DEVICES are places in the list of ROCR_VISIBLE_DEVICES. Returns the
 * cards in those places, as a new string. */
static char *pick_cards(const char *numbers, const char *cards)
{
    char *picked = memory_format("%s", "");

    for (struct text rest = text_of(numbers), number; text_split(&rest, ',', &number);) {
        long place = text_is_digits(number) ? strtol(number.at, NULL, 10) : -1;

        for (struct text others = text_of(cards), card; text_split(&others, ',', &card);)
            if (place-- == 0)
                memory_append(&picked, *picked ? "," : "", "%.*s", (int)card.length, card.at);
    }
    return picked;
}

/* Returns a new string, or NULL if no variable says. */
static char *visible_gpus(char *const *environment)
{
    static const char *const names[] = {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES",
                                        "ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK"};
    const char *hip = job_variable(environment, names[0]),
               *rocr = job_variable(environment, names[2]);
    char *picked = hip && rocr ? pick_cards(hip, rocr) : NULL;

    if (picked && *picked)
        return picked;
    free(picked);
    FOR_EACH (name, &*names, COUNT(names))
        if (job_variable(environment, *name))
            return memory_format("%s", job_variable(environment, *name));
    return NULL;
}

void hardware_describe_allocation(struct run_folder *folder, pid_t pid, char *const *environment)
{
    AUTO_FREE char *gpus = visible_gpus(environment);
    AUTO_FREE char *cpus = allowed_cpus(pid);

    run_folder_note(folder, "cpus", cpus);
    run_folder_note(folder, "visible_gpus", gpus && !*gpus ? "none" : gpus);
}

void hardware_clear_affinity(void)
{
    cpu_set_t set[MOST_CPUS / CPU_SETSIZE];

    memset(set, 0xff, sizeof set);
    sched_setaffinity(0, sizeof set, set);
}
