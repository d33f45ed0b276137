#include "base/report.h"

#include <errno.h>
#include <stdio.h>

void report(const char *format, ...)
{
    char message[4096];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (char *at = message; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = *at == '\t' ? ' ' : '?';
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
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
