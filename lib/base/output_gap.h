/* The lines that the recorder puts into its copies of a job's output. */
#pragma once

/* Starts a line that stands where text is missing, and so perhaps phases and steps. */
#define OUTPUT_GAP "[trun: gap: "

/* Stands where binary data was. */
#define OUTPUT_BINARY "[trun: binary data is not copied]"

/* In a stamped log, stands before lines that were written well before their stamp. */
#define OUTPUT_DELAY "[trun: a slow reader has delayed the lines of this time]"
