#include "formats/convert.h"

static const char help[] =
    "Usage: smi2series [OPTION]... [FILE]...\n"
    "Turn GPU logs of nvidia-smi (--query-gpu, stats, dmon or its table) into a series.\n"
    "\n"
    "  -f, --fields LIST    name the columns of a CSV log, as --query-gpu was given them\n"
    "  -g, --gpus N         how many GPUs take turns in a log with no index\n" FILTER_HELP "\n"
    "Example: nvidia-smi dmon -o DT -c 60 | smi2series | tplot -o gpu.png\n";

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct filter_settings settings = filter_settings_of_options(FAMILY_GPU);

    settings.fields = option_value("--fields");
    settings.gpus = (int)option_integer("--gpus", 1, MOST_GPUS, 0);
    return convert_files(&settings, operands);
}
