#include "formats/cpu/parsed_cpus.h"

#include <limits.h>
#include <stdio.h>

#include "base/memory.h"
#include "formats/cpu/cpu_values.h"

static const char header[] = "# output format:\n# HH:MM:SS CPU_all %usr %idle HH:MM:SS CPU_0 %usr "
                             "%idle HH:MM:SS CPU_1 %usr %idle ...\n";

struct slot {
    int cpu;
    unsigned length;
    char label[8]; /* " 12 " */
};

/* A row of the first sample, held until the slots are assigned. */
struct held_row {
    int cpu;
    struct cell usr, idle;
    char line[2 * NUMBER_ROOM];
};

struct parsed_cpus {
    struct output *output;
    struct input *input;
    bool warned;
    struct slot *slots, *next; /* the last slot is a sentinel, with CPU INT_MAX */
    struct held_row *held;
    size_t held_count;
    int expected;
    int last_cpu;
    int64_t seconds; /* the time of the current sample */
    char clock[8];   /* that time as HH:MM:SS */
};

struct parsed_cpus *parsed_cpus_open(struct output *output, struct input *input)
{
    struct parsed_cpus *state = memory_new(1, sizeof *state);

    *state = (struct parsed_cpus){.output = output, .input = input, .last_cpu = INT_MAX};
    return state;
}

void parsed_cpus_expect(struct parsed_cpus *state, int count)
{
    state->expected = count;
}

static inline void fill_slot(struct parsed_cpus *state, const char *line, struct cell usr,
                             struct cell idle)
{
    const struct slot *slot = state->next++;
    char *to = output_reserve(state->output, (size_t)3 * NUMBER_ROOM);

    memcpy(to, state->clock, 8);
    memcpy(to + 8, slot->label, 8);
    to = cell_put(to + 8 + slot->length, line, usr);
    *to = ' ';
    to = cell_put(to + 1, line, idle);
    *to = slot[1].cpu == INT_MAX ? '\n' : ' ';
    state->output->at = to + 1;
}

/* Writes nan into the slots of the CPUs that this sample lacks. */
RARE static void skip_slots_before(struct parsed_cpus *state, int cpu)
{
    while (state->next->cpu < cpu)
        fill_slot(state, NULL, (struct cell){0}, (struct cell){0});
}

/* A first sample with "all" and most of the machine's CPUs lacks only the offline ones. */
static bool holds_whole_machine(const struct parsed_cpus *state)
{
    return state->held[0].cpu == CPU_ALL && 2 * (state->held_count - 1) > (size_t)state->expected &&
           state->held[state->held_count - 1].cpu < state->expected;
}

RARE static void assign_slots(struct parsed_cpus *state)
{
    bool whole = holds_whole_machine(state);
    size_t count = whole ? (size_t)state->expected + 1 : state->held_count;

    state->next = state->slots = memory_new(count + 1, sizeof *state->slots);
    for (size_t i = 0; i < count; i++) {
        struct slot *slot = &state->slots[i];

        slot->cpu = whole ? (int)i - 1 : state->held[i].cpu;
        slot->length =
            (unsigned)(slot->cpu == CPU_ALL ? sprintf(slot->label, " all ")
                                            : sprintf(slot->label, " %u ", (uint16_t)slot->cpu));
    }
    state->slots[count].cpu = INT_MAX;

    output_text(state->output, text_of(header));
    for (const struct held_row *row = state->held; row < state->held + state->held_count; row++) {
        skip_slots_before(state, row->cpu);
        fill_slot(state, row->line, row->usr, row->idle);
    }
}

RARE static void hold(struct parsed_cpus *state, int cpu, const char *line, struct cell usr,
                      struct cell idle)
{
    struct held_row *row = APPEND(state->held, state->held_count);

    *row = (struct held_row){.cpu = cpu, .usr = usr, .idle = idle};
    memcpy(row->line, line + usr.at, usr.length);
    memcpy(row->line + NUMBER_ROOM, line + idle.at, idle.length);
    row->usr.at = 0;
    row->idle.at = NUMBER_ROOM;
}

RARE static void end_sample(struct parsed_cpus *state)
{
    if (!state->slots && state->held_count)
        assign_slots(state);
    if (state->next != state->slots)
        skip_slots_before(state, INT_MAX);
    state->next = state->slots;
}

RARE static void begin_sample(struct parsed_cpus *state, const struct moment *time)
{
    unsigned clock = (unsigned)((time->seconds + time->offset + DAY) % DAY);

    state->seconds = time->seconds;
    *number_put_pair(state->clock, clock / HOUR) = ':';
    *number_put_pair(state->clock + 3, clock / MINUTE % 60) = ':';
    number_put_pair(state->clock + 6, clock % 60);
}

RARE static void leave_out(struct parsed_cpus *state, int cpu)
{
    if (first_time(&state->warned))
        input_damage(state->input,
                     "PARSED_sys_util has no place for CPU %d, nor any other that the "
                     "first sample lacked; a series keeps them",
                     cpu);
}

void parsed_cpus_add(struct parsed_cpus *state, const struct moment *time, int cpu,
                     const char *line, struct cell usr, struct cell idle)
{
    if (cpu <= state->last_cpu || time->seconds != state->seconds) {
        end_sample(state);
        begin_sample(state, time);
    }
    state->last_cpu = cpu;
    if (!state->slots) {
        hold(state, cpu, line, usr, idle);
        if (cpu == state->expected - 1 && holds_whole_machine(state))
            assign_slots(state);
        return;
    }
    if (state->next->cpu < cpu)
        skip_slots_before(state, cpu);
    if (state->next->cpu == cpu)
        fill_slot(state, line, usr, idle);
    else
        leave_out(state, cpu);
}

void parsed_cpus_close(struct parsed_cpus *state)
{
    end_sample(state);
    free(state->slots);
    free(state->held);
    free(state);
}
