#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

void error_print(const char *message)
{
    /* The recorder sets this for the commands that finish a run. */
    const char *caller = getenv("TELEMETRY_CALLER");

    fprintf(stderr, "%s: %s\n", caller ? caller : program_invocation_short_name, message);
}

void error_abort(void)
{
    exit(EXIT_FAILURE);
}
