#include "record/output/binary.h"

/* A window of random bytes has 26 non-text bytes on average. */
constexpr int WINDOW = 256;
constexpr int FEWEST_NONTEXT = 8;
constexpr int SHORTEST_LINE = 4;

/* The control characters that text may have are BEL to CR, SO, SI and ESC. */
static inline bool is_nontext(unsigned char byte)
{
    return (byte < '\a') | ((byte > 0x0f) & (byte < ' ') & (byte != '\033')) | (byte == 0x7f) |
           (byte == 0xff);
}

static unsigned count_nontext(struct text window)
{
    unsigned char padded[WINDOW];
    unsigned short count = 0;

    /* A fixed length lets the compiler vectorise the loop. */
    memset(padded, ' ', WINDOW);
    memcpy(padded, window.at, window.length);
    for (size_t i = 0; i < WINDOW; i++)
        count += is_nontext(padded[i]);
    return count;
}

static struct text window_at(struct text bytes, size_t at)
{
    return (struct text){bytes.at + at, bytes.length - at < WINDOW ? bytes.length - at : WINDOW};
}

/* The text ends with the last complete line before the non-text bytes. */
struct text binary_take_text(struct text *rest)
{
    struct text bytes = *rest;

    for (size_t at = 0; at < bytes.length; at += WINDOW) {
        if (count_nontext(window_at(bytes, at)) < FEWEST_NONTEXT)
            continue;
        size_t first = at < WINDOW ? 0 : at - WINDOW;

        while (!is_nontext((unsigned char)bytes.at[first]))
            first++;
        const char *newline = memrchr(bytes.at, '\n', first);

        *rest = text_after(bytes, first);
        return text_between(bytes.at, newline ? newline + 1 : bytes.at);
    }
    *rest = text_after(bytes, bytes.length);
    return bytes;
}

/* Whether a byte is invalid UTF-8 here. `due` counts the continuation bytes to come. */
static bool breaks_utf8(int *due, unsigned char byte)
{
    bool continues = (byte & 0xc0) == 0x80, breaks = continues != (*due > 0);

    *due = continues ? *due - (*due > 0) : (byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0);
    return breaks;
}

/* Compressed data can go long without a non-text byte, but is hardly ever valid UTF-8 with blanks.
 * So binary data ends only before a whole window of such text, or a final line of it. */
void binary_skip_data(struct text *rest)
{
    size_t length = 0;
    bool has_blank = false;
    int due = 0;

    for (size_t at = 0; at < rest->length && (at < length + WINDOW || !has_blank); at++) {
        unsigned char byte = (unsigned char)rest->at[at];

        has_blank |= is_blank(rest->at[at]);
        if (breaks_utf8(&due, byte) || is_nontext(byte)) {
            length = at + 1;
            has_blank = false;
        }
    }
    size_t left = rest->length - length;

    if (!has_blank ||
        (length && left < WINDOW && (left < SHORTEST_LINE || !text_ends(*rest, "\n"))))
        length = rest->length;
    *rest = text_after(*rest, length);
}
