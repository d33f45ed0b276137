/* What a panel and its lines are called. */
#pragma once

#include "plot/layout/panel.h"

/* Adds to a panel's label what is drawn, and the one entity that the legend does not name. */
void panel_name(struct panel *panel, const struct unit *unit);

/* What tells a line from the others of its panel, as a new string. */
char *panel_line_label(const struct panel *panel, size_t index);
