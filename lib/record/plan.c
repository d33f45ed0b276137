#include "record/plan.h"

#include <math.h>
#include <stdlib.h>
#include <wordexp.h>

#include "base/clock.h"
#include "base/command.h"
#include "base/instant.h"
#include "base/memory.h"
#include "base/stamp.h"

/* Less is a size whose unit has been forgotten. */
enum { LEAST_SIZE = 10000 };

static size_t word_length(void)
{
    return strspn(optarg, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

const char *plan_word_argument(const char *option)
{
    if (!*optarg || optarg[word_length()])
        command_misuse("%s takes a word, not '%s'", option, optarg);
    return optarg;
}

struct note plan_pair_argument(const char *option)
{
    size_t length = word_length();

    if (!length || optarg[length] != '=')
        command_misuse("%s takes a word, '=' and its value, not '%s'", option, optarg);
    return (struct note){memory_format("%.*s", (int)length, optarg), optarg + length + 1};
}

int64_t plan_duration_argument(const char *option)
{
    return llround(fmin(instant_seconds_of_option(option, optarg), 1e9) * (double)NANOS);
}

int64_t plan_seconds_argument(const char *option, double least)
{
    struct instant instant;
    bool elapsed = instant_parse(optarg, &instant) && instant.kind == INSTANT_ELAPSED;
    double seconds = elapsed ? (double)instant.micros / MICROS : NAN;

    if (!(seconds >= least && seconds <= HOUR))
        command_misuse("%s takes seconds, from %g to an hour, not '%s'", option, least, optarg);
    return MILLISECONDS(llround(1000 * seconds));
}

double plan_size_argument(const char *option)
{
    static const struct {
        const char *names;
        double bytes;
    } units[] = {{"|B", 1},      {"k|kB", 1e3},   {"M|MB", 1e6},   {"G|GB", 1e9},
                 {"T|TB", 1e12}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}};
    char *unit;
    double number = strtod(optarg, &unit);

    if (strcmp(optarg, "none") == 0)
        return INFINITY;
    for (size_t i = 0; i < COUNT(units); i++) {
        double size = number * units[i].bytes;

        if (text_among(text_trim(text_of(unit)), units[i].names) && size >= LEAST_SIZE &&
            size < 1e18)
            return size;
    }
    command_misuse("%s takes a size of 10k or more, such as 500M or 2G, or none; not '%s'", option,
                   optarg);
}

void plan_add_collector(struct plan *plan, enum collector_role role, const char *option)
{
    struct note pair = plan_pair_argument(option);

    for (size_t i = 0; i < plan->collectors.count; i++)
        if (strcmp(plan->collectors.all[i].kind, pair.field) == 0)
            command_misuse("a run has a log called %s already", pair.field);
    *APPEND(plan->collectors.all, plan->collectors.count) =
        (struct collector){.role = role, .kind = pair.field, .command = pair.value};
}

void plan_set_sample_bytes(struct plan *plan)
{
    char *at = optarg;

    for (size_t i = 0;
         i < COUNT(plan->collectors.all->bytes) && plan->collectors.count && is_digit(*at); i++) {
        plan->collectors.all[plan->collectors.count - 1].bytes[i] = strtod(at, &at);
        at += *at == ',';
    }
    if (*at)
        command_misuse("--bytes follows a collector, and takes up to three numbers, not '%s'",
                       optarg);
}

void plan_set_words(struct plan *plan, const char *text, char *const *arguments)
{
    static wordexp_t words;
    char **command = NULL;
    size_t count = 0;

    if (wordexp(text, &words, WRDE_NOCMD) != 0 || !words.we_wordc)
        command_misuse("'%s' is not one program and its first arguments; put more in a script",
                       text);
    for (size_t i = 0; i < words.we_wordc; i++)
        *APPEND(command, count) = words.we_wordv[i];
    do
        *APPEND(command, count) = *arguments;
    while (*arguments++);
    plan->command = command;
    plan->arguments = command + words.we_wordc;
}
