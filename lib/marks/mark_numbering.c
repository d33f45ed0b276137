#include "marks/mark_numbering.h"

#include <unistd.h>

#include "base/atomic_write.h"
#include "base/input.h"

static const char *const sources[] = {"phase\t", "step\t"};

void numbering_open(struct numbering *numbering, const char *path)
{
    struct input input;

    *numbering = (struct numbering){.path = path};
    if (!path || access(path, F_OK) != 0 || !input_open(&input, path))
        return;
    for (struct text line; input_line(&input, &line);) {
        bool of_step = text_skip(&line, sources[true]);

        if (of_step || text_skip(&line, sources[false]))
            numbering_of(numbering, of_step, line);
        else
            input_fail(&input, "is no list of names, and is left as it is");
    }
    numbering->is_foreign = !input_close(&input);
}

size_t numbering_of(struct numbering *numbering, bool of_step, struct text name)
{
    return names_number(&numbering->names[of_step], name) + 1;
}

static void write_list(struct output *output, const void *subject)
{
    const struct names *names = subject;

    for (int of_step = false; of_step <= true; of_step++)
        for (size_t i = 0; i < names[of_step].count; i++)
            output_format(output, "%s%s\n", sources[of_step], names[of_step].texts[i].at);
}

bool numbering_close(struct numbering *numbering)
{
    bool ok = !numbering->path || (!numbering->is_foreign &&
                                   atomic_write(numbering->path, write_list, numbering->names));

    names_free(&numbering->names[false]);
    names_free(&numbering->names[true]);
    return ok;
}
