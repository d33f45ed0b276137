#include <stdlib.h>

#include "base/command.h"
#include "plot/follow.h"
#include "plot/operands.h"
#include "plot/options.h"

static const char help[] =
    "Usage: tplot [OPTION]... [FILE | RUN]...\n"
    "Draw series, logs or runs on one time axis, or a table with no time as bars.\n"
    "\n"
    "  -o, --output FILE    where to write (default: stdout)\n"
    "  -T, --type TYPE      png, svg, ps, html or term (default: by FILE's ending;\n"
    "                       term on a terminal; else png)\n"
    "  -y, --columns LIST   a panel of these columns or sums: used_mib,user_pct=usr_pct+nice_pct\n"
    "  -w, --where KEY=LIST only these keys, or with != all others: cpu=0,4-7\n"
    "  -l, --label TEXT     what the value axis shows\n"
    "                       (after a -y, these two hold for that panel alone)\n"
    "  -k, --key COLUMN     take this column as a key too\n"
    "      --top N          in each panel, only 'all' and the N with the largest integral\n"
    "  -m, --marks FILE     show these phases, steps and blocks\n"
    "      --from TIME      draw from this time: 90s, 5min, 14:30, '2027-01-02 14:30:00'\n"
    "      --to TIME        and up to this one\n"
    "      --last DURATION  draw only the last so much\n"
    "      --start TIME     mark the start of the run, and count time from it\n"
    "      --end TIME       mark its end\n"
    "  -c, --clock          label time by the clock and calendar\n"
    "      --tz ZONE        the zone of that clock (default: TZ)\n"
    "      --align          overlay the files, each from its own start\n"
    "      --run LABEL=TIME the files and marks after this are one run, which starts then\n"
    "  -t, --title TEXT     a title\n"
    "  -s, --size WxH       in pixels (default: 1600x900, or higher for many panels),\n"
    "                       or for term in characters\n"
    "      --pages          PostScript with a page for each panel\n"
    "  -f, --follow         draw again as more input comes\n"
    "      --strict         exit with 1 if a line is damaged\n" COMMAND_HELP "\n"
    "Example: tplot -y util_pct -y power_w -o gpu.png gpu.csv\n";

static bool draw_once(struct dataset *dataset, const struct picture_format *format,
                      const char *path)
{
    bool ok = true;

    for (size_t i = 0; i < dataset->request->file_count; i++)
        ok &= operands_load(dataset, &dataset->request->files[i], NULL);
    return ok && dataset_finish(dataset) && picture_save(dataset, format, path);
}

int main(int argc, char **argv)
{
    static struct plot_options options;
    struct dataset dataset;

    plot_options_parse(&options, argc, argv, help);
    bool ok = operands_open(&options.request);

    dataset_open(&dataset, &options.request);
    ok =
        ok && (options.request.follow ? follow : draw_once)(&dataset, options.format, options.path);
    dataset_close(&dataset);
    ok &= operands_close(&options.request);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
