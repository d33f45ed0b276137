#include "base/layouts.h"

#include "base/memory.h"

void layouts_open(struct layouts *layouts, struct input *input, size_t layout_size,
                  layout_learner *learn, void *reader)
{
    *layouts = (struct layouts){
        .input = input,
        .learn = learn,
        .reader = reader,
        .learnt = memory_new(1, layout_size),
    };
    shapes_open(&layouts->shapes, layout_size);
}

void layouts_close(struct layouts *layouts)
{
    shapes_close(&layouts->shapes);
    free(layouts->learnt);
}

void layouts_forget(struct layouts *layouts)
{
    shapes_clear(&layouts->shapes);
}

/* Makes a batch of one line, whose shape is new or which had to be sifted first. */
static bool learn_line(struct layouts *layouts)
{
    struct input *input = layouts->input;
    struct text line;

    if (!input_line(input, &line))
        return false;
    bool has_shape = !input->cleaned && input->next <= input->whole;
    struct text whole = text_between(line.at, has_shape ? input->next : line.at);

    if (!input->sift || !has_shape || !shapes_match(&layouts->shapes, whole, layouts->batch, 1)) {
        memset(layouts->learnt, 0, layouts->shapes.kept_size);
        if (layouts->learn)
            layouts->learn(layouts->reader, line, layouts->learnt);
        if (has_shape)
            shapes_add(&layouts->shapes, whole, layouts->learnt);
        layouts->batch[0] = (struct shape_match){line.at, layouts->learnt};
    }
    input->line--;
    layouts->batch[1].line = text_end(line) + 1;
    layouts->end = layouts->batch + 1;
    return !input->failed;
}

bool layouts_refill(struct layouts *layouts)
{
    struct input *input = layouts->input;

    layouts->next = layouts->end = layouts->batch;
    if (!input->sift && input_fill(input)) {
        layouts->end += shapes_match(&layouts->shapes, text_between(input->next, input->whole),
                                     layouts->batch, LAYOUTS_BATCH);
        input->next = layouts->end->line;
        input->cut = false;
    }
    return layouts->end > layouts->next || learn_line(layouts);
}
