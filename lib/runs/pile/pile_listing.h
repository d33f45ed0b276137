/* What each file of a pile was taken for, and what became of it. That is kept among the facts. */
#pragma once

#include "runs/pile/pile.h"
#include "series/facts.h"
#include "series/table.h"

/* With `redact`, without the names of files and hosts. */
void pile_listing_keep(const struct pile *pile, struct facts *facts, bool redact);

/* Says on stderr what the readers have noted. */
void pile_listing_report_notes(const struct pile *pile);

/* Says on stderr which files do not count; or with `all`, what each file was taken for. */
void pile_listing_report(const struct facts *facts, bool all);

/* Fills an empty table with the columns file, kind, host, use and remark. `use` is "counted",
 * "apart" or "passed over". It has no rows unless the facts are of a pile. */
void pile_listing_tabulate(const struct facts *facts, struct table *table);

/* Whether all of a row's file counts, as it stands. */
bool pile_listing_counts(const struct table *table, size_t row);

/* Returns a row of that table in words, as a new string. */
char *pile_listing_words(const struct table *table, size_t row);

static inline bool facts_are_of_pile(const struct facts *facts)
{
    return facts_text(facts, "timing");
}
