#include "preload/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/number.h"

struct settings settings;

static int64_t interval_in(const char *text)
{
    char padded[NUMBER_ROOM + TEXT_PADDING] = "";
    struct cell cell;

    snprintf(padded, NUMBER_ROOM, "%s", text ? text : "");
    struct text rest = text_of(padded);
    double seconds = cell_take(padded, &rest, &cell) && !rest.length ? cell_value(padded, cell) : 0;

    return seconds >= 0.001 && seconds <= 86400 ? (int64_t)(seconds * NANOS) : NANOS;
}

bool settings_read(void)
{
    const char *folder = secure_getenv("PROCMON_DIR");
    char here[PATH_MAX] = "";

    settings.interval = interval_in(secure_getenv("PROCMON_INTERVAL"));
    folder = folder ? folder : "";
    if (*folder != '/' && !getcwd(here, sizeof here))
        return false;
    if (snprintf(settings.folder, PATH_MAX, "%s%s%s", here, *here && *folder ? "/" : "", folder) >=
        PATH_MAX)
        return false;
    if (*here)
        setenv("PROCMON_DIR", settings.folder, true);
    return true;
}
