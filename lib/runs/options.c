#include "runs/options.h"

#include "base/command.h"
#include "formats/filter.h"

struct operand_options operand_options_of_command(void)
{
    struct operand_options options = {
        .last = option_seconds("--last", 0),
        .gpus = (int)option_integer("--gpus", 1, MOST_GPUS, 0),
        .quiet = option_value("--quiet"),
        .strict = option_value("--strict"),
    };

    options.rules = mark_rules_of_options(&options.rule_count);
    return options;
}
