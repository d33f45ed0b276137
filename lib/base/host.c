#include "base/host.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

void host_tell(const char *message)
{
    /* The recorder sets this for the commands that finish a run. */
    const char *caller = getenv("TELEMETRY_CALLER");

    fprintf(stderr, "%s: %s\n", caller ? caller : program_invocation_short_name, message);
}

void host_give_up(void)
{
    exit(EXIT_FAILURE);
}
