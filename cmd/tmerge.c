#include <stdlib.h>
#include <unistd.h>

#include "base/command.h"
#include "series/merge.h"

static const char help[] =
    "Usage: tmerge [OPTION]... KEY VALUE FILE [VALUE FILE]...\n"
    "Make one series of several, with a new key that has VALUE in the rows of FILE.\n"
    "\n"
    "  -w, --where KEY=LIST only these keys, or with != all others: pid=all\n" COMMAND_HELP "\n"
    "Example: tmerge host node1 a.tsv node2 b.tsv | tplot -o hosts.png\n";

static const struct option options[] = {{"where", required_argument, NULL, 'w'}, COMMAND_OPTIONS};

int main(int argc, char **argv)
{
    static struct selection selection;
    struct output output;
    struct input input;
    bool ok = true;

    for (int option; (option = command_option(argc, argv, options, help)) != -1;)
        selection_take_option(&selection, option, optarg);
    char **words = command_files(argv);
    struct merge merge = {.output = &output, .key = words[0], .wanted = &selection.common};

    if (argc - optind < 3 || (argc - optind) % 2 == 0 || !*merge.key ||
        strpbrk(merge.key, " \t\n,;"))
        command_misuse("give the name of a key, and then a value before each file");
    output_open(&output, STDOUT_FILENO);
    for (char **pair = words + 1; *pair && !output.error; pair += 2) {
        if (!input_open(&input, pair[1])) {
            ok = false;
            continue;
        }
        input.tied = &output;
        merge_add(&merge, &input, pair[0]);
        input_close(&input);
        ok &= !input.failed;
    }
    names_free(&merge.columns);
    return output_finish(&output) && ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
