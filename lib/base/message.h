/* Messages to the user, one line each. A command writes them to stderr. */
#pragma once

#include <stdarg.h>

/* Writes "command: message". Control characters, which a quoted log may hold, become "?". */
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same for what cannot be passed back. It ends the command, or the call of libtelemetry. */
_Noreturn void report_fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Writes "command: file:line: message", without the line where that is 0. */
void report_at(const char *file, long line, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));
