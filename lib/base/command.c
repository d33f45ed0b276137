#include "base/command.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/message.h"
#include "base/output.h"
#include "base/text.h"
#include "base/zone.h"

static _Noreturn void exit_after_printing(void)
{
    if (fclose(stdout) == 0)
        exit(EXIT_SUCCESS);
    report_fatal("write error: %s", strerror(errno));
}

static _Noreturn void exit_with_hint(void)
{
    fprintf(stderr, "Try '%s --help'.\n", error_program());
    exit(EXIT_MISUSE);
}

static int next_option(int argc, char **argv, const struct option *options, const char *help,
                       const char *mode)
{
    char letters[128], *to = stpcpy(letters, mode);

    for (const struct option *option = options; option->name; option++) {
        if (option->val < 128) {
            *to++ = (char)option->val;
            to = stpcpy(to, option->has_arg ? ":" : "");
        }
    }
    argv[0] = (char *)error_program(); /* for getopt's messages */
    int option = getopt_long(argc, argv, letters, options, NULL);

    if (option == '?')
        exit_with_hint();
    if (option == 'h')
        printf("%s\nSee %s(1) for more.\n", help, program_invocation_short_name);
    else if (option == 'V')
        printf("%s (telemetry) %s\n", program_invocation_short_name, VERSION);
    else
        return option;
    exit_after_printing();
}

int command_option(int argc, char **argv, const struct option *options, const char *help)
{
    return next_option(argc, argv, options, help, "");
}

int command_option_before_operands(int argc, char **argv, const struct option *options,
                                   const char *help)
{
    return next_option(argc, argv, options, help, "+");
}

void command_misuse(const char *format, ...)
{
    char message[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report("%s", message);
    exit_with_hint();
}

long command_integer(const char *option, long least, long most)
{
    char *end;
    long value = strtol(optarg, &end, 10);

    if (end == optarg || *end || value < least || value > most)
        command_misuse("%s takes a whole number from %ld to %ld, not '%s'", option, least, most,
                       optarg);
    return value;
}

double command_number(const char *option, double least, double most)
{
    char *end;
    double value = strtod(optarg, &end);

    if (end == optarg || *end || !(value >= least && value <= most))
        command_misuse("%s takes a number from %g to %g, not '%s'", option, least, most, optarg);
    return value;
}

void command_zone(void)
{
    if (!zone_set(optarg))
        command_misuse("unknown time zone '%s'; give one such as UTC or Europe/Vienna", optarg);
}

int command_create(const char *path)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

    if (descriptor < 0)
        report_fatal("%s: %s", path, strerror(errno));
    return descriptor;
}

static void on_bus_error(int number)
{
    static const char cause[] = ": an input file was truncated or lost while it was being read\n";

    (void)number;
    output_write(STDERR_FILENO, text_of(program_invocation_short_name));
    output_write(STDERR_FILENO, text_of(cause));
    _exit(EXIT_FAILURE);
}

char **command_files(char **argv)
{
    static char *standard_input[] = {"-", NULL};

    sigaction(SIGBUS, &(struct sigaction){.sa_handler = on_bus_error}, NULL);
    return argv[optind] ? argv + optind : standard_input;
}
