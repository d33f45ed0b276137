/* The lines of nvidia-smi's logs, in one form for all its modes. */
#pragma once

#include "base/layouts.h"
#include "formats/filter.h"
#include "formats/gpu/smi_columns.h"

constexpr int GPU_LONGEST_NAME = 64;

#define SMI_LOST "Unable to determine the device handle"

enum smi_kind {
    SMI_IGNORED,
    SMI_DAMAGED,
    SMI_HEADING, /* a header, which comes between samples */
    SMI_DATE_LINE,
    SMI_ROW,
};

/* The layout of a line. */
struct smi_row {
    enum smi_kind kind;
    bool cut;          /* the log's last row; values that may be cut are missing */
    bool name_quoted;  /* so quotes in it are doubled */
    bool unwanted;     /* no line of this shape is selected, whatever its digits */
    bool is_lost;      /* it is nvidia-smi's message in the place of a GPU's row */
    uint32_t doubtful; /* a bit for each value that has digits enough to be impossible */
    enum belonging belonging;
    const char *fault, *bad_cell; /* why the row is left out; why a value is nan */
    struct span stamp, gpu, name, host;
    struct span reasons; /* the last two hexadecimal digits of the mask */
    struct cell pid;
    struct process_name *known_name; /* the name that the last line of this shape had */
    struct cell values[SMI_VALUES];
};

/* Makes the layout of a blank line, a comment, a ruler or a date line. False for any other line. */
bool smi_learn_aside(struct text line, struct smi_row *row);

/* Makes a layout of a row's fields, of which the last line of a log may have too few. */
void smi_learn_row(const struct smi_header *header, const struct input *input, const char *line,
                   const struct text *fields, size_t count, struct smi_row *row);

/* Returns the mask `doubtful`, for the values in the mask `present`. */
uint32_t smi_find_doubtful(const struct cell values[SMI_VALUES], uint32_t present);

static inline bool smi_parts_samples(const struct smi_row *row)
{
    return row->kind == SMI_HEADING || row->kind == SMI_DATE_LINE;
}

/* Returns true for a row, having moved the timeline to its stamp. A damaged line is reported. */
static inline bool smi_begin_row(struct filter *filter, struct text line, const struct smi_row *row)
{
    if (row->kind != SMI_ROW ||
        (row->stamp.length && !timeline_read(&filter->timeline, text_at(line.at, row->stamp)))) {
        if (row->kind == SMI_DAMAGED || row->kind == SMI_ROW)
            input_skip(&filter->input, row->fault ? row->fault : "no such time", line);
        return false;
    }
    if (row->bad_cell)
        input_damage(&filter->input, "%s; it is nan in: %.*s", row->bad_cell,
                     TEXT_SHOWN(text_trim(line)));
    if (row->cut)
        input_damage(&filter->input, "the last line is cut short or has no newline; what is in "
                                     "doubt is nan");
    return !row->host.length || filter_check_host(filter, text_at(line.at, row->host));
}
