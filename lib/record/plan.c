#include "record/plan.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <wordexp.h>

#include "base/command.h"
#include "base/instant.h"
#include "base/memory.h"
#include "base/stamp.h"
#include "record/job.h"

/* Less is a size whose unit has been forgotten. */
constexpr int LEAST_SIZE = 10000;

static size_t word_length(const char *text)
{
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

static const char *word_of_option(const char *name)
{
    const char *text = option_value(name);

    if (text && (!*text || text[word_length(text)]))
        command_misuse("%s takes a word, not '%s'", name, text);
    return text;
}

static struct note pair_of(const struct given *option)
{
    size_t length = word_length(option->value);

    if (!length || option->value[length] != '=')
        command_misuse("%s takes a word, '=' and its value, not '%s'", option->name, option->value);
    return (struct note){memory_format("%.*s", (int)length, option->value),
                         option->value + length + 1};
}

static int64_t interval_of_option(const char *name, double least)
{
    const char *text = option_value(name);
    struct instant instant;
    bool elapsed = text && instant_parse(text, &instant) && instant.kind == INSTANT_ELAPSED;
    double seconds = elapsed ? (double)instant.micros / MICROS : NAN;

    if (text && !(seconds >= least && seconds <= HOUR))
        command_misuse("%s takes seconds, from %g to an hour, not '%s'", name, least, text);
    return text ? MILLISECONDS(llround(1000 * seconds)) : 0;
}

static double size_of(const char *text)
{
    static const struct {
        const char *names;
        double bytes;
    } units[] = {{"|B", 1},      {"k|kB", 1e3},   {"M|MB", 1e6},   {"G|GB", 1e9},
                 {"T|TB", 1e12}, {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}};
    char *unit;
    double number = strtod(text, &unit);

    if (strcmp(text, "none") == 0)
        return INFINITY;
    for (size_t i = 0; i < COUNT(units); i++) {
        double size = number * units[i].bytes;

        if (text_among(text_trim(text_of(unit)), units[i].names) && size >= LEAST_SIZE &&
            size < 1e18)
            return size;
    }
    command_misuse("--max-size takes a size of 10k or more, such as 500M or 2G, or none; not '%s'",
                   text);
}

static void add_collector(struct collectors *collectors, enum collector_role role, struct note pair)
{
    for (size_t i = 0; i < collectors->count; i++)
        if (strcmp(collectors->all[i].kind, pair.field) == 0)
            command_misuse("a run has a log called %s already", pair.field);
    *APPEND(collectors->all, collectors->count) =
        (struct collector){.role = role, .kind = pair.field, .command = pair.value};
}

static void set_sample_bytes(struct collectors *collectors, char *list)
{
    char *at = list;

    for (size_t i = 0; i < COUNT(collectors->all->bytes) && collectors->count && is_digit(*at);
         i++) {
        collectors->all[collectors->count - 1].bytes[i] = strtod(at, &at);
        at += *at == ',';
    }
    if (*at)
        command_misuse("--bytes follows a collector, and takes up to three numbers, not '%s'",
                       list);
}

/* Takes an option that may be given several times. */
static void take_repeated(struct plan *plan, const struct given *option)
{
    static const char *const roles[] = {
        [COLLECTOR_STEADY] = "--collect", [COLLECTOR_FINE] = "--fine",
        [COLLECTOR_ONCE] = "--once",      [COLLECTOR_HELPER] = "--helper",
        [COLLECTOR_BESIDE] = "--beside",  [COLLECTOR_WHOLE] = "--whole"};

    for (enum collector_role role = 0; role < COUNT(roles); role++)
        if (option_is(option, roles[role]))
            add_collector(&plan->collectors, role, pair_of(option));
    if (option_is(option, "--bytes"))
        set_sample_bytes(&plan->collectors, option->value);
    else if (option_is(option, "--say"))
        memory_append(&plan->remarks, "\n", "%s", option->value);
    else if (option_is(option, "--note"))
        *APPEND(plan->notes, plan->note_count) = pair_of(option);
}

/* The command is the words into which a shell would split --words, and then the operands. */
static void set_command(struct plan *plan, char **operands)
{
    static wordexp_t words;
    char *text = option_value("--words");
    size_t count = 0, given = command_count(operands);
    size_t kept = (size_t)option_integer("--arguments", 0, INT_MAX, text ? (long)given : INT_MAX);

    if (text && (wordexp(text, &words, WRDE_NOCMD) != 0 || !words.we_wordc))
        command_misuse(
            "'%s' is not one program and its first arguments; quote any of |&;<>(){}, or use a script",
            text);
    if (!(plan->typed = text ? text : *operands))
        return;
    for (size_t i = 0; i <= words.we_wordc + given; i++)
        *APPEND(plan->command, count) =
            i < words.we_wordc ? words.we_wordv[i] : operands[i - words.we_wordc];
    plan->arguments = plan->command + (kept < count - 1 ? count - 1 - kept : 1);
}

void plan_of_options(struct plan *plan, char **operands)
{
    pid_t shell = (pid_t)option_integer("--environment-of", 1, INT_MAX, 0);
    char **environment = shell ? job_take_environment(shell) : NULL;

    *plan = (struct plan){
        .environment = environment,
        .pid = (pid_t)option_integer("--pid", 1, INT_MAX, 0),
        .duration = llround(fmin(option_seconds("--duration", 0), 1e9) * (double)NANOS),
        .parent = option_value("--out") ? option_value("--out") : ".",
        .label = option_value("--name"),
        .tree = word_of_option("--tree"),
        .stamped = word_of_option("--stamped"),
        .interval = option_value("--interval") ? interval_of_option("--interval", 0.05) : NANOS,
        .fine_start = !option_value("--interval"),
        .lead = interval_of_option("--lead", 0),
        .max_size = size_of(option_value("--max-size") ? option_value("--max-size") : "1G"),
        .no_output = option_value("--no-output"),
        .flush = option_value("--flush"),
        .shared = option_value("--shared"),
        .compress = option_value("--compress"),
        .afterwards = option_value("--then"),
        .later = option_value("--later"),
    };
    for (const struct given *option = options_given(); option->name; option++)
        take_repeated(plan, option);
    set_command(plan, operands);
    if (!*plan->parent)
        command_misuse("--out names no folder");
    if (!plan->command == !(plan->pid || plan->duration))
        command_misuse(plan->command ? "--pid and --duration take no command"
                                     : "no command to run");
    if (plan->flush && plan->no_output)
        command_misuse(
            "with --no-output, there are no lines to --flush, or to mark a phase or step");
}
