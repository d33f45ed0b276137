/* Any files and folders of logs, from any tools and hosts. The parts of this folder find the files,
 * put them on one time axis, tell their hosts, and choose among tables that measure the same. */
#pragma once

#include "runs/pile/pile_file.h"

/* What the user knows of a log: "--date gpu.csv=2027-01-02". */
struct pile_option {
    const char *name;  /* "--date" */
    struct text files; /* the name of a file or a folder; nothing for all */
    const char *value;
};

struct pile_settings {
    struct pile_option *options;
    size_t option_count;
    struct filter_settings filter; /* what holds for all logs */
    const struct mark_rule *rules;
    size_t rule_count;
};

struct pile {
    struct pile_settings settings;
    char *zone; /* in which its times are shown */
    struct pile_file *files;
    size_t count;
    struct period period; /* of the logs that count */
    enum timing timing;   /* the best of theirs */
    struct names hosts;
    int *copies; /* descriptors of what can be read only once */
    size_t copy_count;
};

/* Takes --date, --interval, --tz and --unit. A wrong value ends the program. */
struct pile_settings pile_settings_of_options(void);

/* Finds and reads the files of a list that ends in NULL. False, and reported, if one is not there.
 */
bool pile_gather(struct pile *pile, char *const *paths, const struct pile_settings *settings);

/* Reads a file again, after its settings or its zone have changed. */
void pile_reread(const struct pile *pile, struct pile_file *file);

void pile_free(struct pile *pile);
