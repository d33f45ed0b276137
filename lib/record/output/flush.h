/* Asks a job's programs to write each line of stdout at once: C, C++ and Fortran through
 * preload/line_buffer.c, and Python through preload/sitecustomize.py. */
#pragma once

/* Sets the environment for that, in the job's process; or reports why not. */
void flush_ask_for_lines(void);
