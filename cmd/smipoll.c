#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/command.h"
#include "record/gpu_logs.h"

static const char help[] =
    "Usage: smipoll [OPTION]... FOLDER GPU_QUERY PROCESS_QUERY\n"
    "Run two looping nvidia-smi commands, and write a run's GPU logs from them into FOLDER.\n"
    "Every half second, the first command's rows also go to stdout.\n"
    "\n"
    "  -i, --interval SECS  that is every half of SECS, not of one second\n"
    "  -n, --pname NAME     keep this name even where /proc does not show the process\n" COMMAND_HELP
    "\n"
    "Example: see its use in start_telemetry_run.sh\n";

static const struct option options[] = {
    {"interval", required_argument, NULL, 'i'},
    {"pname", required_argument, NULL, 'n'},
    COMMAND_OPTIONS,
};

int main(int argc, char **argv)
{
    struct gpu_logs logs = {.recorder = getppid(), .node = getenv("TRUN_NODE"), .interval = 1};

    for (int option; (option = command_option(argc, argv, options, help)) != -1;) {
        if (option == 'i')
            logs.interval = command_integer("--interval", 1, INT_MAX);
        else
            logs.name = *optarg ? optarg : NULL;
    }
    if (argc - optind != 3)
        command_misuse("give a folder and two commands");
    logs.folder = argv[optind];
    logs.gpu_command = argv[optind + 1];
    logs.process_command = argv[optind + 2];
    gpu_logs_record(&logs);
    return EXIT_FAILURE;
}
