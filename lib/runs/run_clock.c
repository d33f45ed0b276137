#include "runs/run_clock.h"

#include <math.h>
#include <stdlib.h>

#include "base/csv.h"
#include "base/message.h"
#include "base/timeline.h"
#include "base/zone.h"
#include "runs/last_lines.h"

constexpr int LINES_TO_FIRST_STAMP = 20;
constexpr int QUARTER = 15 * MINUTE;
constexpr int FURTHEST_ZONE = 14 * HOUR;

/* Microseconds on the run's own clocks, or 0. */
struct clocks {
    int64_t first_unix, first_wall;
    int64_t start, end;
};

/* Returns the first stamp that has a date, or is Unix time; 0 if the first lines have none. */
static int64_t first_stamp(struct input *input, bool *is_unix)
{
    struct text line, fields[4];
    struct stamp stamp;
    int64_t wall;

    while (input->line < LINES_TO_FIRST_STAMP && input_line(input, &line)) {
        size_t count = csv_split(line, csv_separator(line), fields, COUNT(fields));

        for (size_t i = 0; i < count && i < COUNT(fields); i++) {
            if (!stamp_take(&fields[i], &stamp).length)
                continue;
            if ((*is_unix = stamp.is_epoch))
                return stamp.epoch * MICROS;
            if (stamp_wall(&stamp, &wall))
                return wall * MICROS + stamp_micros(stamp.fraction);
        }
    }
    return 0;
}

/* Lowers `*first` to the first stamp of a file; or `*first_unix`, if that is Unix time. Returns
 * false if it has none. */
static bool note_first_stamp(const char *path, int64_t *first, int64_t *first_unix)
{
    struct input input;
    bool is_unix = false;

    if (!path || !input_open(&input, path))
        return true;
    int64_t time = first_stamp(&input, &is_unix);

    first = is_unix ? first_unix : first;
    if (time && (!*first || time < *first))
        *first = time;
    input_close(&input);
    return time;
}

static void read_marker(const char *path, int64_t *time)
{
    if (!note_first_stamp(path, time, time))
        report("%s: holds no time, so its marker is left out", path);
}

/* Runs of 2020 do not say their zone, but their collectors start together on two clocks. */
static int offset_between(const struct clocks *clocks)
{
    int64_t wall = clocks->first_wall ? clocks->first_wall : clocks->start;
    int64_t offset = QUARTER * llround((double)(wall - clocks->first_unix) / MICROS / QUARTER);

    return wall && clocks->first_unix && llabs(offset) <= FURTHEST_ZONE ? (int)offset : 0;
}

static int64_t resolve(int64_t wall, int64_t previous)
{
    return wall ? zone_resolve(wall / MICROS, previous / MICROS) * MICROS + wall % MICROS : 0;
}

static void set_time(struct facts *facts, const char *field, int64_t time)
{
    if (time > 0 && !(facts_number(facts, field) > 0))
        facts_set_number(facts, field, (double)time / MICROS, 6);
}

void run_clock_settle(struct facts *facts, const struct run_files *files)
{
    struct clocks clocks = {0};
    bool has_zone = facts_text(facts, "zone") && zone_set(facts_text(facts, "zone"));

    if (!facts_text(facts, "end")) {
        read_marker(run_files_path(files, "STARTTIME"), &clocks.start);
        read_marker(run_files_path(files, "ENDTIME"), &clocks.end);
    }
    /* The only date in sys_util is that of its banner, which has no time. */
    for (const struct run_file *file = files->all; file < files->all + files->count; file++)
        if (!has_zone && file->fixed && file->fixed->series && strcmp(file->kind, "sys_util") != 0)
            note_first_stamp(file->path, &clocks.first_wall, &clocks.first_unix);
    if (!has_zone) {
        AUTO_FREE char *zone = zone_fixed(offset_between(&clocks));

        facts_set(facts, "zone", zone);
        zone_set(zone);
    }
    int64_t start = resolve(clocks.start, 0), end = resolve(clocks.end, start);
    /* A fixed offset misses a change of daylight-saving time, which the duration shows. */
    double excess = (double)(end - start) / MICROS - facts_number(facts, "real");

    if (fabs(fabs(excess) - HOUR) < MINUTE)
        end -= (int64_t)(excess > 0 ? HOUR : -HOUR) * MICROS;
    set_time(facts, "start", start);
    set_time(facts, "end", end);
}

static void find_last_of_machine(struct facts *facts, const struct run_files *files)
{
    struct timeline timeline = {
        .settings = {.has_start = true, .start = llround(fmax(facts_number(facts, "start"), 0))}};
    const char *path = run_files_path(files, "sys_mem");
    int64_t last = 0, before = 0;
    struct input input;
    struct stamp stamp;

    if (!path || !input_open(&input, path))
        return;
    timeline_restart(&timeline, &input);
    for (struct text line; input_line(&input, &line) && !input.cut;) {
        struct text time = stamp_take(&line, &stamp);

        if (time.length && timeline_read(&timeline, time)) {
            before = last;
            last = moment_micros(&timeline.now);
        }
    }
    input_close(&input);
    set_time(facts, "heard", last);
    facts_set_number(facts, "last_interval_s", before ? (double)(last - before) / MICROS : NAN, 3);
}

/* The stamps of the machine's log are cut to whole seconds, so the tree's may be later. */
void run_clock_find_last(struct facts *facts, const struct run_files *files)
{
    double time = NAN;

    find_last_of_machine(facts, files);
    free(last_lines_read(run_files_path(files, "tree"), 1, &time));
    facts_set_number(facts, "heard", fmax(facts_number(facts, "heard"), time < 1e11 ? time : NAN),
                     6);
}
