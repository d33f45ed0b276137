#include "base/command.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <signal.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/output.h"
#include "base/zone.h"

constexpr int MOST_OPTIONS = 40;
constexpr int LONGEST_NAME = 24;
constexpr int FIRST_WITHOUT_LETTER = 256;

static char names[MOST_OPTIONS][LONGEST_NAME];
static struct option options[MOST_OPTIONS];
static char letters[2 * MOST_OPTIONS + 2];
static struct given *given;

[[noreturn]] static void exit_after_printing(void)
{
    if (fclose(stdout) == 0)
        exit(EXIT_SUCCESS);
    report_fatal("write error: %s", strerror(errno));
}

void command_exit_misused(void)
{
    fprintf(stderr, "Try '%s --help'.\n", error_program());
    exit(EXIT_MISUSE);
}

/* Makes getopt's tables. In the help, an option that takes a value has its name after one blank. */
static void list_options(const char *help, const char *mode)
{
    char *letter = stpcpy(letters, mode);
    int count = 0;

    for (struct text rest = text_of(help), line; text_split(&rest, '\n', &line);) {
        bool has_letter = text_starts(line, "  -");

        if (!has_letter && !text_starts(line, "      --"))
            continue;
        const char *name = strstr(line.at, "--"), *end = name + strcspn(name, " \n");
        bool has_value = *end == ' ' && (isupper(end[1]) || end[1] == '[');

        memcpy(names[count], name, (size_t)(end - name));
        options[count] = (struct option){names[count] + strlen("--"), has_value, NULL,
                                         has_letter ? line.at[3] : FIRST_WITHOUT_LETTER + count};
        letter += has_letter ? sprintf(letter, "%c%s", line.at[3], has_value ? ":" : "") : 0;
        count++;
    }
}

static const char *name_of(int code)
{
    size_t at = 0;

    while (options[at].name && options[at].val != code)
        at++;
    return names[at];
}

static char **parse(int argc, char **argv, const char *help, const char *mode)
{
    static char **operands;
    size_t count = 0, operand_count = 0;

    list_options(help, mode);
    argv[0] = (char *)error_program(); /* for getopt's messages */
    for (int code; (code = getopt_long(argc, argv, letters, options, NULL)) != -1;) {
        if (code == '?')
            command_exit_misused();
        if (code == 'h')
            printf("%s\nSee %s(1) for more.\n", help, program_invocation_short_name);
        if (code == 'V')
            printf("%s (telemetry) %s\n", program_invocation_short_name, VERSION);
        if (code == 'h' || code == 'V')
            exit_after_printing();
        *APPEND(given, count) = (struct given){name_of(code), optarg ? optarg : ""};
    }
    while (optind < argc)
        *APPEND(given, count) = (struct given){"", argv[optind++]};
    (void)APPEND(given, count);
    for (const struct given *each = given; each->name; each++)
        if (!*each->name)
            *APPEND(operands, operand_count) = each->value;
    (void)APPEND(operands, operand_count);
    /* FILE=ZONE is for one log of a pile. */
    for (const struct given *option = given; option->name; option++)
        if (option_is(option, "--tz") && !(strchr(option->value, '=') && strstr(help, "[FILE=]")) &&
            !zone_set(option->value))
            command_misuse("unknown time zone '%s'; give one such as UTC or Europe/Vienna",
                           option->value);
    return operands;
}

static void on_bus_error(int)
{
    static const char cause[] = ": an input file was truncated or lost while it was being read\n";

    output_write(STDERR_FILENO, text_of(program_invocation_short_name));
    output_write(STDERR_FILENO, text_of(cause));
    _exit(EXIT_FAILURE);
}

/* In its mode "-", getopt hands over operands where they stand, with a code that no option has. */
char **command_parse(int argc, char **argv, const char *help)
{
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = on_bus_error}, NULL);
    return parse(argc, argv, help, "-");
}

char **command_parse_prefix(int argc, char **argv, const char *help)
{
    return parse(argc, argv, help, "+");
}

size_t command_count(char *const *operands)
{
    size_t count = 0;

    while (operands[count])
        count++;
    return count;
}

char **command_files(char **operands)
{
    static char *standard_input[] = {"-", NULL};

    return *operands ? operands : standard_input;
}

int command_create(const char *path)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

    if (descriptor < 0)
        report_fatal("%s: %s", path, strerror(errno));
    return descriptor;
}

const struct given *options_given(void)
{
    return given;
}

bool option_is(const struct given *option, const char *list)
{
    return text_among(text_of(option->name), list);
}

char *option_value(const char *name)
{
    char *value = NULL;

    for (const struct given *option = given; option->name; option++)
        value = option_is(option, name) ? option->value : value;
    return value;
}

long option_integer(const char *name, long least, long most, long otherwise)
{
    char *text = option_value(name), *end;
    long value = text ? strtol(text, &end, 10) : otherwise;

    if (text && (end == text || *end || value < least || value > most))
        command_misuse("%s takes a whole number from %ld to %ld, not '%s'", name, least, most,
                       text);
    return value;
}

double option_number(const char *name, double least, double most, double otherwise)
{
    char *text = option_value(name), *end;
    double value = text ? strtod(text, &end) : otherwise;

    if (text && (end == text || *end || !(value >= least && value <= most)))
        command_misuse("%s takes a number from %g to %g, not '%s'", name, least, most, text);
    return value;
}
