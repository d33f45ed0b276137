/* Pieces of text: a pointer into a buffer that they do not own, and a length. No NUL ends them. */
#pragma once

#include <stdint.h>
#include <string.h>

/* Text is called padded when this many bytes after its end may be read. Lines of input, and so all
 * pieces of them, are padded; code on the path of every row uses that to move whole words. */
constexpr int TEXT_PADDING = 64;

/* Marks a function that few rows need, so that it is not inlined into the loop over rows. */
#define RARE __attribute__((noinline))

struct text {
    const char *at;
    size_t length;
};

/* Where a piece lies in its line. It fits every line of the same shape: see layouts.h. */
struct span {
    uint32_t at, length;
};

/* The arguments for "%.*s" in a message, which shows the start of a long text. */
#define TEXT_SHOWN(text) (int)((text).length < 60 ? (text).length : 60), (text).at

static inline struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

static inline struct text text_between(const char *start, const char *end)
{
    return (struct text){start, (size_t)(end - start)};
}

static inline const char *text_end(struct text text)
{
    return text.at + text.length;
}

static inline struct text text_after(struct text text, size_t count)
{
    return (struct text){text.at + count, text.length - count};
}

static inline struct text text_at(const char *line, struct span span)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): a line has been read. */
    return (struct text){line + span.at, span.length};
}

static inline struct span text_span(const char *line, struct text piece)
{
    return (struct span){(uint32_t)(piece.at - line), (uint32_t)piece.length};
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline bool text_equal(struct text a, struct text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.at, b.at, a.length) == 0);
}

static inline bool text_is(struct text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_starts(struct text text, const char *prefix)
{
    size_t length = strlen(prefix);

    return text.length >= length && memcmp(text.at, prefix, length) == 0;
}

/* Removes `prefix` from the text if it starts so, and says whether it did. */
static inline bool text_skip(struct text *text, const char *prefix)
{
    if (!text_starts(*text, prefix))
        return false;
    *text = text_after(*text, strlen(prefix));
    return true;
}

static inline struct text text_trim_start(struct text text)
{
    while (text.length && is_blank(*text.at))
        text = text_after(text, 1);
    return text;
}

static inline struct text text_trim(struct text text)
{
    text = text_trim_start(text);
    while (text.length && is_blank(text.at[text.length - 1]))
        text.length--;
    return text;
}

/* Returns how many digits the text starts with. */
static inline size_t text_count_digits(struct text text)
{
    size_t count = 0;

    while (count < text.length && is_digit(text.at[count]))
        count++;
    return count;
}

/* Takes the next blank-separated word off `rest`; it is empty when there is none. */
static inline struct text text_word(struct text *rest)
{
    struct text word = *rest = text_trim_start(*rest);

    while (rest->length && !is_blank(*rest->at))
        *rest = text_after(*rest, 1);
    word.length -= rest->length;
    return word;
}

/* Takes the last blank-separated word off `rest`, which is left trimmed. */
static inline struct text text_last_word(struct text *rest)
{
    *rest = text_trim(*rest);
    const char *end = text_end(*rest);

    while (rest->length && !is_blank(rest->at[rest->length - 1]))
        rest->length--;
    struct text word = text_between(text_end(*rest), end);

    *rest = text_trim(*rest);
    return word;
}

/* What follows the last slash of a path; all of it if it has none. */
static inline struct text text_basename(struct text path)
{
    const char *slash = memrchr(path.at, '/', path.length);

    return slash ? text_between(slash + 1, text_end(path)) : path;
}

/* Stores up to `room` blank-separated words, and returns how many the text has. */
size_t text_words(struct text text, struct text *words, size_t room);

/* Takes what comes before the next `separator`, or all that is left, off `rest`. Returns false once
 * the last piece has been taken. */
bool text_split(struct text *rest, char separator, struct text *piece);

bool text_ends(struct text text, const char *suffix);

/* Returns where `string` first stands in the text, or NULL. */
const char *text_find(struct text text, const char *string);

/* Whether the text is one of the items of a "|"-separated list, whatever the case. */
bool text_among(struct text text, const char *list);

/* Whether the text is one or more digits and nothing else. */
bool text_is_digits(struct text text);

/* Whether a program's name is `wanted`, as a whole or in its last path component. */
bool text_names_program(struct text name, const char *wanted);

/* Returns a new, padded and terminated copy. */
char *text_copy(struct text text);
