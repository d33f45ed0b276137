#include "plot/layout/lanes.h"

#include <stdlib.h>

#include "base/memory.h"
#include "plot/layout/colours.h"

enum { PHASE_LANES = 3, STEP_LANES = 3, MOST_DEPTHS = 8, NO_TINT = 255 };

/* One run, while its marks are sorted into lanes. */
struct sorter {
    struct lanes *lanes;
    const struct overlay *run;
    size_t number;
    int64_t from, to; /* in the times of its marks */
    int32_t *pids;    /* of its blocks, in order */
    size_t pid_count;
    unsigned *depths; /* how many lanes each of those needs */
};

/* Names get tints in the order in which they first come, so that neighbours differ, and whatever
 * the range that is drawn. */
static void choose_tints(struct lanes *lanes, const struct dataset *dataset)
{
    struct names tinted = {0};

    lanes->tints = memory_new(lanes->run_count = dataset->run_count, sizeof *lanes->tints);
    for (size_t run = 0; run < dataset->run_count; run++) {
        const struct marks *marks = &dataset->runs[run].marks;
        uint8_t *tints = lanes->tints[run] = memory_new(marks->names.count, 1);

        memset(tints, NO_TINT, marks->names.count);
        for (size_t i = 0; i < 2 * marks->count; i++) {
            const struct mark *mark = &marks->all[i < marks->count ? i : i - marks->count];

            if (mark->kind == (i < marks->count ? MARK_PHASE : MARK_BLOCK) &&
                tints[mark->name] == NO_TINT)
                tints[mark->name] =
                    (uint8_t)(names_number(&tinted, marks->names.texts[mark->name]) % TINTS);
        }
    }
    names_free(&tinted);
}

static const struct mark *end_of(const struct marks *marks)
{
    return marks->count ? marks->all + marks->count : marks->all;
}

static bool shows(const struct sorter *sorter, const struct mark *mark, enum mark_kind kind)
{
    return mark->kind == kind && mark->start <= sorter->to &&
           (mark->end > sorter->from || mark->start == sorter->from);
}

static struct lane *add_lane(const struct sorter *sorter, enum mark_kind kind, unsigned depth,
                             const char *what)
{
    struct lane *lane = APPEND(sorter->lanes->all, sorter->lanes->count);
    const char *run = sorter->run->label;

    *lane = (struct lane){
        .kind = kind,
        .run = sorter->number,
        .source = &sorter->run->marks,
        .tints = sorter->lanes->tints[sorter->number],
        .depth = depth,
        .processes = 1,
        .label = memory_format("%.200s%s%s", run, *run && *what ? ": " : "", what),
        .leads = !depth,
        .frame = {.from = sorter->from, .to = sorter->to},
    };
    return lane;
}

static void add_mark(struct lane *lane, const struct mark *mark)
{
    lane->marks = memory_extend(lane->marks, lane->count, sizeof(struct mark *));
    lane->marks[lane->count++] = mark;
}

/* A phase that starts within another goes below it. Rounded times may overlap a little. */
static void add_phases(const struct sorter *sorter)
{
    const struct marks *marks = &sorter->run->marks;
    struct lanes *lanes = sorter->lanes;
    size_t first = lanes->count;
    int64_t ends[PHASE_LANES] = {0}, slack = (sorter->to - sorter->from) / 2000;

    for (const struct mark *mark = marks->all; mark != end_of(marks); mark++) {
        unsigned depth = 0;

        if (!shows(sorter, mark, MARK_PHASE))
            continue;
        while (depth < PHASE_LANES - 1 && first + depth < lanes->count &&
               ends[depth] > mark->start + slack)
            depth++;
        if (first + depth == lanes->count)
            add_lane(sorter, MARK_PHASE, depth, *sorter->run->label ? "" : "phase");
        add_mark(&lanes->all[first + depth], mark);
        ends[depth] = mark->end;
    }
}

static size_t find_name(const uint32_t *names, size_t count, uint32_t name)
{
    size_t place = 0;

    while (place < count && names[place] != name)
        place++;
    return place;
}

/* Steps of a few names are counted apart; more names than that are the steps' own. */
static void add_steps(const struct sorter *sorter)
{
    const struct marks *marks = &sorter->run->marks;
    uint32_t names[STEP_LANES + 1];
    size_t count = 0, steps = 0;

    for (size_t i = 0; i < marks->count; i++) {
        steps += marks->all[i].kind == MARK_STEP;
        if (marks->all[i].kind == MARK_STEP && count <= STEP_LANES &&
            find_name(names, count, marks->all[i].name) == count)
            names[count++] = marks->all[i].name;
    }
    bool together = count > STEP_LANES || (count && count == steps);

    for (size_t kind = 0; kind < (together ? 1 : count); kind++) {
        struct lane *lane = NULL;
        size_t before = 0;

        for (const struct mark *mark = marks->all; mark != end_of(marks); mark++) {
            if (mark->kind != MARK_STEP || (!together && mark->name != names[kind]))
                continue;
            if (shows(sorter, mark, MARK_STEP)) {
                lane = lane ? lane : add_lane(sorter, MARK_STEP, 0, "steps");
                lane->before = before;
                add_mark(lane, mark);
            } else if (!lane) {
                before++;
            }
        }
    }
}

static int compare_pids(const void *left, const void *right)
{
    int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;

    return (a > b) - (a < b);
}

static size_t process_of(const struct sorter *sorter, const struct mark *mark)
{
    const int32_t *pid =
        bsearch(&mark->pid, sorter->pids, sorter->pid_count, sizeof *pid, compare_pids);

    return (size_t)(pid - sorter->pids);
}

