#include <unistd.h>

#include "base/command.h"
#include "base/memory.h"
#include "formats/convert.h"
#include "plot/data/sweep_load.h"
#include "plot/follow.h"
#include "plot/operands.h"
#include "plot/output/terminal.h"

static const char help[] =
    "Usage: tplot [OPTION]... [FILE | RUN]...\n"
    "Draw series, logs or runs on one time axis, a table with no time as bars,\n"
    "or any table against one of its columns.\n"
    "\n"
    "  -o, --output FILE    where to write (default: stdout)\n"
    "  -T, --type TYPE      png, svg, ps, html or term (default: by FILE's ending;\n"
    "                       term on a terminal; else png)\n"
    "  -x, --against COLUMN draw a table against this column, by its name or number,\n"
    "                       with the mean and the range of repeats\n"
    "  -y, --columns LIST   a panel of these columns or sums: used_mib,user_pct=usr_pct+nice_pct\n"
    "  -w, --where KEY=LIST only these keys, or with != all others: cpu=0,4-7\n"
    "  -l, --label TEXT     what the value axis shows\n"
    "                       (after a -y, these two hold for that panel alone)\n"
    "  -k, --key COLUMN     take this column as a key too\n"
    "      --table NAME     which table of a log that has several: cpu, disks, ...\n"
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

static void add_run(struct request *request, char *argument, bool has_start)
{
    char *equals = has_start ? strrchr(argument, '=') : NULL;

    if (equals)
        *equals = 0;
    if (!*argument)
        command_misuse("--run takes LABEL or LABEL=START");
    *APPEND(request->runs, request->run_count) =
        (struct run_request){argument, instant_of_text(equals ? equals + 1 : NULL)};
}

static void add_file(struct request *request, char *path, bool is_marks)
{
    *APPEND(request->files, request->file_count) = (struct file_request){
        path, is_marks, request->run_count ? request->run_count - 1 : 0, NULL};
}

/* Before any --run, each file is a run of its own, and marks are those of the file before them. */
static void assign_runs(struct request *request, bool has_operands)
{
    bool aligns = option_value("--align|--run"), named = false;
    size_t files_before_run = SIZE_MAX;

    for (const struct given *word = options_given(); word->name; word++) {
        if (option_is(word, "--run") && files_before_run == request->file_count)
            break;
        named |= option_is(word, "--run");
        files_before_run = option_is(word, "--run") ? request->file_count : files_before_run;
        if (option_is(word, "--run") || (aligns && !named && !*word->name))
            add_run(request, word->value, named);
        if (!*word->name || option_is(word, "--marks"))
            add_file(request, word->value, *word->name);
    }
    if (!has_operands && aligns && !named)
        add_run(request, "-", false);
    if (!has_operands)
        add_file(request, "-", false);
    if (files_before_run == request->file_count)
        command_misuse("no file follows --run %s", request->runs[request->run_count - 1].label);
    if (aligns && (request->clock || request->start.kind))
        command_misuse("aligned runs have no common clock; leave out --clock and --start");
}

static struct instant time_of_option(const char *name)
{
    struct instant instant = instant_of_text(option_value(name));

    if (option_value("--align|--run") && instant.kind && instant.kind != INSTANT_ELAPSED)
        command_misuse("aligned runs have no common clock; give '%s' as a time since the start",
                       option_value(name));
    return instant;
}

static void read_size(struct request *request, const char *size, struct box limits)
{
    char *end;
    long width = strtol(size, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;

    if (*end || width < limits.left || height < limits.top || width > limits.right ||
        height > limits.bottom)
        command_misuse("--size takes WIDTHxHEIGHT from %dx%d to %dx%d, not '%s'", limits.left,
                       limits.top, limits.right, limits.bottom, size);
    request->width = (int)width;
    request->height = (int)height;
}

static const struct picture_format *choose_format(struct request *request, const char *path)
{
    bool to_stdout = strcmp(path, "-") == 0;
    bool pages = option_value("--pages");
    const char *ending = strrchr(basename(path), '.');

    request->on_terminal = to_stdout && isatty(STDOUT_FILENO);
    const char *type = option_value("--type") ? option_value("--type")
                       : ending               ? ending + 1
                       : pages                ? "ps"
                       : request->on_terminal ? "term"
                                              : "png";
    const struct picture_format *format = picture_format_for(type);

    if (!format)
        command_misuse("cannot write '%s'; give -T png, svg, ps, html or term", type);
    bool is_text = request->is_text = format->draw == terminal_draw;

    if (pages && !text_among(text_of(type), picture_pages.types))
        command_misuse("--pages writes ps, not %s", type);
    if (request->on_terminal && !is_text)
        command_misuse("stdout is a terminal; name a file with -o");
    if (request->follow && to_stdout && !is_text)
        command_misuse("--follow needs a terminal, or a file named with -o");
    if (option_value("--size"))
        read_size(request, option_value("--size"),
                  is_text ? (struct box){20, 6, 1000, 1000} : PICTURE_SIZES);
    return pages ? &picture_pages : format;
}

static bool draw_once(struct dataset *dataset, const struct picture_format *format,
                      const char *path)
{
    bool ok = true;

    for (size_t i = 0; i < dataset->request->file_count; i++)
        ok &= operands_load(dataset, &dataset->request->files[i], NULL);
    return ok && dataset_finish(dataset) && picture_save(dataset, format, path);
}

static bool draw_against(struct request *request, const struct picture_format *format,
                         const char *path)
{
    struct dataset dataset;

    for (const struct given *option = options_given(); option->name; option++)
        if (option_is(option, "--marks|--from|--to|--last|--start|--end|--clock|--tz|--align|--run|"
                              "--follow|--table|--top|--pages"))
            command_misuse("%s does not go with -x, which draws a table against a column",
                           option->name);
    if (request->is_text)
        command_misuse("-x cannot draw in a terminal; name a png, svg, ps or html file with -o");
    dataset_open(&dataset, request);
    bool ok = sweep_load(&dataset, request) && picture_save(&dataset, format, path);

    dataset_close(&dataset);
    return ok;
}

int main(int argc, char **argv)
{
    static struct request request;
    bool has_operands = *command_parse(argc, argv, help);
    const char *path = option_value("--output") ? option_value("--output") : "-";
    struct dataset dataset;

    request = (struct request){
        .start = time_of_option("--start"),
        .end = time_of_option("--end"),
        .from = time_of_option("--from"),
        .to = time_of_option("--to"),
        .last = llround(option_seconds("--last", 0) * MICROS),
        .top = (size_t)option_integer("--top", 1, 100000, 0),
        .against = option_value("--against"),
        .title = option_value("--title"),
        .clock = option_value("--clock"),
        .strict = option_value("--strict"),
        .follow = option_value("--follow"),
        .table = filter_table_of_option(),
        .zone = option_value("--tz"),
    };
    selection_of_options(&request.selection);
    assign_runs(&request, has_operands);
    const struct picture_format *format = choose_format(&request, path);

    if (request.against)
        return draw_against(&request, format, path) ? EXIT_SUCCESS : EXIT_FAILURE;
    bool ok = operands_open(&request);

    dataset_open(&dataset, &request);
    ok = ok && (request.follow ? follow : draw_once)(&dataset, format, path);
    dataset_close(&dataset);
    ok &= operands_close(&request);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
