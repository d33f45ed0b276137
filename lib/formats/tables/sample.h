/* Begins and ends the samples of a tool's log. One is written when it ends, so a reader need not
 * know how its family's series looks. */
#pragma once

#include "formats/tables/row.h"

struct tool_sample *sample_open(struct filter *filter, struct quirks quirks);

/* Ends the last sample, and frees all. `is_whole` says that it cannot have been cut short. */
void sample_close(struct tool_sample *sample, bool is_whole);

/* Ends any sample, and begins one: at the timeline's time if that `is_stamped`, else at its next.
 */
void sample_begin(struct tool_sample *sample, bool is_stamped);

/* Ends any sample, as the last of its run if `ends_run`. */
void sample_end(struct tool_sample *sample, bool ends_run);
