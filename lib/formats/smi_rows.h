/* The lines of nvidia-smi's logs, in one form for all its modes. */
#pragma once

#include "base/layouts.h"
#include "formats/filter.h"
#include "formats/smi_columns.h"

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
	bool cut;         /* the log's last row, without what was in doubt */
	bool in_job;      /* the recorder found the process in its command's tree */
	bool name_quoted; /* so quotes in it are doubled */
	const char *fault;
	struct span stamp, gpu, name;
	struct cell pid;
	struct process_name *known_name; /* the name that the last line of this shape had */
	struct cell values[SMI_VALUES];
};

/* Makes a layout of what is not a row: blank, a comment, a rule or a date line. Says if it was. */
bool smi_learn_aside(struct text line, struct smi_row *row);

/* Makes a layout of a row's fields, of which the last line of a log may have too few. */
void smi_learn_row(const struct smi_header *header, const struct input *input, const char *line,
                   const struct text *fields, size_t count, struct smi_row *row);

/* Tells the filter which columns the rows to come have. On false the input has failed. */
bool smi_declare(struct filter *filter, const struct smi_header *header);

/* Hands one line to the filter. `gpu` is its GPU, or empty. */
void smi_add(struct filter *filter, struct text line, struct text gpu, struct smi_row *row);

/* Hands all lines to the filter, and closes the layouts, which are of struct smi_row. */
void smi_add_all(struct filter *filter, struct layouts *layouts);
