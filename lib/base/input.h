/* A file as lines, and messages about them.
 *
 * Lines come padded, without their LF or CRLF, and without what only a terminal or an editor put
 * there: escape sequences and byte-order marks. A line is valid until the next is asked for. */
#pragma once

#include "base/chunks.h"
#include "base/output.h"

constexpr int INPUT_LONGEST_LINE = CHUNK_MOST_KEPT;

/* How long a look ahead waits for a live log: a moment in all, or for as long as it takes. */
enum patience { INPUT_BRIEFLY, INPUT_FOREVER };

enum sifting { SIFT_TAKEN, SIFT_FIRST_AHEAD, SIFT_AHEAD };

constexpr int INPUT_LONGEST_STAMP = 96;

struct input {
    const char *name;
    long line;           /* the number of the current line */
    bool cut;            /* that line is the last, and has no newline */
    bool cleaned;        /* it is a cleaned copy, and not in the buffer */
    bool has_return;     /* it has a CR before its end; only input_any_line says so */
    size_t escapes;      /* how many bytes of escape sequences have been taken out so far */
    long preamble;       /* up to this line, prose is a title or noise and no damage */
    long damaged;        /* how many lines were reported as damaged */
    bool growing;        /* the file is still written, so a last line with no newline is left out */
    bool failed;         /* reading cannot go on, and the cause has been reported */
    struct output *tied; /* is flushed before waiting for input; its failure ends the input */

    char **notes;    /* a list that gets the messages, a line each, in place of stderr; or NULL */
    bool is_patient; /* every look ahead waits for as long as it takes */

    /* Takes a prefix off each line, and empties those of other tools. It may set `stamp`, which is
     * then the time of the next sample that has none of its own. `sieve` is freed at the end. */
    void (*sift)(struct input *input, struct text *line, enum sifting sifting);
    struct sieve *sieve;
    char stamp[INPUT_LONGEST_STAMP + TEXT_PADDING];
    size_t stamp_length;

    struct chunks chunks;
    bool ended;
    int64_t waited;                 /* nanoseconds, in the current look ahead */
    const char *next, *whole, *end; /* `whole` is just past the last newline */
    char *clean_copy;
};

/* Opens a file, or stdin for "-". If it cannot, it says why and returns false; the input has then
 * failed, and may be read and closed as any other. */
bool input_open(struct input *input, const char *path);

/* Likewise, with `notes` set from the start. */
bool input_open_noted(struct input *input, const char *path, char **notes);

/* Reads from a descriptor, which input_close closes. */
void input_attach(struct input *input, int descriptor, const char *name);

/* Reads from a descriptor that stays open. Nothing is mapped, so no truncation raises SIGBUS. */
void input_borrow(struct input *input, int descriptor, const char *name);

/* Reads bytes that are in memory, and stay there until input_close. */
void input_of_bytes(struct input *input, struct text bytes, const char *name);

/* Closes the input, and reports how many damaged lines went unmentioned. False if it has failed. */
bool input_close(struct input *input);

/* Takes the next line. False at the end, and once the input has failed. */
bool input_line(struct input *input, struct text *line);

/* input_line for a program's output, in which nothing is damage: NULs stay, and a line that is too
 * long comes in pieces, each but the last marked as cut. */
bool input_any_line(struct input *input, struct text *line);

/* Looks at the line `*offset` bytes ahead, and moves the offset past it. False at the end, after
 * INPUT_LONGEST_LINE bytes, and when its patience, which is renewed at offset 0, runs out. */
bool input_peek(struct input *input, size_t *offset, struct text *line, enum patience patience);

/* Makes sure that the buffer holds a whole line, if one is left. */
bool input_fill(struct input *input);

/* Says something about the current line. */
[[gnu::format(printf, 2, 3)]] RARE void input_note(const struct input *input, const char *format,
                                                   ...);

/* For a note that is given only once: sets its flag, and returns whether that was clear. */
static inline bool first_time(bool *said)
{
    bool first = !*said;

    *said = true;
    return first;
}

/* Counts the current line as damaged, and reports the first few. */
[[gnu::format(printf, 2, 3)]] RARE void input_damage(struct input *input, const char *format, ...);

/* input_damage for a line that is left out: gives the cause and shows the line. */
RARE void input_skip(struct input *input, const char *cause, struct text line);

/* input_damage for a reading that cannot be, and so becomes nan. */
static inline void input_impossible(struct input *input, const char *column, double value)
{
    input_damage(input, "%s of %.10g is impossible; it is nan", column, value);
}

/* Reports why the file as a whole is of no use, and ends it. */
[[gnu::format(printf, 2, 3)]] RARE void input_fail(struct input *input, const char *format, ...);
