#include "base/message.h"

#include <stdio.h>

#include "base/error.h"

__attribute__((format(printf, 1, 0))) static void tell(const char *format, va_list arguments)
{
    char message[4096];

    vsnprintf(message, sizeof message, format, arguments);
    for (char *at = message; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = *at == '\t' ? ' ' : '?';
    error_print(message);
}

void report(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    tell(format, arguments);
    va_end(arguments);
}

void report_fatal(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    tell(format, arguments);
    va_end(arguments);
    error_abort();
}

void report_at(const char *file, long line, const char *format, va_list arguments)
{
    char cause[2048];

    vsnprintf(cause, sizeof cause, format, arguments);
    if (line)
        report("%s:%ld: %s", file, line, cause);
    else
        report("%s: %s", file, cause);
}
