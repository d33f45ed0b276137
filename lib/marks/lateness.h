/* Tells whether lines were held in a program's buffer, so that the time of their arrival is not
 * that of their printing. All that the recorder has read at once has one stamp, and is a burst
 * here. log2marks(1) has the signs. */
#pragma once

#include "marks/mark_rules.h"
#include "marks/match.h"

struct burst {
    int64_t time;
    size_t size;
    long first_line, last_line;
    bool is_delayed; /* the recorder says so */
};

struct rule_history {
    int64_t last;     /* when it last matched */
    bool is_prompt;   /* one of its lines is known to have been written at once */
    bool is_buffered; /* one is known to have been held */
    int64_t last_own; /* the time of its last own stamp */
    size_t lines;     /* in the burst that is being judged */
    uint32_t checksum;
};

struct lateness {
    const struct mark_settings *settings;
    bool flushed;
    struct rule_history *rules;
    int64_t last_burst, last_block;  /* their times */
    int64_t block_start, block_wait; /* when the last block began to come, and after how long */
};

void lateness_open(struct lateness *lateness, const struct mark_settings *settings, bool flushed);

/* To be called for each burst, with its matches. Those get the time of their own stamp, or are
 * marked as late, where that of the burst is not theirs; or as suspect, where later ones must tell.
 */
void lateness_judge(struct lateness *lateness, struct burst burst, struct match *matches,
                    size_t count);

/* Decides on a suspect match, if enough is known of its rule by now, or if it `must`. Returns
 * whether the match is decided. */
bool lateness_decide(const struct lateness *lateness, struct match *match, bool must);

void lateness_close(struct lateness *lateness);
