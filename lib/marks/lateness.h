/* Tells whether lines were held in a program's buffer, so that they arrived later than they were
 * printed. A burst is what the recorder read at once, which has one stamp. log2marks(1) lists the
 * signs of buffering. */
#pragma once

#include "marks/mark_rules.h"
#include "marks/match.h"

struct burst {
    int64_t time;
    size_t size;
    long first_line, last_line;
    bool is_delayed; /* the log has an OUTPUT_DELAY line for it */
    bool opens_bar;  /* in its last line */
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
    bool flushed, has_prompt_phase;
    bool has_prompt_bar; /* one has arrived before its first step ended, so nothing holds bars */
    struct rule_history *rules;
    int64_t last_burst, last_block;  /* times of the last burst, and of the last full block */
    int64_t block_start, block_wait; /* when the last block began to come, and after how long */
};

void lateness_open(struct lateness *lateness, const struct mark_settings *settings, bool flushed);

/* Call for each burst, with its matches. One that arrived late gets the time of its own stamp, or
 * else is marked late. One that only later bursts can decide is marked suspect. */
void lateness_judge(struct lateness *lateness, struct burst burst, struct match *matches,
                    size_t count);

/* Decides on a suspect match, if enough is known of its rule by now, or if it `must`. Returns
 * whether the match is decided. */
bool lateness_decide(const struct lateness *lateness, struct match *match, bool must);

void lateness_close(struct lateness *lateness);
