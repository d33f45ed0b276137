#include "marks/mark_rules.h"

#include "base/command.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/pattern.h"

struct mark_rule *mark_rules_of_options(size_t *count)
{
    static struct mark_rule *rules;

    for (const struct given *option = options_given(); option->name; option++) {
        for (enum rule_role role = 0; role < RULE_ROLES; role++) {
            if (!option_is(option, mark_rule_options[role]))
                continue;
            struct pattern *pattern = pattern_compile(option->name, option->value);

            if (role == RULE_METRIC && !pattern_captures(pattern))
                command_misuse(
                    "--metric '%s' captures nothing; put the number in parentheses, as in 'loss=(\\S+)'",
                    option->value);
            pattern_free(pattern);
            *APPEND(rules, *count) = (struct mark_rule){role, option->value};
        }
    }
    return rules;
}
