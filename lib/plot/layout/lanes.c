#include "plot/layout/lanes.h"

#include <stdlib.h>

#include "base/memory.h"
#include "plot/layout/colours.h"

constexpr int PHASE_LANES = 3;
constexpr int STEP_LANES = 3;
constexpr int MOST_DEPTHS = 8;
constexpr int NO_TINT = 255;

/* One run, while its marks are sorted into lanes. */
struct lane_builder {
    struct lanes *lanes;
    const struct overlay *run;
    size_t number;
    int64_t from, to; /* in the times of its marks */
    int32_t *pids;    /* of its blocks, sorted and unique */
    size_t pid_count;
    unsigned *depths; /* how many lanes each of those needs */
};

/* Names get tints in order of first appearance, phases before blocks. So neighbours differ, and a
 * name's tint does not depend on the range that is drawn. */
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

static const struct mark *end_of_marks(const struct marks *marks)
{
    return marks->count ? marks->all + marks->count : marks->all;
}

static bool is_visible(const struct lane_builder *builder, const struct mark *mark,
                       enum mark_kind kind)
{
    return mark->kind == kind && mark->start <= builder->to &&
           (mark->end > builder->from || mark->start == builder->from);
}

static struct lane *add_lane(const struct lane_builder *builder, enum mark_kind kind,
                             unsigned depth, const char *what)
{
    struct lane *lane = APPEND(builder->lanes->all, builder->lanes->count);
    const char *run = builder->run->label;

    *lane = (struct lane){
        .kind = kind,
        .run = builder->number,
        .run_label = run,
        .source = &builder->run->marks,
        .tints = builder->lanes->tints[builder->number],
        .processes = 1,
        .label = memory_format("%.200s%s%.200s", run, *run && *what ? ": " : "", what),
        .has_label = !depth,
        .frame = {.from = builder->from, .to = builder->to},
    };
    return lane;
}

static void add_mark(struct lane *lane, const struct mark *mark)
{
    *APPEND(lane->marks, lane->count) = mark;
}

