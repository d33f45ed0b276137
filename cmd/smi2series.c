#include "formats/options.h"

static const char help[] =
    "Usage: smi2series [OPTION]... [FILE]...\n"
    "Turn GPU logs of nvidia-smi (--query-gpu, stats, dmon or its table) into a series.\n"
    "\n"
    "  -f, --fields LIST    name the columns of a CSV log, as --query-gpu was given them\n"
    "  -g, --gpus N         how many GPUs take turns in a log with no index\n" FILTER_HELP "\n"
    "Example: nvidia-smi dmon -o DT -c 60 | smi2series | tplot -o gpu.png\n";

static const struct option options[] = {
    {"fields", required_argument, NULL, 'f'},
    {"gpus", required_argument, NULL, 'g'},
    FILTER_OPTIONS,
};

int main(int argc, char **argv)
{
    struct filter_settings settings = {.family = FAMILY_GPU};

    for (int option; (option = filter_option(argc, argv, options, help, &settings)) != -1;) {
        if (option == 'f')
            settings.fields = optarg;
        else
            settings.gpus = (int)command_integer("--gpus", 1, MOST_GPUS);
    }
    return convert_files(&settings, command_files(argv));
}
