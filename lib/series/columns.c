#include "series/columns.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

const struct unit *column_unit(struct text name)
{
    for (const struct unit *unit = units; unit->suffix; unit++)
        if (text_ends(name, unit->suffix))
            return unit;
    return NULL;
}

bool column_is_key(struct text name)
{
    return text_among(name,
                      "host|rank|cpu|gpu|pid|instance|source|event|pe|entry|phase|ranks|container");
}

char *column_escape(struct text text)
{
    char *escaped = memory_new(4 * text.length + TEXT_PADDING, 1);

    column_put_escaped(escaped, text);
    return escaped;
}

char *column_escape_numbered(struct text text, unsigned order)
{
    AUTO_FREE char *numbered =
        memory_format(order > 1 ? "%.*s#%u" : "%.*s", (int)text.length, text.at, order);

    return column_escape(text_of(numbered));
}

char *column_unescape(struct text text)
{
    char *plain = text_copy(text), *to = plain;

    for (const char *at = plain; *at;) {
        const char *letter = at[0] == '\\' && at[1] ? strchr(column_letters, at[1]) : NULL;

        if (letter) {
            *to++ = column_named[letter - column_letters];
            at += 2;
        } else if (at[0] == '\\' && at[1] == 'x' && strspn(at + 2, "0123456789abcdef") >= 2) {
            *to++ = (char)strtol((char[]){at[2], at[3], 0}, NULL, 16);
            at += 4;
        } else {
            *to++ = *at++;
        }
    }
    *to = 0;
    return plain;
}

char *column_words(const char *name)
{
    const struct unit *unit = column_unit(text_of(name));
    char *words = column_unescape(text_of(name));

    if (unit && text_ends(text_of(words), unit->suffix))
        words[strlen(words) - strlen(unit->suffix)] = 0;
    for (char *at = words; (at = strchr(at, '_'));)
        *at = ' ';
    return words;
}

char *column_title(const char *name)
{
    for (const struct column_title *known = column_titles; known->column; known++)
        if (strcmp(known->column, name) == 0)
            return memory_format("%s", known->title);
    return column_words(name);
}

const struct subject *subject_named(const char *name)
{
    const struct subject *subject = subjects;

    while (subject->name && strcmp(subject->name, name) != 0)
        subject++;
    return subject;
}

struct column_group column_group_of(const char *subject, struct text name)
{
    const struct unit *unit = column_unit(name);
    struct column_group group = {.least = -INFINITY, .most = INFINITY};

    for (const struct column_group *known = column_groups; subject && known->subjects; known++)
        if (text_among(text_of(subject), known->subjects) && text_among(name, known->columns))
            return *known;
    if (text_ends(name, "_per_s"))
        group.sample = SAMPLE_MEAN;
    else if (unit && text_among(text_of(unit->quantity), "Memory|Temperature|Clock"))
        group.sample = SAMPLE_READING;
    return group;
}
