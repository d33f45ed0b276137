#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/word.h"

constexpr int DAMAGE_SHOWN = 5;
constexpr int LONGEST_CAUSE = 2048;
constexpr int MOMENT = 250; /* milliseconds */

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void input_attach(struct input *input, int descriptor, const char *name)
{
    *input = (struct input){.name = name, .growing = getenv("TELEMETRY_GROWING")};
    chunks_open(&input->chunks, descriptor);
    input->next = input->whole = input->end = input->chunks.buffer;
}

void input_borrow(struct input *input, int descriptor, const char *name)
{
    input_attach(input, descriptor, name);
    input->chunks.source.borrowed = true;
}

void input_of_bytes(struct input *input, struct text bytes, const char *name)
{
    input_borrow(input, -1, name);
    input->chunks.source.bytes = bytes;
}

bool input_open(struct input *input, const char *path)
{
    return input_open_noted(input, path, NULL);
}

bool input_open_noted(struct input *input, const char *path, char **notes)
{
    bool standard = strcmp(path, "-") == 0;
    int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);

    if (descriptor < 0) {
        *input = (struct input){.name = path, .notes = notes, .chunks.source.descriptor = -1};
        input_fail(input, "%s", strerror(errno));
        return false;
    }
    input_attach(input, descriptor, standard ? "stdin" : path);
    input->notes = notes;
    return true;
}

/* `line` is 0 for what is said of the whole file. */
static void tell(const struct input *input, long line, const char *message)
{
    char place[32] = "";

    if (line)
        snprintf(place, sizeof place, ":%ld", line);
    if (input->notes)
        memory_append(input->notes, "\n", "%s: %s", place, message);
    else
        report("%s%s: %s", input->name, place, message);
}

bool input_close(struct input *input)
{
    char total[64];

    if (input->damaged > DAMAGE_SHOWN) {
        snprintf(total, sizeof total, "%ld damaged lines in all", input->damaged);
        tell(input, 0, total);
    }
    free(input->sieve);
    chunks_close(&input->chunks);
    free(input->clean_copy);
    return !input->failed;
}

static bool is_full(const struct input *input)
{
    return input->end - input->next >= INPUT_LONGEST_LINE;
}

static void read_more(struct input *input)
{
    const struct source *source = &input->chunks.source;

    if (input->tied && !source_ready(source, 0))
        output_flush(input->tied);
    if (input->tied && input->tied->error) {
        input->failed = true;
        return;
    }

    ptrdiff_t kept = input->end - input->next, whole = input->whole - input->next;
    struct text chunk = chunks_next(&input->chunks, text_between(input->next, input->end));
    const char *newline = memrchr(chunk.at, '\n', chunk.length);

    input->next = chunk.at - kept;
    input->whole = newline ? newline + 1 : input->next + whole;
    input->end = text_end(chunk);
    input->ended = chunk.length == 0;
    /* The rest of a half-written line is yet to come. */
    if (input->ended && input->growing)
        input->end = input->whole > input->next ? input->whole : input->next;
    if (input->ended && source->fault)
        input_fail(input, "%s", source->fault);
    else if (input->ended && source->truncated)
        input_damage(input, "the gzip data is cut short");
}

static void refuse_long_line(struct input *input)
{
    if (memchr(input->next, 0, (size_t)(input->end - input->next)))
        input_fail(input, "holds binary data, not the text of a log");
    else
        input_fail(input, "line %ld is longer than the limit of %d MiB", input->line + 1,
                   INPUT_LONGEST_LINE >> 20);
}

bool input_fill(struct input *input)
{
    while (input->next >= input->whole && !input->ended && !input->failed) {
        if (is_full(input))
            refuse_long_line(input);
        else
            read_more(input);
    }
    return input->next < input->whole && !input->failed;
}

/* The length of the escape sequence with which the text starts (ECMA-48). */
static size_t escape_length(struct text text)
{
    bool is_control_sequence = text_starts(text, "\033[");
    size_t length = is_control_sequence ? 2 : 1;

    while (length < text.length && text.at[length] >= ' ' &&
           text.at[length] < (is_control_sequence ? '@' : '0'))
        length++;
    return length < text.length ? length + 1 : length;
}

static struct text without_escapes(struct input *input, struct text line)
{
    if (!input->clean_copy)
        input->clean_copy = memory_new(INPUT_LONGEST_LINE + CHUNK_LARGEST + TEXT_PADDING, 1);
    char *to = input->clean_copy;

    text_skip(&line, BYTE_ORDER_MARK);
    input->escapes += line.length;
    while (line.length) {
        if (*line.at != '\033')
            *to++ = *line.at;
        line = text_after(line, *line.at == '\033' ? escape_length(line) : 1);
    }
    input->escapes -= (size_t)(to - input->clean_copy);
    return text_between(input->clean_copy, to);
}

static struct text clean(struct input *input, struct text line)
{
    /* A crash leaves NULs where data was lost: only what follows them starts at a line's start. */
    const char *hole = memrchr(line.at, 0, line.length);

    return without_escapes(input, hole ? text_between(hole + 1, text_end(line)) : line);
}

