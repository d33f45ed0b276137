#include "plot/layout/captions.h"

#include "base/memory.h"
#include "plot/layout/colours.h"
#include "plot/layout/spans.h"

constexpr int MOST_ENTRIES = 400;

struct caption_builder {
    struct captions *captions;
    const struct lanes *lanes;
    const struct time_axis *axis;
    const struct text_sizes *sizes;
    struct names names; /* of phases and blocks, across runs */
    struct tally {
        size_t calls;
        int64_t first; /* in the axis' time */
        uint8_t tint;
        bool unnamed; /* a span of this name has no full caption */
    } *tallies;
};

/* A caption stands in the middle of its span, or for ANCHOR_END just before the end. */
static void add_caption(const struct caption_builder *builder, size_t lane, double left,
                        double right, enum anchor anchor, const char *text)
{
    struct captions *captions = builder->captions;
    double x = anchor == ANCHOR_END ? right - builder->sizes->padding / 2.0 : (left + right) / 2;

    *APPEND(captions->all, captions->count) = (struct caption){
        lane, (int)lround(x), (int)(right - left), anchor, memory_format("%.400s", text)};
}

static bool fits(const struct text_sizes *sizes, const char *text, double room)
{
    return room > sizes->padding && sizes->measure(text) + sizes->padding <= room;
}

static void tally(struct caption_builder *builder, const struct lane *lane, const struct mark *mark,
                  bool named)
{
    size_t known = builder->names.count;
    size_t number = names_number(&builder->names, lane->source->names.texts[mark->name]);

    if (number == known)
        *APPEND(builder->tallies, known) =
            (struct tally){.first = mark->start - lane->frame.from + builder->axis->from,
                           .tint = lane->tints[mark->name]};
    builder->tallies[number].calls += mark->calls;
    builder->tallies[number].unnamed |= !named;
}

/* Returns, as a new string, as many of a name's first words as fit, or NULL if none do. */
static char *first_words(const struct text_sizes *sizes, const char *name, double room)
{
    for (size_t length = strnlen(name, 200); room > 4 * sizes->padding && length-- > 1;) {
        char *start = name[length] == ' ' ? memory_format("%.*s…", (int)length, name) : NULL;

        if (start && fits(sizes, start, room))
            return start;
        free(start);
    }
    return NULL;
}

static void caption_spans(struct caption_builder *builder, size_t number, bool has_room)
{
    const struct lane *lane = &builder->lanes->all[number];
    int width = box_width(lane->frame.box);
    double free_from = 0;

    for (size_t i = 0; i < lane->count; i++) {
        const struct mark *mark = lane->marks[i];
        double left = fmax(lane_place(lane, mark->start, width), free_from);
        double right = lane_place(lane, mark->end, width);
        double room = has_room && lane->processes == 1 && mark->calls <= 1 ? right - left : 0;
        bool named = fits(builder->sizes, lane_name(lane, i), room);
        AUTO_FREE char *start =
            named ? NULL : first_words(builder->sizes, lane_name(lane, i), room);

        if (named || start) {
            add_caption(builder, number, left, right, ANCHOR_MIDDLE,
                        named ? lane_name(lane, i) : start);
            free_from = right;
        }
        tally(builder, lane, mark, named);
    }
}

static bool has_one_name(const struct lane *lane)
{
    for (size_t i = 1; i < lane->count; i++)
        if (lane->marks[i]->name != lane->marks[0]->name)
            return false;
    return true;
}

static void list_steps(struct caption_builder *builder, const struct lane *lane)
{
    size_t steps = lane->done[lane->count - 1] - *lane->done + lane->marks[0]->calls;
    AUTO_FREE char *count = legend_count(steps), *group = legend_count(lane->group);
    char *label = memory_format("%.200s%s%.200s", lane->run_label, *lane->run_label ? ": " : "",
                                lane_name(lane, 0));

    if (!has_one_name(lane))
        memory_append(&label, " … ", "%.200s", lane_name(lane, lane->count - 1));
    memory_append(&label, " ", "(%s step%s", count, steps == 1 ? "" : "s");
    if (lane->group > 1 && lane->group < lane->count && steps == lane->count)
        memory_append(&label, ", ", "%s to a box", group);
    memory_append(&label, "", ")");
    legend_add(&builder->captions->legend, label, SWATCH_PATCH, STEP_DARK);
}

