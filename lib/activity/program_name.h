/* What a process is called in the table of programs: the name that the kernel has for it, with the
 * script of an interpreter or the subcommand of a known tool. No other argument is kept, as any
 * could be a secret. */
#pragma once

#include <sys/types.h>

constexpr int PROGRAM_NAME_ROOM = 80;

/* Whether the arguments can add to a name. */
bool program_name_needs_arguments(const char *kernels_name);

/* Writes the name of a process that has called exec. It is empty for a worker that Python's
 * multiprocessing has spawned. False if the arguments could not be read. */
bool program_name_read(char name[PROGRAM_NAME_ROOM], pid_t pid, const char *kernels_name);

/* Writes the name of a program's forks. */
void program_name_of_fork(char name[PROGRAM_NAME_ROOM], const char *parents_name);
