/* Which columns and keys of series a user wants. Texts point into the command line. */
#pragma once

#include "series/reader.h"

constexpr int MOST_TERMS = 16;

/* "user_pct=usr_pct+nice_pct", or just "usr_pct". */
struct formula {
    struct text name;
    size_t term_count;
    struct text terms[MOST_TERMS];
    bool subtracted[MOST_TERMS];
};

/* "cpu=0,4-7" or "cpu!=all". */
struct key_filter {
    struct text key, values;
    bool negated;
    const char *fact; /* that has the values, and lets all match if it is not known; or NULL */
};

/* How a panel's values are to be drawn. All zeros leaves that to the data. */
struct value_axis {
    double low, high; /* in the unit of the columns */
    bool has_low, has_high, is_logarithmic, is_stacked;
};

/* One -y, with the options that follow it. */
struct choice {
    struct formula *formulas;
    size_t formula_count;
    struct key_filter *filters;
    size_t filter_count;
    const char *label;
    struct value_axis axis;
    bool adds_up_ranks; /* of each host */
    /* A choice that is made for the user is for some series only: those of a folder that have one
     * of these subjects, or with "" all that are not known. No formulas mean all columns. */
    const char *subjects;
};

/* All zeros selects everything. */
struct selection {
    struct choice common; /* what holds for all choices */
    struct choice *choices;
    size_t count;
    char **keys; /* the user's own key columns */
    size_t key_count;
};

/* Takes --columns, --key, and the options that may follow -y. A wrong value ends the program. */
void selection_of_options(struct selection *selection);

/* Adds a choice of a comma-separated list of columns and sums. False if the list is malformed. */
bool selection_add_choice(struct selection *selection, const char *list);

/* Adds a filter to the current choice. False if it is malformed. */
bool selection_add_filter(struct selection *selection, const char *filter);

/* Where the user has named no columns of a folder, these choose: the panels of some views, or what
 * sums it up. The series that are not known are chosen whole, if `with_unknown` and in the latter.
 */
void selection_add_views(struct selection *selection, unsigned views, bool with_unknown);
void selection_add_totals(struct selection *selection);

/* Whether the user has named a column by which a subject is known. */
bool selection_asks_for(const struct selection *selection, const char *subject);

/* The first column that the user has named; nothing if there is none. */
struct text selection_first_column(const struct selection *selection);

/* What the user has asked of a choice's axis, or else of all. */
struct value_axis choice_axis(const struct choice *choice, const struct selection *selection);

/* Whether a choice is for a series that has just been opened. */
bool choice_applies(const struct series_reader *reader, const struct choice *choice);

bool key_filter_passes(const struct key_filter *filter, struct text value);

/* Whether the current row passes all filters. One on a key that the series lacks is meant for
 * another file, and lets all pass. */
bool choice_passes(const struct series_reader *reader, const struct choice *choice);

void selection_free(struct selection *selection);
