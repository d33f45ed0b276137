#include "formats/options.h"

#include <math.h>

void filter_parse_time(const char *option, const char *text, struct timeline_settings *time)
{
    if (!timeline_parse_start(text, time))
        command_misuse("%s takes YYYY-MM-DD, 'YYYY-MM-DD HH:MM:SS' or @SECONDS, not '%s'", option,
                       text);
}

int filter_option(int argc, char **argv, const struct option *options, const char *help,
                  struct filter_settings *settings)
{
    static const char *date; /* is read last, in the zone that --tz gives */

    for (;;) {
        int option = command_option(argc, argv, options, help);

        switch (option) {
        case OPTION_TZ:
            command_zone();
            break;
        case OPTION_DATE:
            date = optarg;
            break;
        case OPTION_INTERVAL:
            settings->time.interval = llround(command_number("--interval", 1e-6, 1e6) * MICROS);
            break;
        case OPTION_STRICT:
            settings->strict = true;
            break;
        case -1:
            if (date)
                filter_parse_time("--date", date, &settings->time);
            return option;
        default:
            return option;
        }
    }
}
