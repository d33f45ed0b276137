/* The names of the processes in a log. What depends on a name alone is worked out once. */
#pragma once

#include "base/names.h"
#include "formats/filter.h"

struct process_name {
    struct text logged;  /* as it stands in the log */
    struct text plain;   /* without CSV's doubled quotes; "nan" if there is none */
    struct text escaped; /* for a series */
    bool selected, digitless;
    unsigned *instances; /* the numbers of the first, second, ... process of this name */
    size_t instance_count;
};

/* All zeros is empty. */
struct process_names {
    struct names numbers;
    struct process_name **by_number;
};

/* Returns the entry of a padded name, which lasts until process_names_free. */
struct process_name *process_names_find(struct process_names *names, struct filter *filter,
                                        struct text logged, bool quoted);

/* Reports that no name was selected, and lists those that the log has. */
void process_names_report_no_match(const struct process_names *names);

void process_names_free(struct process_names *names);
