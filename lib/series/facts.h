/* What is known of a run as a whole: a table of `field` and `value`, as runinfo(1) writes it. */
#pragma once

#include "base/input.h"
#include "base/names.h"

/* All zeros is an empty table. */
struct facts {
    struct names fields;
    char **values;
};

/* Whether an input, which is left unread, is such a table. */
bool facts_recognise(struct input *input);

/* Reads such a table, or any lines of a word and its value. A later value of a field replaces the
 * earlier. */
void facts_read(struct facts *facts, struct input *input);

/* Sets a field to a copy of a value, or with NULL forgets it. */
void facts_set(struct facts *facts, const char *field, const char *value);

/* Sets a field to a number, or with NaN forgets it. */
void facts_set_number(struct facts *facts, const char *field, double number, int decimals);

void facts_write(const struct facts *facts, struct output *output);

/* A field's value, or NULL if it is not known. */
const char *facts_text(const struct facts *facts, const char *field);

/* A field's value as a number, or NaN if it is not known. */
double facts_number(const struct facts *facts, const char *field);

/* The Unix time at which a run ended or was last seen running, whichever is later; or NaN. */
double facts_latest(const struct facts *facts);

bool facts_is(const struct facts *facts, const char *field, const char *value);

/* The command of a run, or NULL. A run of 2020 has only its arguments. */
static inline const char *facts_command(const struct facts *facts)
{
    return facts_text(facts, facts_text(facts, "command") ? "command" : "arguments");
}

/* Whether a run ended badly, or its recorder did. */
static inline bool facts_tell_of_failure(const struct facts *facts)
{
    return facts_number(facts, "status") > 0 || facts_is(facts, "state", "killed");
}

void facts_free(struct facts *facts);
