/* Writes PARSED_gpu_mem_long: "2020/02/05 20:29:31.197, name, 539". */
#pragma once

#include "base/number.h"
#include "base/timeline.h"

struct parsed_processes {
    struct output *output;
    int64_t minute; /* the wall seconds of `minute_text` */
    char minute_text[32];
};

/* Writes the header. */
void parsed_processes_open(struct parsed_processes *parsed, struct output *output);

/* Writes a row. The name and the line must be padded. */
void parsed_processes_add(struct parsed_processes *parsed, const struct moment *time,
                          struct text name, const char *line, struct cell memory);
