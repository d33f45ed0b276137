/* What the user wants drawn. Texts point into the command line. */
#pragma once

#include "base/text.h"

enum { MOST_TERMS = 16 };

/* "user_pct=usr_pct+nice_pct", or just "usr_pct". */
struct line_request {
    struct text name;
    size_t term_count;
    struct text terms[MOST_TERMS];
    bool subtracted[MOST_TERMS];
};

/* "cpu=0,4-7" or "cpu!=all". */
struct key_filter {
    struct text key, values;
    bool negated;
};

struct panel_request {
    struct line_request *lines;
    size_t line_count;
    struct key_filter *filters;
    size_t filter_count;
    const char *label;
};

struct instant {
    enum { INSTANT_NONE, INSTANT_ABSOLUTE, INSTANT_ELAPSED, INSTANT_TIME_OF_DAY } kind;
    int64_t micros;
};

/* All zeros asks for everything. */
struct request {
    struct panel_request common; /* what holds for all panels */
    struct panel_request *panels;
    size_t panel_count;
    char **keys; /* the user's own key columns */
    size_t key_count;
    struct instant start, end; /* the markers */
    struct instant from, to;
    const char *title;
    int width, height; /* 0 for the default */
    bool clock;
};

/* Adds a panel for a comma-separated list of columns and sums. False if the list is malformed. */
bool request_add_panel(struct request *request, const char *list);

/* The last panel; before there is one, what is common to all. */
struct panel_request *request_current_panel(struct request *request);

/* Adds a filter to the current panel. False if it is malformed. */
bool request_add_filter(struct request *request, const char *filter);

bool key_filter_passes(const struct key_filter *filter, struct text value);

/* Reads a duration such as 90, 5min or -2s, a time of day, a stamp, or @SECONDS. */
bool instant_parse(const char *text, struct instant *instant);

/* The instant's Unix time in microseconds, in a run that starts at `origin`. */
int64_t instant_resolve(struct instant instant, int64_t origin);
