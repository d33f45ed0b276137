/* Puts the time of its arrival before each line of output. Each redraw of a progress bar becomes a
 * line of its own, and so does what is printed after one. */
#pragma once

#include "base/output.h"

constexpr int STAMPER_ROOM = 32;

/* All zeros before the first byte. */
struct stamper {
    bool in_line;
    bool has_pending_cr; /* the last byte was a CR, which is not written yet */
    bool is_redraw;      /* the current line came after a CR */
    int64_t last;        /* the time of the last bytes */
};

/* Writes a Unix time with six decimals, a blank and a terminator. Returns the length. */
size_t stamper_put_stamp(char stamp[STAMPER_ROOM], int64_t time);

void stamper_write(struct stamper *stamper, struct output *output, struct text bytes, int64_t time);
