/* What the code asks of the program that it is in. A command has the answers of host.c, which
 * prints and exits; libtelemetry is linked with those of api/call.c instead. */
#pragma once

/* Passes on a message of one line. */
void error_print(const char *message);

/* Abandons the work in hand. */
_Noreturn void error_abort(void);
