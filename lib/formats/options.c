#include "formats/options.h"

#include <math.h>

void filter_time_of_option(const char *name, struct timeline_settings *time)
{
    const char *text = option_value(name);

    if (text && !timeline_parse_start(text, time))
        command_misuse("%s takes YYYY-MM-DD, 'YYYY-MM-DD HH:MM:SS' or @SECONDS, not '%s'", name,
                       text);
}

struct filter_settings filter_settings_of_options(enum family family)
{
    struct filter_settings settings = {
        .family = family,
        .strict = option_value("--strict"),
        .time.interval = llround(option_number("--interval", 1e-6, 1e6, 0) * MICROS),
    };

    filter_time_of_option("--date", &settings.time);
    return settings;
}
