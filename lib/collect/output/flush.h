/* Asks a job's programs to write each line of stdout at once: C and C++ through
 * preload/line_buffer.c, Python through preload/sitecustomize.py, and Fortran by its own setting.
 */
#pragma once

/* Sets the environment for that, in the job's process; or reports why not. */
void flush_ask_for_lines(void);
