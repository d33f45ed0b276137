/* Sorts the lines of one stream by their words, so that the numbers at each place can be followed.
 * A place is a number with all the words before it in its line. "step 7 loss=0.3" has two, and the
 * first is the parent of the second. */
#pragma once

#include "base/names.h"
#include "base/pattern.h"
#include "marks/trend.h"

/* A progress bar is one place, whatever it is drawn with. */
struct bar_style {
    const char *pattern; /* which captures its count */
    const char *figures; /* what follows that and is not the program's own, such as the rate */
    const char *outline; /* a short pattern for both */
};

constexpr int NO_PLACE = -1;

struct place {
    int parent;                    /* or NO_PLACE */
    char *words;                   /* since that, as in the first such line */
    bool spacing_varies;           /* in those */
    bool starts_blank, ends_blank; /* in any line */
    bool is_glued;                 /* to the number before, in any line */
    const struct bar_style *bar;   /* or NULL */
    struct trend trend;
    long results;    /* how many of the lines in which it changed also told a result */
    bool ends_line;  /* in all of them */
    bool is_percent; /* "%" follows it */
    uint32_t unit;   /* a hash of the unit that follows it */
    bool unit_varies;

    /* Of a bar. */
    long starts, completions;
    bool is_interrupted; /* it went on after another bar, or after it was wiped */
};

constexpr int BAR_STYLES = 4;

/* All zeros is empty. */
struct line_tree {
    struct place *places; /* a parent comes before its children */
    size_t count;
    struct names keys;
    struct pattern *bars[BAR_STYLES];
    int last_bar;  /* 1 more than the place that was drawn last, or 0 if that was wiped */
    int wiped_bar; /* the same for the bar that was wiped, until the next drawing */
};

void line_tree_add(struct line_tree *tree, struct text line, int64_t time);

/* Adds to a pattern what matches some words. */
void line_tree_quote(struct text words, char **pattern);

/* Returns a new pattern for a line up to a place's number, with that. `captures`, which may be
 * NULL, gives by place the names of groups. */
char *line_tree_pattern(const struct line_tree *tree, int place, char *const *captures);

void line_tree_free(struct line_tree *tree);
