/* A program's output, with a stamp at the start of some or all of its lines. Whatever else the
 * lines hold is no damage. */
#pragma once

#include "base/timeline.h"

enum stamp_kind { STAMP_EPOCH, STAMP_DATED, STAMP_TIME_OF_DAY, STAMP_KINDS };

/* All zeros, but for the settings of the timeline, before the first file. */
struct stamped_lines {
    struct timeline timeline; /* is at the time of the current line, once it has started */
    long counts[STAMP_KINDS]; /* of the lines that start with each kind */
    enum stamp_kind kind;     /* of the last stamp */
    struct text redraws;      /* what follows the current text and a CR */
    bool begins_line;         /* is set by a new line or stamp, for the caller to clear */

    /* The shape of the last stamp with what stood around it, and where in that it lay. */
    bytes16 form[2];
    size_t form_length;
    struct span stamp;
};

/* Takes the next line of the timeline's input, or the next redraw of a progress bar within it,
 * and gives what follows the stamp and one blank, without escape sequences. False at the end. */
bool stamped_lines_next(struct stamped_lines *lines, struct text *text);
