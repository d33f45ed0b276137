#include "formats/options.h"

#include <math.h>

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
            if (date && !timeline_parse_start(date, &settings->time))
                command_misuse("--date takes YYYY-MM-DD, 'YYYY-MM-DD HH:MM:SS' or @SECONDS, "
                               "not '%s'",
                               date);
            return option;
        default:
            return option;
        }
    }
}
