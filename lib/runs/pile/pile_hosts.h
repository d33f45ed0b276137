/* Tells which host each log of a pile is of, and which tables of a host measure the same. */
#pragma once

#include "runs/pile/pile.h"

/* Sets the pile's hosts, each file's host or why it is apart, and the twins of its pieces. */
void pile_sort_out(struct pile *pile);
