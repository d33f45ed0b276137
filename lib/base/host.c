#include "base/host.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

void host_tell(const char *message)
{
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
}

void host_give_up(void)
{
    exit(EXIT_FAILURE);
}
