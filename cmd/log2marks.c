#include <unistd.h>

#include "base/atomic_write.h"
#include "base/memory.h"
#include "base/message.h"
#include "formats/convert.h"
#include "marks/mark_finder.h"
#include "marks/mark_numbering.h"

static const char help[] =
    "Usage: log2marks [OPTION]... [FILE]...\n"
    "Find phases and repeated steps in a program's stamped output, and write them as marks.\n"
    "Each kind of pattern may be given several times.\n"
    "\n"
    "  -p, --phase PCRE     a line that begins a phase, which the captures name\n"
    "  -s, --step PCRE      a line that ends a step\n"
    "      --step-begin PCRE\n"
    "                       a line that begins a step\n"
    "  -u, --until PCRE     a line that ends a phase\n"
    "      --start TIME     when the program started, as --date takes it\n"
    "      --end TIME       when it ended (default: at the last line)\n"
    "      --stderr FILE    read this log of its stderr beside the others\n"
    "      --flushed        it was asked to write each line at once\n"
    "      --facts FILE     say there, and not on stderr, why marks are left out\n"
    "      --numbered FILE  give marks numbers, and keep their names in FILE\n" FILTER_HELP "\n"
    "Example: log2marks --phase 'Loading (\\w+)' --step 'epoch \\d+' train.log\n";

/* The time also dates a log that has no date, unless another has done so. */
static int64_t time_of_option(const char *name, struct timeline_settings *log)
{
    struct timeline_settings given = {0};

    filter_time_of_option(name, &given);
    if (!log->has_start && given.has_start)
        *log = given;
    return given.has_start ? timeline_start_micros(&given) : MARK_NO_TIME;
}

static void write_reason(struct output *output, const void *reason)
{
    output_format(output, "field\tvalue\nmarks_left_out\t%s\n", (const char *)reason);
}

int main(int argc, char **argv)
{
    char **operands = command_parse(argc, argv, help);
    struct mark_settings settings = {.time = filter_settings_of_options(0).time,
                                     .flushed = option_value("--flushed")};
    struct numbering numbering;
    struct input input, errors;
    const char *errors_path = option_value("--stderr");
    struct mark_notes notes;

    settings.rules = mark_rules_of_options(&settings.rule_count);
    settings.start = time_of_option("--start", &settings.time);
    settings.end = time_of_option("--end", &settings.time);
    if (settings.end != MARK_NO_TIME && settings.end < settings.start)
        command_misuse("--end is before --start");
    numbering_open(&numbering, option_value("--numbered"));
    settings.numbering = numbering.path ? &numbering : NULL;
    bool has_errors = errors_path && input_open(&errors, errors_path), ok = true;
    struct mark_finder *finder =
        mark_finder_open(&settings, STDOUT_FILENO, has_errors ? &errors : NULL);

    for (char **path = command_files(operands); *path; path++)
        ok &= input_open(&input, *path) && mark_finder_read(finder, &input) &&
              !(option_value("--strict") && input.damaged);
    ok &= mark_finder_close(finder, &notes);
    AUTO_FREE char *left_out = notes.left_out, *on_steps = notes.on_steps;

    free(notes.counter);

    if (on_steps)
        report("%s", on_steps);
    if (left_out && option_value("--facts"))
        ok &= atomic_write(option_value("--facts"), write_reason, left_out);
    else if (left_out)
        report("phases or steps are left out: %s", left_out);
    ok &= numbering_close(&numbering);
    ok &= !errors_path || input_close(&errors);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
