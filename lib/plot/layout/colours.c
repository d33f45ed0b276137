#include "plot/layout/colours.h"

#include "base/memory.h"
#include "plot/scene/scene.h"

constexpr int CAPACITY_GREY = 0x808080;
constexpr int UNSET = MOST_CURVES;

/* For colour-blind readers: six of Okabe and Ito's colours, then Paul Tol's. */
static const uint32_t palette[MOST_CURVES] = {
    0x0072b2, 0xd55e00, 0x009e73, 0xe69f00, 0xcc79a7, 0x56b4e9, 0x332288, 0x882255,
    0x999933, 0x225555, 0xaa4499, 0xddcc77, 0x117733, 0xee8866, 0x44bb99, 0x663333,
};

/* The places in the palette that entities had in earlier panels, by their labels. */
struct colour_history {
    struct assignment {
        const char *label;
        size_t place;
    } *all;
    size_t count;
    size_t uses[MOST_CURVES];
};

uint32_t colour_of_place(size_t place)
{
    return palette[place % MOST_CURVES];
}

uint32_t colour_of_run(size_t run)
{
    /* Hues that stay apart when made lighter and darker come first. */
    static const size_t order[MOST_CURVES] = {0, 1, 2, 10, 8, 6, 3, 7, 5, 9, 4, 11, 12, 13, 14, 15};

    return palette[order[run % MOST_CURVES]];
}

uint32_t colour_of_tint(size_t tint)
{
    static const uint32_t tints[TINTS] = {0xa9cbee, 0xfbcf9a, 0xb2dfa8, 0xf4b0bd,
                                          0xcdbbea, 0xf5ec94, 0x97dcd8, 0xdabf9a,
                                          0xf0bfe8, 0xcfd98c, 0xb7c3cf, 0xf7a98c};

    return tints[tint % TINTS];
}

/* The lines of a run get shades of its hue, from dark to light. */
static void colour_by_run(struct panel *panel, size_t measured)
{
    for (size_t i = 0; i < measured; i++) {
        size_t run = panel->lines[i]->run, before = 0, count = 0;

        for (size_t other = 0; other < measured; other++) {
            count += panel->lines[other]->run == run;
            before += panel->lines[other]->run == run && other < i;
        }
        float shade = count == 1   ? 0
                      : count == 2 ? 0.5F * (float)before
                                   : 0.9F * (float)before / (float)(count - 1) - 0.35F;

        panel->colours[i] = colour_mix(shade < 0 ? 0 : PAPER, colour_of_run(run), fabsf(shade));
    }
}

static size_t earlier_place(const struct colour_history *history, const char *label)
{
    for (size_t i = 0; i < history->count; i++)
        if (strcmp(history->all[i].label, label) == 0)
            return history->all[i].place;
    return UNSET;
}

static size_t least_used(const struct colour_history *history, const bool *taken)
{
    size_t best = UNSET;

    for (size_t place = 0; place < MOST_CURVES; place++)
        if (!taken[place] && (best == UNSET || history->uses[place] < history->uses[best]))
            best = place;
    return best;
}

static void colour_by_entity(struct panel *panel, size_t measured, struct colour_history *history)
{
    bool taken[MOST_CURVES + 1] = {[UNSET] = true};
    size_t places[MOST_CURVES];

    for (size_t i = 0; i < measured; i++) {
        places[i] = earlier_place(history, panel->lines[i]->entity->label);
        places[i] = taken[places[i]] ? UNSET : places[i];
        taken[places[i]] = true;
    }
    for (size_t i = 0; i < measured; i++) {
        if (places[i] == UNSET) {
            taken[places[i] = least_used(history, taken)] = true;
            history->uses[places[i]]++;
            *APPEND(history->all, history->count) =
                (struct assignment){panel->lines[i]->entity->label, places[i]};
        }
        panel->colours[i] = colour_of_place(places[i]);
    }
}

void colours_assign(struct panel *panels, size_t count)
{
    struct colour_history history = {0};

    for (size_t number = 0; number < count; number++) {
        struct panel *panel = &panels[number];
        size_t measured = panel_measured(panel);

        panel->colours = memory_new(panel->count, sizeof *panel->colours);
        for (size_t i = 0; i < panel->count; i++)
            panel->colours[i] = i < measured ? colour_of_place(i) : CAPACITY_GREY;
        for (size_t i = 0; i < panel->count && panel->of_states; i++)
            panel->colours[i] = state_kinds[panel->lines[i]->quantity->order].colour;
        if (panel->heat_map || panel->of_states)
            continue;
        if (*panel->runs[panel->lines[0]->run].label)
            colour_by_run(panel, measured);
        else if (panel->left_out && !panel->several_quantities)
            colour_by_entity(panel, measured, &history);
    }
    free(history.all);
}
