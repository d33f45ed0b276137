#include "base/message.h"

void report(const char *format, ...)
{
    char message[4096];

    FORMAT_INTO(message, format);
    for (char *at = message; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = *at == '\t' ? ' ' : '?';
    error_print(message);
}
