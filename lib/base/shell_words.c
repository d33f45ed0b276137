#include "base/shell_words.h"

#include <string.h>

#include "base/memory.h"

char *shell_quote(char *const *words)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
    size_t size = 1;

    for (char *const *word = words; *word; word++)
        size += 4 * strlen(*word) + 3;
    char *line = memory_new(size, 1), *to = line;

    for (char *const *word = words; *word; word++) {
        const char *quote = **word && !(*word)[strspn(*word, plain)] ? "" : "'";

        to = stpcpy(stpcpy(to, word > words ? " " : ""), quote);
        for (const char *at = *word; *at; at++)
            to = *at == '\'' ? stpcpy(to, "'\\''") : mempcpy(to, at, 1);
        to = stpcpy(to, quote);
    }
    return line;
}

char **shell_split(const char *line)
{
    size_t length = strlen(line), count = 0, room = (length / 2 + 2) * sizeof(char *);
    char **words = memory_new(room + length + 1, 1), *to = (char *)words + room;
    bool is_quoted = false;

    for (const char *at = line; *(at += strspn(at, " ")); *to++ = 0) {
        for (words[count++] = to; *at && (is_quoted || *at != ' '); at++) {
            if (*at == '\'')
                is_quoted = !is_quoted;
            else
                *to++ = *at == '\\' && !is_quoted && at[1] ? *++at : *at;
        }
    }
    return words;
}
