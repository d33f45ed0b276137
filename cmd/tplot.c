#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/command.h"
#include "base/memory.h"
#include "base/zone.h"
#include "formats/as_series.h"
#include "plot/chart.h"
#include "plot/load.h"
#include "plot/picture.h"

static const char help[] =
    "Usage: tplot [OPTION]... [FILE]...\n"
    "Draw series, or PARSED files, on one time axis.\n"
    "\n"
    "  -o, --output FILE    where to write (default: stdout)\n"
    "  -T, --type TYPE      png, svg or ps (default: by FILE's ending, else png)\n"
    "  -y, --columns LIST   a panel of these columns or sums: used_mib,user_pct=usr_pct+nice_pct\n"
    "  -w, --where KEY=LIST only these keys, or with != all others: cpu=0,4-7\n"
    "  -l, --label TEXT     what the value axis shows\n"
    "                       (after a -y, these two hold for that panel alone)\n"
    "  -k, --key COLUMN     take this column as a key too\n"
    "      --from TIME      draw from this time: 90s, 5min, 14:30, '2027-01-02 14:30:00'\n"
    "      --to TIME        and up to this one\n"
    "      --start TIME     mark the start of the run, and count time from it\n"
    "      --end TIME       mark its end\n"
    "  -c, --clock          label time by the clock and calendar\n"
    "      --tz ZONE        the zone of that clock (default: TZ)\n"
    "  -t, --title TEXT     a title\n"
    "  -s, --size WxH       in pixels (default: 1600x900, or higher for many panels)\n"
    "      --strict         exit with 1 if a line is damaged\n" COMMAND_HELP "\n"
    "Example: smi2series gpu.csv | tplot -y util_pct -y power_w -o gpu.png\n";

enum { OPTION_FROM = 256, OPTION_TO, OPTION_START, OPTION_END, OPTION_TZ, OPTION_STRICT };

static const struct option options[] = {
    {"output", required_argument, NULL, 'o'},
    {"type", required_argument, NULL, 'T'},
    SELECTION_OPTIONS,
    {"label", required_argument, NULL, 'l'},
    {"from", required_argument, NULL, OPTION_FROM},
    {"to", required_argument, NULL, OPTION_TO},
    {"start", required_argument, NULL, OPTION_START},
    {"end", required_argument, NULL, OPTION_END},
    {"clock", no_argument, NULL, 'c'},
    {"tz", required_argument, NULL, OPTION_TZ},
    {"title", required_argument, NULL, 't'},
    {"size", required_argument, NULL, 's'},
    {"strict", no_argument, NULL, OPTION_STRICT},
    COMMAND_OPTIONS,
};

static struct request request;
static const char *path = "-", *type;
static const char *times[4]; /* as given, from OPTION_FROM on; they are read once --tz is known */
static bool strict;

static void set_size(const char *size)
{
    char *end;
    long width = strtol(size, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;

    if (*end || width < 200 || height < 150 || width > 8000 || height > 8000)
        command_misuse("--size takes WIDTHxHEIGHT from 200x150 to 8000x8000, not '%s'", size);
    request.width = (int)width;
    request.height = (int)height;
}

static void take_option(int option)
{
    switch (option) {
    case 'o':
        path = optarg;
        break;
    case 'T':
        type = optarg;
        break;
    case 'y':
    case 'w':
    case 'k':
        selection_take_option(&request.selection, option, optarg);
        break;
    case 'l':
        selection_current(&request.selection)->label = optarg;
        break;
    case 'c':
        request.clock = true;
        break;
    case 't':
        request.title = optarg;
        break;
    case 's':
        set_size(optarg);
        break;
    case OPTION_TZ:
        command_zone();
        break;
    case OPTION_STRICT:
        strict = true;
        break;
    default:
        times[option - OPTION_FROM] = optarg;
    }
}

static picture_writer *choose_writer(void)
{
    const char *ending = strrchr(basename(path), '.');
    picture_writer *writer = picture_writer_for(type ? type : ending ? ending + 1 : "png");

    if (!writer)
        command_misuse("cannot write '%s'; give -T png, svg or ps", type ? type : ending + 1);
    if (strcmp(path, "-") == 0 && isatty(STDOUT_FILENO))
        command_misuse("stdout is a terminal; name a file with -o");
    return writer;
}

/* PARSED_sys_util has no date. Its day is that of --start, else one that tplot does not show. */
static struct timeline_settings read_times(void)
{
    struct instant *instants[] = {&request.from, &request.to, &request.start, &request.end};
    bool dated;

    for (size_t i = 0; i < COUNT(instants); i++)
        *instants[i] = instant_of_option(times[i]);
    dated = request.start.kind == INSTANT_ABSOLUTE;
    return (struct timeline_settings){
        .has_start = true,
        .start_is_day = !dated,
        .start = dated ? request.start.micros / MICROS : zone_resolve((int64_t)7 * DAY, 0),
        .dates_unused = true,
    };
}

static void read_series(struct input *series, void *dataset)
{
    load_series(dataset, series);
}

int main(int argc, char **argv)
{
    struct dataset dataset;
    struct scene scene = {0};
    bool sound = true;

    for (int option; (option = command_option(argc, argv, options, help)) != -1;)
        take_option(option);
    struct timeline_settings time = read_times();
    picture_writer *writer = choose_writer();

    dataset_open(&dataset, &request);
    for (char **file = command_files(argv); *file; file++)
        sound &= as_series(*file, &time, strict, read_series, &dataset);
    sound = sound && dataset_finish(&dataset) && chart_draw(&scene, &dataset) &&
            picture_save(&scene, writer, path);
    scene_free(&scene);
    dataset_close(&dataset);
    return sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
