/* A user's PCRE2 pattern. It is UTF-8, and passes over bytes of a text that are not. */
#pragma once

#include "base/text.h"

struct pattern;

/* Compiles the argument of an option. A wrong one is misuse, and ends the program. */
struct pattern *pattern_compile(const char *option, const char *source);
void pattern_free(struct pattern *pattern);

/* Whether the pattern matches somewhere in the text. */
bool pattern_match(struct pattern *pattern, struct text text);

/* How many groups of the pattern capture. */
unsigned pattern_captures(const struct pattern *pattern);

/* What a group, counted from 1, took in the last match, or with 0 all of that match. */
struct text pattern_capture(const struct pattern *pattern, unsigned group);

/* The name of a group, as in (?<name>...), or NULL. */
const char *pattern_group_name(const struct pattern *pattern, unsigned group);
