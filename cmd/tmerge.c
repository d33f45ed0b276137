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

int main(int argc, char **argv)
{
    static struct selection selection;
    char **words = command_parse(argc, argv, help);
    struct output output;
    struct merge merge = {.output = &output, .key = words[0], .wanted = &selection.common};
    struct input input;
    bool ok = true;

    selection_of_options(&selection);
    if (command_count(words) < 3 || command_count(words) % 2 == 0 || !*merge.key ||
        strpbrk(merge.key, " \t\n,;"))
        command_misuse("give the name of a key, and then a value before each file");
    output_open(&output, STDOUT_FILENO);
    for (char **pair = words + 1; *pair && !output.error; pair += 2) {
        input_open(&input, pair[1]);
        input.tied = &output;
        merge_add(&merge, &input, pair[0]);
        ok &= input_close(&input);
    }
    names_free(&merge.columns);
    return output_finish(&output) && ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
