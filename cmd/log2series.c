#include "formats/convert.h"

static const char help[] =
    "Usage: log2series [OPTION]... [FILE]...\n"
    "Turn any log that is known by its content, or your own CSV or TSV, into a series.\n"
    "\n"
    "  -t, --table NAME     which of a log's tables: cpu, memory, disks, processes, ...\n"
    "  -f, --fields LIST    name the columns of a table that has no header\n"
    "      --decimal MARK   the decimal mark, . or ',', if no number shows it\n"
    "  -l, --label LABEL    only the lines of this task of srun -l, or this host of pdsh\n"
    "  -u, --unit UNIT      the unit of the memory of free or vmstat: B, KiB, MiB, GiB, kB or MB\n"
    "  -y, --keep-first     iostat was given -y, so its first report is a sample\n"
    "  -g, --gpus N         how many GPUs take turns in a log with no index\n" FILTER_HELP "\n"
    "Example: iostat -xt 1 60 | log2series --table disks | tplot -y busy_pct -o disks.png\n";

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct filter_settings settings = filter_settings_of_options(filter_table_of_option());
    const char *mark = option_value("--decimal");

    if (mark && !text_among(text_of(mark), ".|,"))
        command_misuse("--decimal takes . or ',', not '%s'", mark);
    settings.takes_any = true;
    settings.mentions_tables = !settings.family;
    settings.decimal_mark = (char)(mark ? *mark : 0);
    settings.fields = option_value("--fields");
    settings.label = option_value("--label");
    settings.keeps_first = option_value("--keep-first");
    settings.gpus = (int)option_integer("--gpus", 1, MOST_GPUS, 0);
    return convert_files(&settings, operands);
}
