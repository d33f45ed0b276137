#include "formats/run_facts.h"

#include <math.h>
#include <stdlib.h>

#include "base/csv.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/run_format.h"
#include "base/stamp.h"
#include "base/zone.h"
#include "series/columns.h"

enum { LINES_TO_FIRST_STAMP = 20, QUARTER = 15 * MINUTE, FURTHEST_ZONE = 14 * HOUR };

/* Microseconds on the run's own clocks, or 0. */
struct clocks {
    int64_t first_unix, first_wall;
    int64_t start, end, duration;
};

static void replace(char **text, char *value)
{
    free(*text);
    *text = value;
}

static int64_t micros_in(const char *seconds)
{
    double value = strtod(seconds, NULL);

    return value > 0 && value < 1e11 ? llround(value * MICROS) : 0;
}

/* RUNINFO and DURATION are both a word and a value on each line. */
static void read_fields(struct input *input, struct run_facts *facts, struct clocks *clocks)
{
    for (struct text line; input_line(input, &line) && !input->cut;) {
        struct text field = text_word(&line);
        char *value = column_unescape(text_trim(line));

        if (text_is(field, "format"))
            facts->format = strtol(value, NULL, 10);
        else if (text_is(field, "start"))
            facts->start = micros_in(value);
        else if (text_is(field, "end"))
            facts->end = micros_in(value);
        else if (text_is(field, "real"))
            clocks->duration = micros_in(value);
        else if (text_is(field, "zone"))
            replace(&facts->zone, text_copy(text_of(value)));
        else if (text_is(field, "host"))
            replace(&facts->host, text_copy(text_of(value)));
        else if (text_is(field, "pname"))
            replace(&facts->pname, text_copy(text_of(value)));
        free(value);
    }
}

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

static void read_file(enum run_file kind, const char *path, struct run_facts *facts,
                      struct clocks *clocks)
{
    struct input input;
    bool is_unix = false;

    if (!input_open(&input, path))
        return;
    if (kind == RUN_INFO || kind == RUN_DURATION) {
        read_fields(&input, facts, clocks);
    } else if (kind == RUN_START || kind == RUN_END) {
        int64_t time = first_stamp(&input, &is_unix);

        *(kind == RUN_START ? &clocks->start : &clocks->end) = time;
        if (!time)
            input_fail(&input, "holds no time, so its marker is left out");
    } else {
        int64_t time = first_stamp(&input, &is_unix);
        int64_t *first = is_unix ? &clocks->first_unix : &clocks->first_wall;

        if (time && (!*first || time < *first))
            *first = time;
    }
    input_close(&input);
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

bool run_facts_read(struct run_facts *facts, const struct run_files *files)
{
    struct clocks clocks = {0};

    *facts = (struct run_facts){0};
    for (enum run_file kind = 0; kind < RUN_FILES; kind++)
        if (files->paths[kind] && (kind < RUN_FIRST_LOG || (kind != RUN_SYS_UTIL && !facts->zone)))
            read_file(kind, files->paths[kind], facts, &clocks);
    if (facts->format > RUN_FORMAT) {
        report("the run has format %ld, and this version reads up to %d", facts->format,
               RUN_FORMAT);
        return false;
    }
    if (!facts->zone || !zone_set(facts->zone)) {
        replace(&facts->zone, zone_fixed(offset_between(&clocks)));
        zone_set(facts->zone);
    }
    facts->start = facts->start ? facts->start : resolve(clocks.start, 0);
    facts->end = facts->end ? facts->end : resolve(clocks.end, facts->start);
    /* A fixed offset misses a change of daylight-saving time, which the duration shows. */
    int64_t excess = (facts->end - facts->start - clocks.duration) / MICROS;

    if (clocks.duration && llabs(llabs(excess) - HOUR) < MINUTE)
        facts->end -= (int64_t)(excess > 0 ? HOUR : -HOUR) * MICROS;
    return true;
}

void run_facts_free(struct run_facts *facts)
{
    free(facts->zone);
    free(facts->host);
    free(facts->pname);
}
