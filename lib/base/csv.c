#include "base/csv.h"

char csv_separator(struct text line)
{
    /* The comma is tried last, as it is the decimal mark where semicolons or tabs separate. */
    if (csv_split(line, ';', NULL, 0) > 1)
        return ';';
    return csv_split(text_trim(line), '\t', NULL, 0) > 1 && !text_find(line, ",\t") ? '\t' : ',';
}

static const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && *at == ' ')
        at++;
    return at;
}

/* Returns the quote that closes the field that opens at `at`, or NULL if it is no quoted field. */
static const char *closing_quote(const char *at, const char *end, char separator)
{
    if (at == end || *at != '"')
        return NULL;
    while ((at = memchr(at + 1, '"', (size_t)(end - at - 1))) && at + 1 < end && at[1] == '"')
        at++;
    if (!at)
        return NULL;
    const char *after = skip_spaces(at + 1, end);

    return after == end || *after == separator ? at : NULL;
}

size_t csv_split(struct text line, char separator, struct text *fields, size_t room)
{
    const char *at = line.at, *end = text_end(line);

    for (size_t count = 1;; count++, at++) {
        const char *start = skip_spaces(at, end);
        const char *quote = closing_quote(start, end, separator);

        for (at = quote ? quote : start; at < end && *at != separator;)
            at++;
        if (count <= room)
            fields[count - 1] =
                text_trim(quote ? text_between(start + 1, quote) : text_between(start, at));
        if (at == end)
            return count;
    }
}
