#include "plot/data/lines.h"

bool line_is_capacity(const struct line *line)
{
    return line->quantity->unit &&
           (strstr(line->quantity->name, "total_") || strstr(line->quantity->name, "limit_"));
}

bool line_is_of_unknown_log(const struct line *line)
{
    return line->quantity->asked->subjects && !*line->quantity->asked->subjects;
}

static int compare_sizes(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

int lines_compare_entities(const struct line *a, const struct line *b)
{
    if (a->entity->is_all != b->entity->is_all)
        return b->entity->is_all - a->entity->is_all;
    return strverscmp(a->entity->label, b->entity->label);
}

int lines_compare_quantities(const struct line *a, const struct line *b)
{
    return compare_sizes(a->quantity->order, b->quantity->order);
}

static int compare_files(const struct line *a, const struct line *b)
{
    return strverscmp(a->quantity->file, b->quantity->file);
}

int lines_compare_runs(const struct line *a, const struct line *b)
{
    return compare_sizes(a->run, b->run);
}

bool lines_are_twins(const struct line *a, const struct line *b)
{
    return !lines_compare_quantities(a, b) && !lines_compare_runs(a, b) &&
           !lines_compare_entities(a, b) && compare_files(a, b);
}

int lines_compare_in_panel(const void *left, const void *right)
{
    const struct line *a = *(struct line *const *)left, *b = *(struct line *const *)right;
    int order = line_is_capacity(a) - line_is_capacity(b);

    order = order ? order : lines_compare_quantities(a, b);
    order = order ? order : lines_compare_runs(a, b);
    order = order ? order : lines_compare_entities(a, b);
    return order ? order : compare_files(a, b);
}

int lines_compare_requests(const void *left, const void *right)
{
    const struct line *a = *(struct line *const *)left, *b = *(struct line *const *)right;

    if (a->quantity->asked != b->quantity->asked)
        return a->quantity->asked < b->quantity->asked ? -1 : 1;
    return line_is_of_unknown_log(a) && compare_files(a, b) ? compare_files(a, b)
                                                            : lines_compare_quantities(a, b);
}

/* Columns with no unit have nothing in common, unless the user has put them together. */
int lines_compare_units(const struct line *a, const struct line *b)
{
    if (line_is_of_unknown_log(a) && compare_files(a, b))
        return 1;
    return a->quantity->asked != b->quantity->asked || a->quantity->unit != b->quantity->unit ||
           (!a->quantity->unit && !a->quantity->asked->formula_count &&
            lines_compare_quantities(a, b));
}

int lines_compare_totals(const struct line *a, const struct line *b)
{
    return a->entity->is_all != b->entity->is_all;
}
