#include <unistd.h>

#include "formats/convert.h"
#include "traces/proj_load.h"

static const char help[] =
    "Usage: proj2series [OPTION]... TRACE\n"
    "Write the load of each PE over time, from a Charm++ Projections trace, which is named by its\n"
    ".sts file or its folder.\n"
    "\n"
    "      --interval SECS  time between samples (default: what makes 100 to 1,000 of them)\n"
    "  -z, --from-zero      count time from the program's start, as the logs do\n"
    "      --date DATE      when the program started (default: as the .sts file tells)\n"
    "      --tz ZONE        the zone of that date (default: TZ)\n"
    "      --strict         exit with 1 if the trace is damaged or incomplete\n" COMMAND_HELP "\n"
    "Example: proj2series jacobi.sts | tplot -y busy_pct -o load.png\n";

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct filter_settings settings = filter_settings_of_options(0);
    struct proj_trace trace;
    struct output output;
    bool ok = proj_trace_open(&trace, operands);

    settings.time.has_start |= option_value("--from-zero") != NULL;
    output_open(&output, STDOUT_FILENO);
    ok = ok && proj_load_write(&trace, &settings.time, &output);
    ok = output_finish(&output) && ok && !trace.failed && !(settings.strict && trace.damaged);
    proj_trace_close(&trace);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
