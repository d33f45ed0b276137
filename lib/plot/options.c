#include "plot/options.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/command.h"
#include "base/memory.h"
#include "plot/output/terminal.h"

enum {
    OPTION_FROM = 256,
    OPTION_TO,
    OPTION_START,
    OPTION_END,
    OPTION_LAST,
    OPTION_TZ,
    OPTION_STRICT,
    OPTION_TOP,
    OPTION_PAGES,
    OPTION_ALIGN,
    OPTION_RUN,
};

static const struct option table[] = {
    {"output", required_argument, NULL, 'o'},
    {"type", required_argument, NULL, 'T'},
    SELECTION_OPTIONS,
    {"label", required_argument, NULL, 'l'},
    {"marks", required_argument, NULL, 'm'},
    {"top", required_argument, NULL, OPTION_TOP},
    {"from", required_argument, NULL, OPTION_FROM},
    {"to", required_argument, NULL, OPTION_TO},
    {"last", required_argument, NULL, OPTION_LAST},
    {"start", required_argument, NULL, OPTION_START},
    {"end", required_argument, NULL, OPTION_END},
    {"clock", no_argument, NULL, 'c'},
    {"tz", required_argument, NULL, OPTION_TZ},
    {"align", no_argument, NULL, OPTION_ALIGN},
    {"run", required_argument, NULL, OPTION_RUN},
    {"title", required_argument, NULL, 't'},
    {"size", required_argument, NULL, 's'},
    {"pages", no_argument, NULL, OPTION_PAGES},
    {"follow", no_argument, NULL, 'f'},
    {"strict", no_argument, NULL, OPTION_STRICT},
    COMMAND_OPTIONS,
};

/* What can only be understood once all options are known: times need --tz, and a size the type. */
struct pending {
    const char *times[OPTION_LAST - OPTION_FROM + 1];
    const char *type, *size;
    bool pages, align;
    struct word {
        enum { WORD_FILE, WORD_MARKS, WORD_RUN } kind;
        char *text;
    } * words; /* in their order */
    size_t word_count, file_count;
};

static void take_option(struct plot_options *options, struct pending *pending, int option)
{
    struct request *request = &options->request;

    switch (option) {
    case 'o':
        options->path = optarg;
        break;
    case 'T':
        pending->type = optarg;
        break;
    case 'y':
    case 'w':
    case 'k':
        selection_take_option(&request->selection, option, optarg);
        break;
    case 'l':
        selection_current(&request->selection)->label = optarg;
        break;
    case 'm':
    case OPTION_RUN:
        *APPEND(pending->words, pending->word_count) =
            (struct word){option == 'm' ? WORD_MARKS : WORD_RUN, optarg};
        pending->align |= option == OPTION_RUN;
        break;
    case 'c':
        request->clock = true;
        break;
    case 't':
        request->title = optarg;
        break;
    case 's':
        pending->size = optarg;
        break;
    case 'f':
        request->follow = true;
        break;
    case OPTION_TOP:
        request->top = (size_t)command_integer("--top", 1, 100000);
        break;
    case OPTION_PAGES:
        pending->pages = true;
        break;
    case OPTION_ALIGN:
        pending->align = true;
        break;
    case OPTION_TZ:
        command_zone();
        request->zone = optarg;
        break;
    case OPTION_STRICT:
        request->strict = true;
        break;
    default:
        pending->times[option - OPTION_FROM] = optarg;
    }
}

static void take_file(struct pending *pending, char *path)
{
    *APPEND(pending->words, pending->word_count) = (struct word){WORD_FILE, path};
    pending->file_count++;
}

/* Files are taken where they stand among the options, as --run holds for those after it. */
static void take_all(struct plot_options *options, struct pending *pending, int argc, char **argv,
                     const char *help)
{
    for (bool ended = false; optind < argc;) {
        int before = optind;
        int option = ended ? -1 : command_option_before_operands(argc, argv, table, help);

        if (option != -1)
            take_option(options, pending, option);
        else if (optind == before)
            take_file(pending, argv[optind++]);
        else
            ended = true; /* by "--" */
    }
    char *standard_input = *command_files(argv);

    if (!pending->file_count)
        take_file(pending, standard_input);
}

