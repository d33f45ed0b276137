/* Lines of input, each with its layout: what kind of line it is, and where its fields lie.
 *
 * Lines that differ only in their digits have the same layout, and a log has few of them. So a
 * reader's one parser, its `learn`, can be plain and thorough: it sees each shape of line once, and
 * the lines after it cost a look-up. In return, what `learn` finds must not depend on which digits
 * the line holds; checks that do are made where the layout is used. */
#pragma once

#include "base/input.h"
#include "base/shapes.h"

/* Fills in a zeroed layout. A reader that passes NULL for this gets zeroed layouts, and may fill
 * them in as it reads. */
typedef void layout_learner(void *reader, struct text line, void *layout);

constexpr int LAYOUTS_BATCH = 64;

struct layouts {
    struct input *input;
    struct shape_match *next, *end;
    layout_learner *learn;
    void *reader;
    struct shapes shapes;
    struct shape_match batch[LAYOUTS_BATCH + 1];
    void *learnt;
};

void layouts_open(struct layouts *layouts, struct input *input, size_t layout_size,
                  layout_learner *learn, void *reader);
void layouts_close(struct layouts *layouts);

/* Drops all layouts, when a new header gives old shapes a new meaning. Only `learn` may call it. */
void layouts_forget(struct layouts *layouts);

/* The slow path of layouts_next: gets the next batch of lines. False at the end. */
bool layouts_refill(struct layouts *layouts);

/* Takes the next line, which may end in blanks, and returns its layout; NULL at the end. */
static inline void *layouts_next(struct layouts *layouts, struct text *line)
{
    if (layouts->next == layouts->end && !layouts_refill(layouts))
        return NULL;
    const struct shape_match *match = layouts->next++;

    layouts->input->line++;
    *line = text_between(match[0].line, match[1].line - 1);
    return match->kept;
}