/* Returns how many lanes the run's blocks would have, if no process shared one. */
static size_t find_processes(struct sorter *sorter)
{
    const struct marks *marks = &sorter->run->marks;
    size_t count = 0, needed = 0;

    sorter->pids = memory_new(marks->count, sizeof *sorter->pids);
    for (size_t i = 0; i < marks->count; i++)
        if (shows(sorter, &marks->all[i], MARK_BLOCK))
            sorter->pids[count++] = marks->all[i].pid;
    qsort(sorter->pids, count, sizeof *sorter->pids, compare_pids);
    for (size_t i = 0; i < count; i++)
        if (!i || sorter->pids[i] != sorter->pids[sorter->pid_count - 1])
            sorter->pids[sorter->pid_count++] = sorter->pids[i];
    sorter->depths = memory_new(sorter->pid_count, sizeof *sorter->depths);
    for (const struct mark *mark = marks->all; mark != end_of(marks); mark++) {
        if (!shows(sorter, mark, MARK_BLOCK))
            continue;
        unsigned *depths = &sorter->depths[process_of(sorter, mark)];

        if (mark->depth >= MOST_DEPTHS)
            sorter->lanes->deepest_shown = MOST_DEPTHS;
        for (; *depths <= mark->depth && *depths < MOST_DEPTHS; ++*depths)
            needed++;
    }
    return needed;
}

static unsigned deepest(const struct sorter *sorter, size_t first, size_t end)
{
    unsigned depths = 0;

    for (size_t i = first; i < end; i++)
        depths = sorter->depths[i] > depths ? sorter->depths[i] : depths;
    return depths;
}

static void add_process_lanes(const struct sorter *sorter, size_t first, size_t end, unsigned most)
{
    int32_t low = sorter->pids[first], high = sorter->pids[end - 1];
    char *label = low != high ? memory_format("pid %d–%d", low, high)
                  : low       ? memory_format("pid %d", low)
                              : memory_format("blocks");
    unsigned depths = deepest(sorter, first, end);

    if (depths > most)
        sorter->lanes->deepest_shown = depths = most;
    for (unsigned depth = 0; depth < depths; depth++)
        add_lane(sorter, MARK_BLOCK, depth, label)->processes = end - first;
    free(label);
}

/* Each `sharing` processes get a lane for each of at most `most` depths. */
static void add_blocks(const struct sorter *sorter, size_t sharing, unsigned most)
{
    const struct marks *marks = &sorter->run->marks;
    size_t *firsts = memory_new(sorter->pid_count, sizeof *firsts);

    for (size_t first = 0; first < sorter->pid_count; first += sharing) {
        firsts[first / sharing] = sorter->lanes->count;
        add_process_lanes(sorter, first,
                          first + sharing < sorter->pid_count ? first + sharing : sorter->pid_count,
                          most);
    }
    for (const struct mark *mark = marks->all; mark != end_of(marks); mark++)
        if (shows(sorter, mark, MARK_BLOCK) && mark->depth < most)
            add_mark(&sorter->lanes->all[firsts[process_of(sorter, mark) / sharing] + mark->depth],
                     mark);
    free(firsts);
}

static void share_blocks(const struct sorter *sorter, size_t room)
{
    unsigned depths = deepest(sorter, 0, sorter->pid_count);

    room = room ? room : 1;
    depths = depths < room ? depths : (unsigned)room;
    if (depths)
        add_blocks(sorter, (sorter->pid_count + room / depths - 1) / (room / depths), depths);
}

void lanes_arrange(struct lanes *lanes, const struct dataset *dataset, int64_t from, int64_t to,
                   struct lane_room room)
{
    struct sorter *sorters = memory_new(dataset->run_count, sizeof *sorters);
    size_t needed = 0;

    *lanes = (struct lanes){0};
    choose_tints(lanes, dataset);
    for (size_t i = 0; i < dataset->run_count; i++) {
        const struct overlay *run = &dataset->runs[i];

        sorters[i] = (struct sorter){.lanes = lanes,
                                     .run = run,
                                     .number = i,
                                     .from = from + run->shift,
                                     .to = to + run->shift};
        add_phases(&sorters[i]);
        add_steps(&sorters[i]);
        needed += find_processes(&sorters[i]);
    }
    lanes->first_block = lanes->count;
    for (struct sorter *sorter = sorters; sorter < sorters + dataset->run_count; sorter++) {
        if (needed <= room.thin)
            add_blocks(sorter, 1, MOST_DEPTHS);
        else
            share_blocks(sorter, room.wide / dataset->run_count);
        free(sorter->pids);
        free(sorter->depths);
    }
    free(sorters);
}

void lanes_free(struct lanes *lanes)
{
    for (size_t i = 0; i < lanes->count; i++) {
        free(lanes->all[i].marks);
        free(lanes->all[i].label);
    }
    for (size_t i = 0; i < lanes->run_count; i++)
        free(lanes->tints[i]);
    free(lanes->tints);
    free(lanes->all);
}

long *lane_columns(const struct lane *lane, int count)
{
    long *columns = memory_new((size_t)count, sizeof *columns);

    for (int x = 0; x < count; x++)
        columns[x] = NO_MARK;
    for (int narrow = 0; narrow < 2; narrow++) {
        for (size_t i = 0; i < lane->count; i++) {
            int x = (int)(lane_place(lane, lane->marks[i]->start, count) + 0.5);
            int end = (int)(lane_place(lane, lane->marks[i]->end, count) + 0.5);

            if (narrow && x == end)
                columns[x < count ? x : count - 1] = (long)i;
            for (; !narrow && x < end; x++)
                columns[x] = (long)i;
        }
    }
    return columns;
}
