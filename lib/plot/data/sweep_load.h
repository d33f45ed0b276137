/* Reads tables that are to be drawn against a column. Rows that agree in that column and in all
 * words share an entity, so a line of the dataset holds the sum and the range of their values. */
#pragma once

#include "plot/data/dataset.h"

/* A column of this prefix holds what the one without it would be at best. */
constexpr char IDEAL_PREFIX[] = "ideal_";

/* Reads the files of the dataset's request, in which it settles `against` and adds the ideals of
 * the chosen columns. False, and reported, if that fails. */
bool sweep_load(struct dataset *dataset, struct request *request);

/* Reads one table and closes it. The caller finishes the dataset. */
bool sweep_load_input(struct dataset *dataset, struct request *request, struct input *input);
