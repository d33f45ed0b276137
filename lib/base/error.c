#include "base/message.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

const char *error_program(void)
{
    const char *caller = getenv("TELEMETRY_CALLER");

    return caller ? caller : program_invocation_short_name;
}

void error_print(const char *message)
{
    fprintf(stderr, "%s: %s\n", error_program(), message);
}

void error_abort(void)
{
    exit(EXIT_FAILURE);
}