static void add_run(struct request *request, char *argument, bool has_start)
{
    char *equals = has_start ? strrchr(argument, '=') : NULL;

    if (equals)
        *equals = 0;
    if (!*argument)
        command_misuse("--run takes LABEL or LABEL=START");
    *APPEND(request->runs, request->run_count) =
        (struct run_request){argument, instant_of_option(equals ? equals + 1 : NULL)};
}

/* Before any --run, each file is a run of its own, and marks are those of the file before them. */
static void assign_runs(struct request *request, const struct pending *pending)
{
    bool named = false;

    for (size_t i = 0; i < pending->word_count; i++) {
        const struct word *word = &pending->words[i];

        named |= word->kind == WORD_RUN;
        if (word->kind == WORD_RUN || (pending->align && !named && word->kind == WORD_FILE))
            add_run(request, word->text, named);
        if (word->kind != WORD_RUN)
            *APPEND(request->files, request->file_count) =
                (struct file_request){word->text, word->kind == WORD_MARKS,
                                      request->run_count ? request->run_count - 1 : 0, NULL};
        if (word->kind == WORD_RUN && (i + 1 == pending->word_count || word[1].kind == WORD_RUN))
            command_misuse("no file follows --run %s", word->text);
    }
    if (pending->align && (request->clock || request->start.kind))
        command_misuse("aligned runs have no common clock; leave out --clock and --start");
}

static void read_times(struct request *request, const struct pending *pending)
{
    struct instant last;
    struct instant *instants[] = {&request->from, &request->to, &request->start, &request->end,
                                  &last};

    for (size_t i = 0; i < COUNT(instants); i++)
        *instants[i] = instant_of_option(pending->times[i]);
    if (last.kind && (last.kind != INSTANT_ELAPSED || last.micros <= 0))
        command_misuse("--last takes a duration such as 90s, 5min or 2h");
    request->last = last.micros;
    for (size_t i = 0; pending->align && i < COUNT(instants); i++)
        if (instants[i]->kind && instants[i]->kind != INSTANT_ELAPSED)
            command_misuse("aligned runs have no common clock; give '%s' as a time since the start",
                           pending->times[i]);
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

static void choose_format(struct plot_options *options, const struct pending *pending)
{
    struct request *request = &options->request;
    bool to_stdout = strcmp(options->path, "-") == 0;
    const char *ending = strrchr(basename(options->path), '.');

    request->on_terminal = to_stdout && isatty(STDOUT_FILENO);
    const char *type = pending->type          ? pending->type
                       : ending               ? ending + 1
                       : pending->pages       ? "ps"
                       : request->on_terminal ? "term"
                                              : "png";

    if (!(options->format = picture_format_for(type)))
        command_misuse("cannot write '%s'; give -T png, svg, ps, html or term", type);
    bool is_text = request->is_text = options->format->draw == terminal_draw;

    if (pending->pages && !text_among(text_of(type), picture_pages.types))
        command_misuse("--pages writes ps, not %s", type);
    if (pending->pages)
        options->format = &picture_pages;
    if (request->on_terminal && !is_text)
        command_misuse("stdout is a terminal; name a file with -o");
    if (request->follow && to_stdout && !is_text)
        command_misuse("--follow needs a terminal, or a file named with -o");
    if (pending->size)
        read_size(request, pending->size,
                  is_text ? (struct box){20, 6, 1000, 1000} : PICTURE_SIZES);
}

void plot_options_parse(struct plot_options *options, int argc, char **argv, const char *help)
{
    struct pending pending = {0};

    *options = (struct plot_options){.path = "-"};
    take_all(options, &pending, argc, argv, help);
    read_times(&options->request, &pending);
    assign_runs(&options->request, &pending);
    choose_format(options, &pending);
    free(pending.words);
}
