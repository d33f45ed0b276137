#include "base/utf8.h"

#include "base/memory.h"

uint32_t utf8_take(const char **text)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)(*text)++;
    int more = *at < 0x80   ? 0
               : *at < 0xc0 ? 4
               : *at < 0xe0 ? 1
               : *at < 0xf0 ? 2
               : *at < 0xf8 ? 3
                            : 4;
    uint32_t code = more ? *at & 0x3fU >> more : *at;

    for (int i = 1; i <= more; i++) {
        if (more == 4 || (at[i] & 0xc0) != 0x80)
            return UTF8_REPLACEMENT;
        code = code << 6 | (at[i] & 0x3f);
    }
    /* Overlong forms, codes beyond Unicode, surrogates, and U+FFFE and U+FFFF. */
    if (code < least[more] || code > 0x10ffff || code >> 11 == 0x1b || code >> 1 == 0x7fff)
        return UTF8_REPLACEMENT;
    *text += more;
    return code < ' ' || (code >= 0x7f && code < 0xa0) ? ' ' : code;
}

char *utf8_clean(const char *text)
{
    char *clean = memory_new(3 * strlen(text) + 1, 1), *to = clean;

    while (*text) {
        const char *start = text;
        uint32_t code = utf8_take(&text);

        if (code == UTF8_REPLACEMENT || code == ' ')
            to = stpcpy(to, code == ' ' ? " " : "\ufffd");
        else
            to = mempcpy(to, start, (size_t)(text - start));
    }
    return clean;
}

size_t utf8_length(const char *text)
{
    size_t length = 0;

    for (; *text; length++)
        utf8_take(&text);
    return length;
}

void utf8_write_markup(struct output *output, const char *text)
{
    AUTO_FREE char *clean = utf8_clean(text);

    for (const char *at = clean; *at; at++)
        output_text(output, *at == '<'   ? text_of("&lt;")
                            : *at == '>' ? text_of("&gt;")
                            : *at == '&' ? text_of("&amp;")
                                         : (struct text){at, 1});
}