/* A box of one step shows the step's name or number in its middle. A box of several shows the count
 * so far at its end, as on a ruler. */
static void caption_steps(struct caption_builder *builder, size_t number)
{
    const struct lane *lane = &builder->lanes->all[number];
    int width = box_width(lane->frame.box);
    bool own_names = lane->group == 1 && !has_one_name(lane);

    for (size_t first = 0, end; first < lane->count; first = end) {
        end = first + lane->group - (lane->before + first) % lane->group;
        end = end < lane->count ? end : lane->count;
        double left = lane_place(lane, lane->marks[first]->start, width);
        double right = lane_place(lane, lane->marks[end - 1]->end, width);
        AUTO_FREE char *count = legend_count(lane->done[end - 1]);
        const char *text = own_names && fits(builder->sizes, lane_name(lane, first), right - left)
                               ? lane_name(lane, first)
                               : count;

        if (end < lane->count)
            right = fmin(right, lane_place(lane, lane->marks[end]->start, width));
        if (fits(builder->sizes, text, right - left))
            add_caption(builder, number, left, right,
                        lane->group > 1 || lane->marks[first]->calls > 1 ? ANCHOR_END
                                                                         : ANCHOR_MIDDLE,
                        text);
    }
}

/* Adds a name to the legend. Tints repeat, and a span may be one column wide, so a name that occurs
 * once is listed with its time. */
static void list_name(struct caption_builder *builder, size_t number)
{
    const struct tally *tally = &builder->tallies[number];
    const struct time_axis *axis = builder->axis;
    struct legend *legend = &builder->captions->legend;
    bool once = tally->calls <= 1;

    if (legend->count >= MOST_ENTRIES) {
        legend->omitted++;
        return;
    }
    AUTO_FREE char *detail =
        once ? ticks_name_time(axis, tally->first, axis->clock) : legend_count(tally->calls);

    legend_add(legend,
               memory_format(builder->lanes->run_count > 1 ? "%.200s"
                             : once                        ? "%.200s (at %s)"
                                                           : "%.200s (%s×)",
                             builder->names.texts[number].at, detail),
               SWATCH_PATCH, colour_of_tint(tally->tint));
}

void captions_find(struct captions *captions, const struct lanes *lanes, size_t first, size_t end,
                   const struct time_axis *axis, const struct text_sizes *sizes, int least_height)
{
    struct caption_builder builder = {captions, lanes, axis, sizes, {0}, NULL};

    for (size_t i = first; i < end; i++) {
        if (lanes->all[i].kind == MARK_STEP)
            caption_steps(&builder, i);
        else
            caption_spans(&builder, i, box_height(lanes->all[i].frame.box) >= least_height);
    }
    if (end > lanes->first_block && lanes->deepest_shown)
        legend_add(&captions->legend,
                   memory_format("only the outer %u levels", lanes->deepest_shown), SWATCH_NONE, 0);
    for (size_t i = 0; builder.tallies && i < builder.names.count; i++)
        if (builder.tallies[i].unnamed)
            list_name(&builder, i);
    for (size_t i = first; i < end; i++)
        if (lanes->all[i].kind == MARK_STEP)
            list_steps(&builder, &lanes->all[i]);
    names_free(&builder.names);
    free(builder.tallies);
}

void captions_free(struct captions *captions)
{
    for (size_t i = 0; i < captions->count; i++)
        free(captions->all[i].text);
    free(captions->all);
    legend_free(&captions->legend);
}