/* A phase that starts within another goes below it. Rounded times may overlap a little. */
static void add_phases(const struct lane_builder *builder)
{
    const struct marks *marks = &builder->run->marks;
    struct lanes *lanes = builder->lanes;
    size_t first = lanes->count;
    int64_t ends[PHASE_LANES] = {0}, slack = (builder->to - builder->from) / 2000;

    for (const struct mark *mark = marks->all; mark != end_of_marks(marks); mark++) {
        unsigned depth = 0;

        if (!is_visible(builder, mark, MARK_PHASE))
            continue;
        while (depth < PHASE_LANES - 1 && first + depth < lanes->count &&
               ends[depth] > mark->start + slack)
            depth++;
        if (first + depth == lanes->count)
            add_lane(builder, MARK_PHASE, depth, *builder->run->label ? "" : "phase");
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

/* Up to STEP_LANES step names get a lane each. If there are more, or no name repeats, the names
 * label single steps, and all share one lane. */
static void add_steps(const struct lane_builder *builder)
{
    const struct marks *marks = &builder->run->marks;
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
        size_t before = 0, done = 0;

        for (const struct mark *mark = marks->all; mark != end_of_marks(marks); mark++) {
            if (mark->kind != MARK_STEP || (!together && mark->name != names[kind]))
                continue;
            done += mark->calls;
            if (is_visible(builder, mark, MARK_STEP)) {
                lane = lane ? lane
                            : add_lane(builder, MARK_STEP, 0,
                                       together || count == 1 ? "steps" : marks_name(marks, mark));
                size_t count_so_far = lane->count;

                lane->before = before;
                *APPEND(lane->done, count_so_far) = done;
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

static size_t process_of(const struct lane_builder *builder, const struct mark *mark)
{
    const int32_t *pid =
        bsearch(&mark->pid, builder->pids, builder->pid_count, sizeof *pid, compare_pids);

    return (size_t)(pid - builder->pids);
}

/* Returns how many lanes the run's blocks would have, if no process shared one. */
static size_t find_processes(struct lane_builder *builder)
{
    const struct marks *marks = &builder->run->marks;
    size_t count = 0, needed = 0;

    builder->pids = memory_new(marks->count, sizeof *builder->pids);
    for (size_t i = 0; i < marks->count; i++)
        if (is_visible(builder, &marks->all[i], MARK_BLOCK))
            builder->pids[count++] = marks->all[i].pid;
    SORT(builder->pids, count, compare_pids);
    for (size_t i = 0; i < count; i++)
        if (!i || builder->pids[i] != builder->pids[builder->pid_count - 1])
            builder->pids[builder->pid_count++] = builder->pids[i];
    builder->depths = memory_new(builder->pid_count, sizeof *builder->depths);
    for (const struct mark *mark = marks->all; mark != end_of_marks(marks); mark++) {
        if (!is_visible(builder, mark, MARK_BLOCK))
            continue;
        unsigned *depths = &builder->depths[process_of(builder, mark)];

        if (mark->depth >= MOST_DEPTHS)
            builder->lanes->deepest_shown = MOST_DEPTHS;
        for (; *depths <= mark->depth && *depths < MOST_DEPTHS; ++*depths)
            needed++;
    }
    return needed;
}

static unsigned deepest(const struct lane_builder *builder, size_t first, size_t end)
{
    unsigned depths = 0;

    for (size_t i = first; i < end; i++)
        depths = builder->depths[i] > depths ? builder->depths[i] : depths;
    return depths;
}

static void add_process_lanes(const struct lane_builder *builder, size_t first, size_t end,
                              unsigned most)
{
    int32_t low = builder->pids[first], high = builder->pids[end - 1];
    AUTO_FREE char *label = low != high ? memory_format("pid %d–%d", low, high)
                            : low       ? memory_format("pid %d", low)
                                        : memory_format("blocks");
    unsigned depths = deepest(builder, first, end);

    if (depths > most)
        builder->lanes->deepest_shown = depths = most;
    for (unsigned depth = 0; depth < depths; depth++)
        add_lane(builder, MARK_BLOCK, depth, label)->processes = end - first;
}

/* Each group of `sharing` processes gets a lane for each depth, up to `most` depths. */
static void add_blocks(const struct lane_builder *builder, size_t sharing, unsigned most)
{
    const struct marks *marks = &builder->run->marks;
    AUTO_FREE size_t *firsts = memory_new(builder->pid_count, sizeof *firsts);

    for (size_t first = 0; first < builder->pid_count; first += sharing) {
        firsts[first / sharing] = builder->lanes->count;
        add_process_lanes(
            builder, first,
            first + sharing < builder->pid_count ? first + sharing : builder->pid_count, most);
    }
    for (const struct mark *mark = marks->all; mark != end_of_marks(marks); mark++)
        if (is_visible(builder, mark, MARK_BLOCK) && mark->depth < most)
            add_mark(
                &builder->lanes->all[firsts[process_of(builder, mark) / sharing] + mark->depth],
                mark);
}

static void share_blocks(const struct lane_builder *builder, size_t room)
{
    unsigned depths = deepest(builder, 0, builder->pid_count);

    room = room ? room : 1;
    depths = depths < room ? depths : (unsigned)room;
    if (depths)
        add_blocks(builder, (builder->pid_count + room / depths - 1) / (room / depths), depths);
}

void lanes_arrange(struct lanes *lanes, const struct dataset *dataset, int64_t from, int64_t to,
                   struct lane_room room)
{
    AUTO_FREE struct lane_builder *builders = memory_new(dataset->run_count, sizeof *builders);
    size_t needed = 0;

    *lanes = (struct lanes){0};
    choose_tints(lanes, dataset);
    for (size_t i = 0; i < dataset->run_count; i++) {
        const struct overlay *run = &dataset->runs[i];

        builders[i] = (struct lane_builder){.lanes = lanes,
                                            .run = run,
                                            .number = i,
                                            .from = from + run->shift,
                                            .to = to + run->shift};
        add_phases(&builders[i]);
        add_steps(&builders[i]);
        needed += find_processes(&builders[i]);
    }
    lanes->first_block = lanes->count;
    for (struct lane_builder *builder = builders; builder < builders + dataset->run_count;
         builder++) {
        if (needed <= room.thin)
            add_blocks(builder, 1, MOST_DEPTHS);
        else
            share_blocks(builder, room.wide / dataset->run_count);
        free(builder->pids);
        free(builder->depths);
    }
}

void lanes_free(struct lanes *lanes)
{
    for (size_t i = 0; i < lanes->count; i++) {
        free(lanes->all[i].marks);
        free(lanes->all[i].done);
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
