/* The names of marks, from what a pattern has matched. */
#pragma once

#include "base/pattern.h"

constexpr int MARK_LONGEST_NAME = 200;

/* Words with one blank between them. A name that would be longer is cut. */
struct mark_name {
    size_t length;
    char text[MARK_LONGEST_NAME + TEXT_PADDING];
};

static inline struct text mark_name_text(const struct mark_name *name)
{
    return (struct text){name->text, name->length};
}

/* The captures of the last match; if they are empty, all of it; failing that, "phase" or "step". A
 * step's name loses its numbers, so that its repeats share one. Where a group counts steps, that
 * names them. */
void mark_name_set(struct mark_name *name, const struct pattern *pattern, bool of_step);

void mark_name_set_text(struct mark_name *name, struct text text);

/* The group of a pattern that is called NAME_count, as it captures a count of steps; or 0. */
unsigned mark_counting_group(const struct pattern *pattern);
