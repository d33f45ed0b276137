#include "runs/options.h"

#include "base/command.h"
#include "base/memory.h"
#include "base/pattern.h"
#include "formats/filter.h"

void operand_take_option(struct operand_options *options, int option)
{
    if (option == 'g') {
        options->gpus = (int)command_integer("--gpus", 1, MOST_GPUS);
    } else if (option == RUN_OPTION_LAST) {
        options->last = instant_seconds_of_option("--last", optarg);
    } else {
        enum rule_role role = (enum rule_role)(option - RUN_OPTION_RULE);

        if (!*optarg)
            command_misuse("%s needs a value", mark_rule_options[role]);
        pattern_free(pattern_compile(mark_rule_options[role], optarg));
        *APPEND(options->rules, options->rule_count) = (struct mark_rule){role, optarg};
    }
}
