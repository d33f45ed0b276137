#include <stdlib.h>
#include <unistd.h>

#include "base/atomic_write.h"
#include "base/memory.h"
#include "base/message.h"
#include "formats/options.h"
#include "marks/mark_finder.h"
#include "marks/mark_numbering.h"

static const char help[] =
    "Usage: log2marks [OPTION]... [FILE]...\n"
    "Find phases and repeated steps in a program's stamped output, and write them as marks.\n"
    "Each kind of pattern may be given several times.\n"
    "\n"
    "  -p, --phase PCRE     a line that begins a phase, which the captures name\n"
    "  -s, --step PCRE      a line that ends a step\n"
    "  -u, --until PCRE     a line that ends a phase\n"
    "      --start TIME     when the program started, as --date takes it\n"
    "      --end TIME       when it ended (default: at the last line)\n"
    "      --stderr FILE    read this log of its stderr beside the others\n"
    "      --flushed        it was asked to write each line at once\n"
    "      --facts FILE     say there, and not on stderr, why marks are left out\n"
    "      --numbered FILE  give marks numbers, and keep their names in FILE\n" FILTER_HELP "\n"
    "Example: log2marks --phase 'Loading (\\w+)' --step 'epoch \\d+' train.log\n";

enum {
    OPTION_START = OPTION_OWN,
    OPTION_END,
    OPTION_STDERR,
    OPTION_FLUSHED,
    OPTION_FACTS,
    OPTION_NUMBERED
};

static const struct option options[] = {
    {"phase", required_argument, NULL, 'p'},
    {"step", required_argument, NULL, 's'},
    {"until", required_argument, NULL, 'u'},
    {"start", required_argument, NULL, OPTION_START},
    {"end", required_argument, NULL, OPTION_END},
    {"stderr", required_argument, NULL, OPTION_STDERR},
    {"flushed", no_argument, NULL, OPTION_FLUSHED},
    {"facts", required_argument, NULL, OPTION_FACTS},
    {"numbered", required_argument, NULL, OPTION_NUMBERED},
    FILTER_OPTIONS,
};

/* The time also dates a log that has no date, unless another has done so. */
static int64_t time_given(const char *option, const char *text, struct timeline_settings *log)
{
    struct timeline_settings given = {0};

    if (!text)
        return MARK_NO_TIME;
    filter_parse_time(option, text, &given);
    if (!log->has_start)
        *log = given;
    return timeline_start_micros(&given);
}

static bool tell_what_is_left_out(char *reason, const char *facts_path)
{
    char *facts = memory_format("field\tvalue\nmarks_left_out\t%s\n", reason ? reason : "");
    bool ok = !reason || !facts_path || atomic_write_bytes(facts_path, text_of(facts));

    if (reason && !facts_path)
        report("phases or steps are left out: %s", reason);
    free(facts);
    free(reason);
    return ok;
}

int main(int argc, char **argv)
{
    static struct mark_settings settings;
    struct filter_settings shared = {0};
    const char *start = NULL, *end = NULL, *errors_path = NULL, *facts = NULL;
    static struct numbering numbering;
    char *left_out;

    for (int option; (option = filter_option(argc, argv, options, help, &shared)) != -1;) {
        if (option == OPTION_START || option == OPTION_END)
            *(option == OPTION_START ? &start : &end) = optarg;
        else if (option == OPTION_STDERR)
            errors_path = optarg;
        else if (option == OPTION_FLUSHED)
            settings.flushed = true;
        else if (option == OPTION_FACTS)
            facts = optarg;
        else if (option == OPTION_NUMBERED)
            numbering_open(settings.numbering = &numbering, optarg);
        else
            *APPEND(settings.rules, settings.rule_count) =
                (struct mark_rule){option == 'p'   ? RULE_PHASE
                                   : option == 's' ? RULE_STEP
                                                   : RULE_UNTIL,
                                   optarg};
    }
    settings.time = shared.time;
    settings.start = time_given("--start", start, &settings.time);
    settings.end = time_given("--end", end, &settings.time);
    if (end && settings.end < settings.start)
        command_misuse("--end is before --start");

    struct input input, errors;
    bool has_errors = errors_path && input_open(&errors, errors_path);
    bool ok = has_errors || !errors_path;
    struct mark_finder *finder =
        mark_finder_open(&settings, STDOUT_FILENO, has_errors ? &errors : NULL);

    for (char **path = command_files(argv); *path; path++)
        ok &= input_open(&input, *path) && mark_finder_read(finder, &input) &&
              !(shared.strict && input.damaged);
    ok &= mark_finder_close(finder, &left_out);
    ok &= tell_what_is_left_out(left_out, facts);
    ok &= numbering_close(&numbering);
    if (has_errors) {
        input_close(&errors);
        ok &= !errors.failed;
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
