/* What was tried in each of several runs: the pairs of its label, and whatever differs in its
 * command, its ranks or its threads. runlist(1) has the rules. */
#pragma once

#include "analysis/trials.h"

struct parameters {
    struct names names;

    struct facts *runs; /* the values of each */
    size_t run_count;
    bool ends_in_command; /* the last is all of that, as the runs are of several programs */
    bool lacks_commands;  /* so what differs is not known */
};

void parameters_find(struct parameters *parameters, const struct trials *trials);

/* NULL if that run has none. */
static inline const char *parameters_value(const struct parameters *parameters, size_t run,
                                           size_t number)
{
    return facts_text(&parameters->runs[run], parameters->names.texts[number].at);
}

/* A value as a number; NaN if it is NULL, or is not written as JSON would have a number. */
double parameters_number(const char *value);

/* Adds a value to a table as it was typed. */
void parameters_add_cell(struct table *table, const char *value);

/* Whether runs `a` and `b` have one value of it. */
bool parameters_agree(const struct parameters *parameters, size_t a, size_t b, size_t number);

void parameters_free(struct parameters *parameters);
