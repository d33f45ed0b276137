/* Puts the logs of a pile on one time axis where they prove how, and keeps the others apart. */
#pragma once

#include "runs/pile/pile.h"

/* Sets the pile's period and timing, and for each file the zone and date by which it is to be read,
 * or why it is apart. */
void pile_line_up(struct pile *pile);
