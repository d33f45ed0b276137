/* Collapsed stacks, as py-spy, async-profiler and FlameGraph's scripts write them. A line has the
 * routines of a stack from the outermost on, and how many samples found it:
 *
 *     main;solve;dot 332
 */

#include <math.h>

#include "base/memory.h"
#include "profiles/profile.h"

/* Takes the count off a line, or returns NaN. */
static double take_count(struct text *line)
{
    struct text count = text_last_word(line);

    return line->length && text_is_digits(count) && count.length < 19 ? strtod(count.at, NULL)
                                                                      : NAN;
}

bool profile_stacks_recognise(struct text line)
{
    return !text_starts(line, "#") && take_count(&line) >= 0 && text_find(line, ";");
}

/* py-spy starts a stack with process 12:"COMMAND", and a command may hold anything, also newlines.
 * Returns what a line has after the last of those. */
static struct text skip_processes(struct text line, bool *in_command)
{
    struct text rest = line;

    if (!*in_command && !(text_starts(line, "process ") && text_find(line, ":\"")))
        return line;
    for (const char *end; (end = text_find(rest, "\";"));)
        rest = text_between(end + 2, text_end(rest));
    *in_command = rest.at == line.at || text_find(rest, "\"") ||
                  isnan(take_count(&(struct text){rest.at, rest.length}));
    return *in_command ? text_of("") : rest;
}

/* `callers` has, for each routine, the last line that counted toward its total: a recursion is on
 * the stack several times. */
static void add_stack(struct profile *profile, struct text stack, double count, long line,
                      long **callers)
{
    for (struct text frame; text_split(&stack, ';', &frame);) {
        size_t known = profile->names.count;
        size_t number = profile_add(profile, frame, (struct routine){NAN, stack.at ? 0 : count, 0});

        if (number == known || !*callers)
            (void)APPEND(*callers, known);
        profile->routines[number].total += (*callers)[number] == line ? 0 : count;
        (*callers)[number] = line;
    }
    profile->whole += count;
}

void profile_stacks_read(struct profiles *profiles, struct input *input)
{
    struct profile profile = {.event = text_copy(text_of("stacks"))};
    AUTO_FREE long *callers = NULL;

    bool in_command = false;

    for (struct text line; input_line(input, &line);) {
        struct text stack = line = skip_processes(text_trim(line), &in_command);
        double count = take_count(&stack);

        if (!line.length || text_starts(line, "#"))
            continue;
        if (isnan(count) || input->cut)
            input_skip(input, "not a stack and its count", line);
        else
            add_stack(&profile, stack, count, input->line, &callers);
    }
    profiles_take(profiles, &profile);
}
