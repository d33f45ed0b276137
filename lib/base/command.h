/* The command line. A command's options are those that its help lists, in lines such as
 *
 *     "  -o, --out DIR        write there\n"
 *
 * and are asked for by their long names. These functions may end the program. */
#pragma once

#include <stdlib.h>

#include "base/message.h"

/* Besides EXIT_SUCCESS and EXIT_FAILURE. EXIT_FOUND is for a check that has found something. */
constexpr int EXIT_MISUSE = 2;
constexpr int EXIT_FOUND = 3;

/* The last options of every help. */
#define COMMAND_HELP                                                                               \
    "  -h, --help           show this help\n"                                                      \
    "  -V, --version        show the version\n"

/* Reads the options, and deals with --help, --version, --tz and mistakes. Returns the operands, as
 * a list that ends in NULL. From here on, a file that is truncated under its reader ends the
 * program with a message. */
char **command_parse(int argc, char **argv, const char *help);

/* For a program whose operands are another command: the first of them ends the options. */
char **command_parse_prefix(int argc, char **argv, const char *help);

size_t command_count(char *const *operands);

/* The operands, or "-" if there are none. */
char **command_files(char **operands);

/* Reports a wrong command line and exits. */
#define command_misuse(...) (report(__VA_ARGS__), command_exit_misused())
[[noreturn]] void command_exit_misused(void);

/* Creates a file, which must not exist yet, and returns its descriptor. */
int command_create(const char *path);

/* An option as it was given. Its value is "" if it takes none; an operand has the name "". */
struct given {
    const char *name; /* "--out" */
    char *value;
};

/* All of them in their order, up to one with no name. */
const struct given *options_given(void);

/* Whether one has a name in a "|"-separated list. */
bool option_is(const struct given *option, const char *list);

/* The last value of an option, or of any in such a list; NULL if it was not given. */
char *option_value(const char *name);

/* That value, which must be a number in a range; or `otherwise`. */
long option_integer(const char *name, long least, long most, long otherwise);
double option_number(const char *name, double least, double most, double otherwise);
