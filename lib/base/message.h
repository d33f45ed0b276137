/* Messages to the user, one line each. A command writes them to stderr. */
#pragma once

#include <stdarg.h>
#include <stdio.h>

/* In a function whose last named parameter is `format`: formats the rest into an array. */
#define FORMAT_INTO(array, format)                                                                 \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(array, sizeof(array), format, arguments);                                        \
        va_end(arguments);                                                                         \
    } while (0)

/* Writes "command: message". Control characters, which a quoted log may hold, become "?". */
[[gnu::format(printf, 1, 2)]] void report(const char *format, ...);

/* The same for what cannot be passed back. It ends the command, or the call of libtelemetry. */
#define report_fatal(...) (report(__VA_ARGS__), error_abort())

/* Where messages go, and how work is abandoned. A command has these from error.c, which prints and
 * exits; libtelemetry is linked with api/call.c instead. */
void error_print(const char *message);
[[noreturn]] void error_abort(void);

/* In a command: the name that the user typed, which a script passes on in TELEMETRY_CALLER. */
const char *error_program(void);
