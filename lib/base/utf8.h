/* Users' text, which may be any bytes, made fit to show. */
#pragma once

#include "base/output.h"

constexpr int UTF8_REPLACEMENT = 0xfffd;

/* Takes a character off a string. An invalid byte gives UTF8_REPLACEMENT, and a control character a
 * blank. */
uint32_t utf8_take(const char **text);

/* Returns, as a new string, the characters that utf8_take finds. */
char *utf8_clean(const char *text);

/* How many characters utf8_take finds in a string. */
size_t utf8_length(const char *text);

/* Writes a string, cleaned and escaped, as the text of an element of HTML or SVG. */
void utf8_write_markup(struct output *output, const char *text);
