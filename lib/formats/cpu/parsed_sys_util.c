/* Reads PARSED_sys_util: "HH:MM:SS CPU %usr %idle", for each CPU, on one line. */
#include "formats/cpu/cpus.h"
#include "formats/dialect.h"

struct group {
    struct text clock, label;
    struct cell values[CPU_VALUES];
};

static bool take_group(struct text line, struct text *rest, struct group *group)
{
    *group = (struct group){.clock = text_word(rest)};
    group->label = text_word(rest);
    struct text usr = text_word(rest), idle = text_word(rest);

    return group->clock.length == 8 && group->clock.at[2] == ':' && cpus_is_label(group->label) &&
           idle.length && cell_parse(line.at, usr, &group->values[CPU_USR]) &&
           cell_parse(line.at, idle, &group->values[CPU_IDLE]);
}

static unsigned recognise(struct text line)
{
    struct text rest = line;
    struct group first, second;

    if (text_starts(line, "# HH:MM:SS CPU_all %usr %idle"))
        return FAMILY_CPU;
    return take_group(line, &rest, &first) && take_group(line, &rest, &second) ? FAMILY_CPU : 0;
}

static void read_log(struct filter *filter, struct text sign)
{
    struct input *input = &filter->input;
    struct text line;
    struct group group;

    (void)sign;
    cpus_open(filter);
    while (input_line(input, &line)) {
        line = text_trim(line);
        for (struct text rest = line; rest.length && *line.at != '#';) {
            struct text unread = rest;

            if (!take_group(line, &rest, &group) ||
                !timeline_read(&filter->timeline, group.clock)) {
                input_skip(input, "not a time, a CPU and two numbers", unread);
                break;
            }
            if (input->cut && !rest.length && group.values[CPU_IDLE].decimals != 2) {
                group.values[CPU_IDLE] = (struct cell){0};
                input_damage(input, "the last line is cut short, so its last field is nan");
            }
            cpus_add(filter, group.label, line.at, group.values);
        }
    }
}

const struct dialect parsed_sys_util_dialect = {"PARSED_sys_util file", recognise,
                                                .read = read_log};
