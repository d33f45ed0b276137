/* What the commands' command lines have in common. These functions may end the program. */
#pragma once

#include <getopt.h>
#include <stddef.h>

/* The second is for a check that was asked for, and has found what it looks for. */
enum { EXIT_MISUSE = 2, EXIT_FOUND = 3 };

/* The last entries of every table of options, and the last lines of their help. */
#define COMMAND_OPTIONS                                                                            \
    {"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'V'},                         \
    {                                                                                              \
        0                                                                                          \
    }
#define COMMAND_HELP                                                                               \
    "  -h, --help           show this help\n"                                                      \
    "  -V, --version        show the version\n"

/* Returns the next option as getopt_long does, having dealt with --help, --version and mistakes.
 * Options whose value is a letter have that short form. */
int command_option(int argc, char **argv, const struct option *options, const char *help);

/* As command_option, but the first operand ends the options, for it starts another command. */
int command_option_before_operands(int argc, char **argv, const struct option *options,
                                   const char *help);

/* Reports a wrong command line and exits. */
_Noreturn void command_misuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Return the current option's argument, which must be a number in the given range. */
long command_integer(const char *option, long least, long most);
double command_number(const char *option, double least, double most);

/* Makes the current option's argument the time zone. */
void command_zone(void);

/* Creates a file, which must not exist yet, and returns its descriptor. */
int command_create(const char *path);

/* Returns the operands as a list that ends in NULL; "-" if there are none. From here on, a file
 * that is truncated under its reader ends the program with a message. */
char **command_files(char **argv);
