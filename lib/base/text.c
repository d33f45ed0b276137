#include "base/text.h"

#include <strings.h>

#include "base/memory.h"

size_t text_words(struct text text, struct text *words, size_t room)
{
    size_t count = 0;

    for (struct text word; (word = text_word(&text)).length; count++)
        if (count < room)
            words[count] = word;
    return count;
}

bool text_split(struct text *rest, char separator, struct text *piece)
{
    if (!rest->at)
        return false;
    const char *end = memchr(rest->at, separator, rest->length);

    *piece = end ? text_between(rest->at, end) : *rest;
    *rest = end ? text_after(*rest, piece->length + 1) : (struct text){0};
    return true;
}

bool text_ends(struct text text, const char *suffix)
{
    size_t length = strlen(suffix);

    return text.length >= length && text_is(text_after(text, text.length - length), suffix);
}

const char *text_find(struct text text, const char *string)
{
    return memmem(text.at, text.length, string, strlen(string));
}

bool text_among(struct text text, const char *list)
{
    for (const char *end;; list = end + 1) {
        end = strchrnul(list, '|');
        if ((size_t)(end - list) == text.length && strncasecmp(list, text.at, text.length) == 0)
            return true;
        if (!*end)
            return false;
    }
}

bool text_is_digits(struct text text)
{
    return text.length && text_count_digits(text) == text.length;
}

bool text_names_program(struct text name, const char *wanted)
{
    if (!text_ends(name, wanted))
        return false;
    size_t before = name.length - strlen(wanted);

    return before == 0 || name.at[before - 1] == '/' || name.at[before - 1] == '\\';
}

char *text_copy(struct text text)
{
    char *copy = memory_new(text.length + TEXT_PADDING, 1);

    return text.length ? memcpy(copy, text.at, text.length) : copy;
}
