#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/command.h"
#include "record/gpus/gpu_logs.h"

static const char help[] =
    "Usage: smipoll [OPTION]... FOLDER GPU_QUERY PROCESS_QUERY\n"
    "Run two looping commands of gpupoll or nvidia-smi, and write a run's GPU logs from them into FOLDER.\n"
    "Every half second, the first command's rows also go to stdout.\n"
    "\n"
    "  -i, --interval SECS  that is every half of SECS, not of one second\n"
    "      --relay          send the rows to the rank that writes the logs, if it lacks them\n"
    "  -n, --pname NAME     keep this name even where /proc does not show the process\n" COMMAND_HELP
    "\n"
    "Example: see its use in start_telemetry_run.sh\n";

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    const char *name = option_value("--pname");

    if (command_count(operands) != 3)
        command_misuse("give a folder and two commands");
    (option_value("--relay") ? gpu_logs_relay : gpu_logs_record)(&(struct gpu_logs){
        .recorder = getppid(),
        .node = getenv("TRUN_NODE"),
        .interval = option_integer("--interval", 1, INT_MAX, 1),
        .name = name && *name ? name : NULL,
        .folder = operands[0],
        .gpu_command = operands[1],
        .process_command = operands[2],
    });
    return EXIT_FAILURE;
}
