/* Where messages go, and how work is abandoned. A command has error.c, which prints and exits;
 * libtelemetry is linked with api/call.c instead. */
#pragma once

/* In a command: the name that the user typed, which a script passes on in TELEMETRY_CALLER. */
const char *error_program(void);

/* Passes on a message of one line. */
void error_print(const char *message);

/* Abandons the work in hand. */
_Noreturn void error_abort(void);
