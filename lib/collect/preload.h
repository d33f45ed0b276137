/* Has a job's C programs flush each line, through preload/line_buffer.c. */
#pragma once

/* Sets the environment for that, in a process whose stdout is the pipe; or reports why not. */
void preload_line_buffer(void);
