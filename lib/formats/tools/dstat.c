/* Reads the CSV of dstat, pcp-dstat and dool: some lines on the run, a line of groups such as
 * "dsk/sda", a line of names within those, and rows. The first row has means since boot. */
#include <stdio.h>

#include "base/csv.h"
#include "base/memory.h"
#include "formats/dialect.h"
#include "formats/tables/rows.h"

constexpr int NAME_ROOM = 40;

/* A column goes by three letters of its group, a colon, and its name. The first four may be in
 * bits. */
static const struct term terms[] = {
    {"dsk:read", "read_mib_per_s", BYTES},
    {"dsk:writ", "written_mib_per_s", BYTES},
    {"net:recv", "received_mib_per_s", BYTES},
    {"net:send", "sent_mib_per_s", BYTES},
    {"cpu:usr", "usr_pct", 1},
    {"cpu:sys", "sys_pct", 1},
    {"cpu:idl", "idle_pct", 1},
    {"cpu:wai", "iowait_pct", 1},
    {"cpu:hiq", "irq_pct", 1},
    {"cpu:siq", "soft_pct", 1},
    {"cpu:stl", "steal_pct", 1},
    {"mem:used", "used_mib", BYTES},
    {"mem:free", "free_mib", BYTES},
    {"mem:buff|mem:buf", "buffers_mib", BYTES},
    {"mem:cach", "cached_mib", BYTES},
    {"mem:avai", "available_mib", BYTES},
    {"mem:total", "total_mib", BYTES},
    {"swa:used", "swap_used_mib", BYTES},
    {"pag:in", "swapped_in_mib_per_s", BYTES},
    {"pag:out", "swapped_out_mib_per_s", BYTES},
    {"io/:read", "reads_per_s", 1},
    {"io/:writ", "writes_per_s", 1},
    {"sys:int", "interrupts_per_s", 1},
    {"sys:csw", "switches_per_s", 1},
    {"pro:run", "running_count", 1},
    {"pro:blk", "blocked_count", 1},
    {"pro:new", "forks_per_s", 1},
    {"loa:1m", "load1_count", 1},
    {"loa:5m", "load5_count", 1},
    {"loa:15m", "load15_count", 1},
    {0},
};

constexpr int TERMS_IN_BITS = 4;
constexpr int DSTAT_FAMILIES = FAMILY_MACHINE | FAMILY_CPU | FAMILY_MEMORY | FAMILY_DISKS |
                               FAMILY_NETWORK | FAMILY_LOAD | FAMILY_SWITCHES | FAMILY_SWAPPING;

struct reader {
    struct term terms[COUNT(terms)];
    bool may_count_bits, is_pcp;
    char *groups,
        *bound_groups; /* the line of groups that awaits its names, and that of the header */
    char names[ROWS_MOST_FIELDS][NAME_ROOM];
    struct text keys[ROWS_MOST_FIELDS];
    size_t time; /* the field that has day, month and time */
};

static bool is_title(struct text line)
{
    return text_find(line, " CSV output") || text_find(line, " CSV Output");
}

/* The field after one with this label. */
static struct text field_after(struct text line, const char *label)
{
    struct text fields[16];
    size_t count = csv_split(line, csv_separator(line), fields, COUNT(fields));

    for (size_t i = 0; i + 1 < count && i + 1 < COUNT(fields); i++)
        if (text_is(fields[i], label))
            return fields[i + 1];
    return (struct text){line.at, 0};
}

/* dool counts the traffic of disks and networks in bits unless it has --bytes, and since version
 * 1.3 it writes them so in CSV too. Its first number on the command line is its interval. */
static void take_command(struct rows *rows, struct text line)
{
    struct reader *reader = rows->state;
    struct timeline *timeline = &rows->filter->timeline;
    struct text command = field_after(line, "Cmdline:"), date = field_after(line, "Date:");
    bool in_bits = reader->may_count_bits && !text_find(command, "--bytes");

    for (int i = 0; i < TERMS_IN_BITS; i++)
        reader->terms[i].unit = in_bits ? BYTES / 8 : BYTES;
    struct text last = text_last_word(&command), before = text_last_word(&command);
    struct text option = text_last_word(&command);
    struct text interval = text_is_digits(before) && !text_among(option, "-C|-I") ? before
                           : text_among(before, "-C|-I")                          ? (struct text){0}
                                                                                  : last;

    if (!rows->filter->settings.time.interval)
        timeline->settings.interval =
            MICROS *
            (text_is_digits(interval) && interval.length < 6 ? number_of_digits(interval) : 1);
    timeline_restart(timeline, &rows->filter->input);
    timeline_mark(timeline, date);
    timeline_set_zone(timeline, text_last_word(&date));
    rows->sample->next_is_since_boot = true;
}

/* "total cpu usage", "cpu3 usage", "dsk/sda", "net/total": gives the kind and the device. */
static const char *kind_of(struct text group, struct text *key)
{
    const char *slash = memchr(group.at, '/', group.length);
    struct text rest = group;

    *key = slash ? text_between(slash + 1, text_end(group)) : (struct text){0};
    if (text_skip(&rest, "cpu"))
        *key = (struct text){rest.at, text_count_digits(rest)};
    if (text_is(*key, "total"))
        *key = (struct text){0};
    return text_starts(group, "total") && text_ends(group, " usage") ? "cpu"
           : text_starts(group, "advanced mem")                      ? "mem"
                                                                     : group.at;
}

