#include <unistd.h>

#include "base/command.h"
#include "base/memory.h"
#include "formats/convert.h"
#include "plot/data/sweep_load.h"
#include "plot/follow.h"
#include "plot/follow_run.h"
#include "plot/html/html.h"
#include "plot/operands.h"
#include "plot/output/terminal.h"
#include "plot/size.h"
#include "plot/trace_events.h"
#include "runs/run_files.h"

static const char help[] =
    "Usage: tplot [OPTION]... [FILE | RUN]...\n"
    "Draw series, logs or runs on one time axis, a table with no time as bars,\n"
    "or any table against one of its columns.\n"
    "\n"
    "  -o, --output FILE    where to write (default: stdout)\n"
    "  -T, --type TYPE      png, svg, pdf, ps, html, term, or trace for Perfetto (default:\n"
    "                       by FILE's ending; term on a terminal; else png)\n"
    "  -x, --against COLUMN draw a table against this column, by its name or number,\n"
    "                       with the mean and the range of repeats\n"
    "  -y, --columns LIST   a panel of these columns or sums: used_mib,user_pct=usr_pct+nice_pct\n"
    "  -w, --where KEY=LIST only these keys, or with != all others: cpu=0,4-7\n"
    "  -l, --label TEXT     what the value axis shows\n"
    "      --range LOW:HIGH the ends of that axis; one may be left out\n"
    "      --log            make it logarithmic\n"
    "      --stack          draw the lines as areas upon each other\n"
    "                       (after a -y, these five hold for that panel alone)\n"
    "      --log-x          make the axis of -x logarithmic\n"
    "      --dashes         give each line a pattern, for print in grey\n"
    "  -k, --key COLUMN     take this column as a key too\n"
    "      --table NAME     which table of a log that has several: cpu, disks, ...\n"
    "      --top N          in each panel, only 'all' and the N with the largest integral\n"
    "  -m, --marks FILE     show these phases, steps and blocks\n"
    "      --no-marks       leave out those that a run has\n"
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
    "                       on paper as 8.5x6cm or 7x3in, or for term in characters\n"
    "      --dpi N          the resolution of PNG (default: 300 for cm and in, else 96)\n"
    "      --font-size N    of text, in points (default: 9 for cm and in, else 10.5)\n"
    "      --pages          PDF or PostScript with a page for each panel\n"
    "  -f, --follow         draw again as more input comes, or watch a running job\n"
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

/* Ends the program if any of the options is given. */
static void refuse(const char *options, const char *reason)
{
    for (const struct given *option = options_given(); option->name; option++)
        if (option_is(option, options))
            command_misuse("%s does not go with %s", option->name, reason);
}

static const char *choose_type(const struct request *request, const char *path)
{
    const char *ending = strrchr(basename(path), '.');
    bool is_followed = request->follow && strcmp(path, "-") == 0;

    if (option_value("--type"))
        return option_value("--type");
    if (ending)
        return strcmp(ending, ".json") == 0 ? "trace" : ending + 1;
    return request->has_pages ? "ps" : request->on_terminal || is_followed ? "term" : "png";
}

static const struct picture_format *choose_format(struct request *request, const char *type,
                                                  const char *path)
{
    const struct picture_format *format = picture_format_for(type);

    if (!format)
        command_misuse("cannot write '%s'; give -T png, svg, pdf, ps, html, term or trace", type);
    request->is_text = format->draw == terminal_draw;
    request->keeps_detail = format->draw == html_draw;
    if (request->has_pages && !text_among(text_of(type), "pdf|ps"))
        command_misuse("--pages writes ps or pdf, not %s", type);
    if (request->on_terminal && !request->is_text)
        command_misuse("stdout is a terminal; name a file with -o");
    if (request->follow && strcmp(path, "-") == 0 && !request->is_text)
        command_misuse("--follow needs a terminal, or a file named with -o");
    if (request->is_text)
        refuse("--stack|--dashes", "a terminal");
    size_of_options(request);
    if (request->paper.unit > 0 && (request->is_text || request->keeps_detail))
        command_misuse("%s has no size on paper; write png, svg, pdf or ps", type);
    return format;
}

static bool draw_once(struct dataset *dataset, const struct picture_format *format,
                      const char *path)
{
    bool ok = true;

    for (size_t i = 0; i < dataset->request->file_count; i++)
        ok &= operands_load(dataset, &dataset->request->files[i], NULL);
    if (dataset->table_count)
        refuse("--log|--range|--stack|--dashes", "bars; draw the table against a column, with -x");
    return ok && dataset_finish(dataset) && picture_save(dataset, format, path);
}

static bool draw_against(struct request *request, const struct picture_format *format,
                         const char *path)
{
    struct dataset dataset;

    refuse(
        "--marks|--from|--to|--last|--start|--end|--clock|--tz|--align|--run|--follow|--table|--top|--pages|--stack",
        "-x, which draws a table against a column");
    if (request->is_text)
        command_misuse(
            "-x cannot draw in a terminal; name a png, svg, pdf, ps or html file with -o");
    dataset_open(&dataset, request);
    bool ok = sweep_load(&dataset, request) && picture_save(&dataset, format, path);

    dataset_close(&dataset);
    return ok;
}

static bool draw(struct request *request, const struct picture_format *format, const char *path)
{
    struct dataset dataset;

    if (request->against)
        return draw_against(request, format, path);
    if (request->follow && request->file_count == 1 && !request->run_count &&
        is_run(request->files->path))
        return follow_run(request, format, path);
    bool ok = operands_open(request);

    dataset_open(&dataset, request);
    ok = ok && (request->follow ? follow : draw_once)(&dataset, format, path);
    dataset_close(&dataset);
    return operands_close(request) && ok;
}

static bool write_trace(struct request *request, const char *path)
{
    refuse(
        "--against|--range|--log|--stack|--dashes|--top|--last|--clock|--align|--run|--size|--dpi|--font-size|--pages|--follow",
        "a trace, which has every sample at its own time");
    bool ok = operands_open(request) && trace_events_save(request, path);

    return operands_close(request) && ok;
}

int main(int argc, char **argv)
{
    static struct request request;
    bool has_operands = *command_parse(argc, argv, help);
    const char *path = option_value("--output") ? option_value("--output") : "-";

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
        .has_dashes = option_value("--dashes"),
        .hides_marks = option_value("--no-marks"),
        .has_pages = option_value("--pages"),
        .is_against_log = option_value("--log-x"),
        .on_terminal = strcmp(path, "-") == 0 && isatty(STDOUT_FILENO),
        .table = filter_table_of_option(),
        .zone = option_value("--tz"),
    };
    selection_of_options(&request.selection);
    assign_runs(&request, has_operands);
    if (!request.against)
        refuse("--log-x", "a time axis; name a column with -x");
    const char *type = choose_type(&request, path);
    bool ok = strcmp(type, "trace") == 0
                  ? write_trace(&request, path)
                  : draw(&request, choose_format(&request, type, path), path);

    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