/* Gives the line that starts at `start`, and returns where the one after it starts. */
static const char *line_at(struct input *input, const char *start, struct text *line)
{
    const char *newline = memchr(start, '\n', (size_t)(input->end - start));

    *line = text_between(start, newline ? newline : input->end);
    input->cut = !newline && !text_ends(*line, "\r");
    while (line->length && line->at[line->length - 1] == '\r')
        line->length--;
    input->cleaned = memchr(start, 0, line->length) || memchr(start, '\033', line->length) ||
                     text_starts(*line, BYTE_ORDER_MARK);
    if (!newline && start == input->next && !input->line && !input->cleaned &&
        memchr(start, '\r', line->length))
        input_fail(input, "its lines end in CR alone; convert it with tr '\\r' '\\n'");
    if (input->cleaned)
        *line = clean(input, *line);
    return newline ? newline + 1 : input->end;
}

/* Returns the first newline, CR, NUL, escape or other control character but a tab; or `end`. */
static inline const char *find_odd(const char *at, const char *end)
{
    for (; at < end; at += 16) {
        bytes16 bytes = bytes16_load(at);
        size_t first = bytes16_first((bytes16)(bytes < ' ') & (bytes16)(bytes != '\t'));

        if (first < 16)
            return at + first;
    }
    return end;
}

RARE static bool take_line(struct input *input, struct text *line)
{
    if (!input_fill(input) && (input->failed || input->next == input->end))
        return false;
    const char *start = input->next;

    input->next = line_at(input, start, line);
    input->line++;
    if (input->cleaned && memchr(start, 0, (size_t)(input->next - start)))
        input_damage(input, "NUL bytes; skipped with what stands before them on the line");
    return true;
}

bool input_line(struct input *input, struct text *line)
{
    const char *odd = find_odd(input->next, input->whole);

    if (odd < input->whole && *odd == '\n' && !(*input->next & 0x80)) {
        *line = text_between(input->next, odd);
        input->next = odd + 1;
        input->line++;
        input->cut = input->cleaned = false;
    } else if (!take_line(input, line)) {
        return false;
    }
    if (input->sift)
        input->sift(input, line, SIFT_TAKEN);
    return !input->failed;
}

RARE static bool take_odd_line(struct input *input, struct text *line)
{
    while (input->next >= input->whole && !input->ended && !input->failed && !is_full(input))
        read_more(input);
    if (input->failed || input->next == input->end)
        return false;
    const char *newline = memchr(input->next, '\n', (size_t)(input->end - input->next));

    *line = text_between(input->next, newline ? newline : input->end);
    input->next = newline ? newline + 1 : input->end;
    input->line += !input->cut;
    input->cut = !newline;
    if (memchr(line->at, '\033', line->length) || text_starts(*line, BYTE_ORDER_MARK))
        *line = without_escapes(input, *line);
    while (text_ends(*line, "\r"))
        line->length--;
    input->has_return = memchr(line->at, '\r', line->length);
    return true;
}

bool input_any_line(struct input *input, struct text *line)
{
    const char *odd = find_odd(input->next, input->whole);

    if (odd >= input->whole || *odd != '\n' || input->cut || *input->next & 0x80)
        return take_odd_line(input, line);
    *line = text_between(input->next, odd);
    input->next = odd + 1;
    input->line++;
    input->has_return = false;
    return true;
}

static bool comes_soon(struct input *input)
{
    int64_t start = clock_steady(), left = MOMENT - input->waited / MILLISECONDS(1);
    bool ready = source_ready(&input->chunks.source, left > 0 ? (int)left : 0);

    input->waited += clock_steady() - start;
    return ready;
}

bool input_peek(struct input *input, size_t *offset, struct text *line, enum patience patience)
{
    if (*offset == 0)
        input->waited = 0;
    while (input->next + *offset >= input->whole && !input->ended && !input->failed) {
        if (is_full(input) && *offset == 0)
            refuse_long_line(input);
        if (is_full(input) ||
            (patience == INPUT_BRIEFLY && !input->is_patient && !comes_soon(input)))
            return false;
        read_more(input);
    }
    if (input->failed || input->next + *offset == input->end)
        return false;
    enum sifting sifting = *offset ? SIFT_AHEAD : SIFT_FIRST_AHEAD;

    *offset = (size_t)(line_at(input, input->next + *offset, line) - input->next);
    if (input->sift)
        input->sift(input, line, sifting);
    return !input->failed;
}

void input_note(const struct input *input, const char *format, ...)
{
    char cause[LONGEST_CAUSE];

    FORMAT_INTO(cause, format);
    tell(input, input->line, cause);
}

void input_damage(struct input *input, const char *format, ...)
{
    char cause[LONGEST_CAUSE];

    if (input->failed || ++input->damaged > DAMAGE_SHOWN)
        return;
    FORMAT_INTO(cause, format);
    input_note(input, "%s", cause);
}

/* A title has fewer digits than a damaged sample. */
static bool is_prose(struct text line)
{
    size_t digits = 0, letters = 0;

    for (size_t i = 0; i < line.length; i++) {
        digits += is_digit(line.at[i]);
        letters += is_letter(line.at[i]);
    }
    return digits < 8 || (digits < letters && !is_digit(*line.at));
}

void input_skip(struct input *input, const char *cause, struct text line)
{
    line = text_trim(line);
    if (input->line <= input->preamble && is_prose(line))
        return;
    input_damage(input, "%s; skipped: %.*s", input->cut ? "the last line is cut short" : cause,
                 TEXT_SHOWN(line));
}

void input_fail(struct input *input, const char *format, ...)
{
    char cause[LONGEST_CAUSE];

    FORMAT_INTO(cause, format);
    if (!input->failed)
        tell(input, 0, cause);
    input->failed = true;
}