/* pcp-dstat writes amounts as Performance Co-Pilot has them: memory and disks in KiB, and swap in
 * units that its CSV does not show. Under the group names of the first dstat, all is in bytes. */
static void take_units_of_pcp(struct reader *reader)
{
    FOR_EACH (term, reader->terms, COUNT(terms) - 1) {
        struct text group = {term->names, 3};

        if (text_among(group, "mem|dsk"))
            term->unit = KIB;
        else if (text_among(group, "swa|pag"))
            term->unit = NAN;
    }
}

/* Fills in the reader's names and keys, and returns how many there are. */
static size_t name_columns(struct reader *reader, struct text groups_line, struct text line,
                           struct text *names)
{
    struct text groups[ROWS_MOST_FIELDS], key = {0};
    char separator = csv_separator(groups_line);
    size_t group_count = csv_split(groups_line, separator, groups, COUNT(groups));
    size_t count = csv_split(line, separator, names, ROWS_MOST_FIELDS);
    const char *kind = "";

    reader->time = count;
    for (size_t i = 0; i < count && count <= ROWS_MOST_FIELDS; i++) {
        const char *colon = memrchr(names[i].at, ':', names[i].length);
        struct text name = colon ? text_between(colon + 1, text_end(names[i])) : names[i];

        if (i < group_count && groups[i].length)
            kind = kind_of(groups[i], &key);
        snprintf(reader->names[i], NAME_ROOM, "%.3s:%.*s", kind, (int)name.length, name.at);
        names[i] = text_of(reader->names[i]);
        reader->keys[i] = key;
        reader->time = text_among(name, "time|date/time") ? i : reader->time;
    }
    return count <= ROWS_MOST_FIELDS ? count : 0;
}

static bool take_aside(struct rows *rows, struct text line)
{
    struct reader *reader = rows->state;
    struct text first = line;

    text_skip(&first, "\"");
    if (!is_letter(*first.at) || rows->filter->input.cut ||
        (!reader->groups && rows->header && is_digit(line.at[line.length - 1]) &&
         !text_find(line, "\"")))
        return false;
    if (is_title(line)) {
        reader->may_count_bits = text_find(line, "ool ") && !text_find(line, " 0.") &&
                                 !text_find(line, " 1.0") && !text_find(line, " 1.1.") &&
                                 !text_find(line, " 1.2.");
        reader->is_pcp = text_find(line, "pcp");
        memcpy(reader->terms, terms, sizeof terms);
        sample_end(rows->sample, true);
        free(reader->groups);
        reader->groups = NULL;
    } else if (text_starts(first, "Host:")) {
        filter_note_host(rows->filter, field_after(line, "Host:"));
    } else if (text_starts(first, "Cmdline:")) {
        take_command(rows, line);
    } else if (reader->groups) {
        size_t count = name_columns(reader, text_of(reader->groups), line, rows->fields);

        if (reader->is_pcp && !strstr(reader->groups, "total cpu usage"))
            take_units_of_pcp(reader);
        rows_set_header(rows, rows->fields, reader->keys, count,
                        csv_separator(text_of(reader->groups)));
        free(reader->bound_groups);
        reader->bound_groups = reader->groups;
        reader->groups = NULL;
    } else if (!text_starts(first, "Author:")) {
        reader->groups = text_copy(line);
    }
    return true;
}

/* "16-06 11:06:42" has no year. The date of the run has, and the time of day goes on from that. */
static void see_row(struct rows *rows, struct text *fields, size_t count)
{
    const struct reader *reader = rows->state;

    if (reader->time < count && fields[reader->time].length < strlen("2027-01-02 04:49:10"))
        fields[reader->time] = text_last_word(&fields[reader->time]);
}

static unsigned recognise(struct text line)
{
    if (!is_title(line) || line.length > 1000)
        return 0;
    return text_find(line, "stat ") || text_find(line, "ool ") ? FAMILY_MACHINE : 0;
}

static void read_log(struct filter *filter, struct text sign)
{
    AUTO_FREE struct reader *reader = memory_new(1, sizeof *reader);
    AUTO_FREE char *all_names = NULL;

    (void)sign;
    memcpy(reader->terms, terms, sizeof terms);
    for (const struct term *term = terms; term->names; term++)
        memory_append(&all_names, "|", "%s", term->names);
    const struct vocabulary vocabularies[] = {{all_names, DSTAT_FAMILIES, .terms = reader->terms},
                                              {0}};
    /* No line has a newline, so with that hint only take_aside finds headers. */
    const struct tool tool = {"\n", vocabularies,
                              .time = "epo:epoch|sys:time|tim:time|sys:date/time",
                              .take_aside = take_aside, .see_row = see_row};

    rows_read(filter, &tool, reader);
    free(reader->groups);
    free(reader->bound_groups);
}

const struct dialect dstat_dialect = {"dstat or dool CSV", recognise, read_log, FAMILY_MACHINE,
                                      .may_follow = DSTAT_FAMILIES};
