#include "plot/layout/captions.h"

#include <stdlib.h>

#include "base/memory.h"
#include "plot/layout/colours.h"
#include "plot/layout/spans.h"

enum { MOST_ENTRIES = 400 };

struct captioner {
    struct captions *captions;
    const struct lanes *lanes;
    const struct time_axis *axis;
    const struct lettering *lettering;
    struct names names; /* of phases and blocks, across runs */
    struct tally {
        size_t calls;
        int64_t first; /* in the axis' time */
        uint8_t tint;
        bool unnamed; /* some span is without it */
    } * tallies;
};

/* It stands in the middle of its span, or just before the end. */
static void add_caption(const struct captioner *captioner, size_t lane, double left, double right,
                        enum anchor anchor, const char *text)
{
    struct captions *captions = captioner->captions;
    double x =
        anchor == ANCHOR_END ? right - captioner->lettering->padding / 2.0 : (left + right) / 2;

    *APPEND(captions->all, captions->count) = (struct caption){
        lane, (int)lround(x), (int)(right - left), anchor, memory_format("%.400s", text)};
}

static bool fits(const struct lettering *lettering, const char *text, double room)
{
    return room > lettering->padding && lettering->measure(text) + lettering->padding <= room;
}

static void tally(struct captioner *captioner, const struct lane *lane, const struct mark *mark,
                  bool named)
{
    size_t known = captioner->names.count;
    size_t number = names_number(&captioner->names, lane->source->names.texts[mark->name]);

    if (number == known)
        *APPEND(captioner->tallies, known) =
            (struct tally){.first = mark->start - lane->frame.from + captioner->axis->from,
                           .tint = lane->tints[mark->name]};
    captioner->tallies[number].calls += mark->calls;
    captioner->tallies[number].unnamed |= !named;
}

/* Returns, as a new string, as many of a name's first words as fit, or NULL if none do. */
static char *abridge(const struct lettering *lettering, const char *name, double room)
{
    for (size_t length = strnlen(name, 200); room > 4 * lettering->padding && length-- > 1;) {
        char *start = name[length] == ' ' ? memory_format("%.*s…", (int)length, name) : NULL;

        if (start && fits(lettering, start, room))
            return start;
        free(start);
    }
    return NULL;
}

static void caption_spans(struct captioner *captioner, size_t number, bool has_room)
{
    const struct lane *lane = &captioner->lanes->all[number];
    int width = box_width(lane->frame.box);
    double free_from = 0;

    for (size_t i = 0; i < lane->count; i++) {
        const struct mark *mark = lane->marks[i];
        double left = fmax(lane_place(lane, mark->start, width), free_from);
        double right = lane_place(lane, mark->end, width);
        double room = has_room && lane->processes == 1 && mark->calls <= 1 ? right - left : 0;
        bool named = fits(captioner->lettering, lane_name(lane, i), room);
        char *start = named ? NULL : abridge(captioner->lettering, lane_name(lane, i), room);

        if (named || start) {
            add_caption(captioner, number, left, right, ANCHOR_MIDDLE,
                        named ? lane_name(lane, i) : start);
            free_from = right;
        }
        free(start);
        tally(captioner, lane, mark, named);
    }
}

static bool has_one_name(const struct lane *lane)
{
    for (size_t i = 1; i < lane->count; i++)
        if (lane->marks[i]->name != lane->marks[0]->name)
            return false;
    return true;
}

static void explain_steps(struct captioner *captioner, const struct lane *lane)
{
    char *label = NULL, *count = legend_count(lane->count), *group = legend_count(lane->group);
    size_t run_length = strlen(lane->label) - strlen("steps");

    memory_append(&label, "", "%.*s%.200s", (int)run_length, lane->label, lane_name(lane, 0));
    if (!has_one_name(lane))
        memory_append(&label, " … ", "%.200s", lane_name(lane, lane->count - 1));
    memory_append(&label, " ", "(%s step%s", count, lane->count == 1 ? "" : "s");
    if (lane->group > 1 && lane->group < lane->count)
        memory_append(&label, ", ", "%s to a box", group);
    memory_append(&label, "", ")");
    legend_add(&captioner->captions->legend, label, SWATCH_PATCH, STEP_DARK);
    free(count);
    free(group);
}

/* A box of one step has its own name or number in the middle. One of several ends in the count so
 * far, as on a ruler. */
static void caption_steps(struct captioner *captioner, size_t number)
{
    const struct lane *lane = &captioner->lanes->all[number];
    int width = box_width(lane->frame.box);
    bool own_names = lane->group == 1 && !has_one_name(lane);

    for (size_t first = 0, end; first < lane->count; first = end) {
        end = first + lane->group - (lane->before + first) % lane->group;
        end = end < lane->count ? end : lane->count;
        double left = lane_place(lane, lane->marks[first]->start, width);
        double right = lane_place(lane, lane->marks[end - 1]->end, width);
        char *count = legend_count(lane->before + end);
        const char *text =
            own_names && fits(captioner->lettering, lane_name(lane, first), right - left)
                ? lane_name(lane, first)
                : count;

        if (end < lane->count)
            right = fmin(right, lane_place(lane, lane->marks[end]->start, width));
        if (fits(captioner->lettering, text, right - left))
            add_caption(captioner, number, left, right,
                        lane->group > 1 ? ANCHOR_END : ANCHOR_MIDDLE, text);
        free(count);
    }
}

/* Tints repeat, and a span may be one column wide, so a name that comes once says when. */
static void list_name(struct captioner *captioner, size_t number)
{
    const struct tally *tally = &captioner->tallies[number];
    const struct time_axis *axis = captioner->axis;
    struct legend *legend = &captioner->captions->legend;
    bool once = tally->calls <= 1;

    if (legend->count >= MOST_ENTRIES) {
        legend->omitted++;
        return;
    }
    char *detail =
        once ? ticks_name_time(axis, tally->first, axis->clock) : legend_count(tally->calls);

    legend_add(legend,
               memory_format(captioner->lanes->run_count > 1 ? "%.200s"
                             : once                          ? "%.200s (at %s)"
                                                             : "%.200s (%s×)",
                             captioner->names.texts[number].at, detail),
               SWATCH_PATCH, colour_of_tint(tally->tint));
    free(detail);
}

void captions_find(struct captions *captions, const struct lanes *lanes, size_t first, size_t end,
                   const struct time_axis *axis, const struct lettering *lettering,
                   int least_height)
{
    struct captioner captioner = {captions, lanes, axis, lettering, {0}, NULL};

    for (size_t i = first; i < end; i++) {
        if (lanes->all[i].kind == MARK_STEP)
            caption_steps(&captioner, i);
        else
            caption_spans(&captioner, i, box_height(lanes->all[i].frame.box) >= least_height);
    }
    if (end > lanes->first_block && lanes->deepest_shown)
        legend_add(&captions->legend,
                   memory_format("only the outer %u levels", lanes->deepest_shown), SWATCH_NONE, 0);
    for (size_t i = 0; captioner.tallies && i < captioner.names.count; i++)
        if (captioner.tallies[i].unnamed)
            list_name(&captioner, i);
    for (size_t i = first; i < end; i++)
        if (lanes->all[i].kind == MARK_STEP)
            explain_steps(&captioner, &lanes->all[i]);
    names_free(&captioner.names);
    free(captioner.tallies);
}

void captions_free(struct captions *captions)
{
    for (size_t i = 0; i < captions->count; i++)
        free(captions->all[i].text);
    free(captions->all);
    legend_free(&captions->legend);
}
