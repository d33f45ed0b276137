#include "record/poller.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/output.h"
#include "record/ticker.h"

/* Every Nth sample is complete, so that a log can be read from its middle. */
constexpr int WHOLE_EVERY = 3600;

constexpr int ON_TIME = 5; /* milliseconds */

struct content {
    char *buffer;
    size_t room, size;
};

struct polled_file {
    const char *path;
    int descriptor;
    struct content now, before;
};

/* The kernel writes a file of /proc anew whenever it is read from its start. */
static bool read_again(struct polled_file *file)
{
    struct content next = file->before;
    ssize_t count;

    next.size = 0;
    do {
        if (next.size == next.room)
            next.buffer = memory_resize(next.buffer, next.room = 2 * next.room + 4096, 1);
        count = pread(file->descriptor, next.buffer + next.size, next.room - next.size,
                      (off_t)next.size);
        next.size += count > 0 ? (size_t)count : 0;
    } while (count > 0);
    file->before = file->now;
    file->now = next;
    return count == 0;
}

/* Without the last newline. */
static struct text lines_of(const struct content *content)
{
    struct text text = {content->buffer, content->size};

    text.length -= text_ends(text, "\n");
    return text;
}

static size_t count_lines(struct text text)
{
    size_t count = 0;

    for (struct text line; text_split(&text, '\n', &line);)
        count++;
    return count;
}

/* Only a whole sample can show that a line has gone. */
static bool have_same_lines(const struct polled_file *files, size_t count)
{
    for (const struct polled_file *file = files; file < files + count; file++)
        if (count_lines(lines_of(&file->now)) != count_lines(lines_of(&file->before)))
            return false;
    return true;
}

static void write_lines(struct output *output, const struct poller *poller,
                        const struct polled_file *file, bool whole)
{
    struct text now = lines_of(&file->now), before = lines_of(&file->before), line, old;

    while (text_split(&now, '\n', &line)) {
        if (!whole && text_split(&before, '\n', &old) && text_equal(line, old))
            continue;
        output_text(output, text_of("\n"));
        if (poller->with_paths)
            output_format(output, "%s:", file->path);
        output_text(output, line);
    }
}

static void write_keys(struct output *output, struct text content, const char *keys)
{
    for (struct text line; text_split(&content, '\n', &line);) {
        struct text rest = line, key;

        text_split(&rest, ':', &key);
        for (struct text word; text_among(key, keys) && (word = text_word(&line)).length;) {
            output_text(output, text_of(" "));
            output_text(output, word);
        }
    }
}

/* Rates need the true time of a sample that is off the second, as the first one is. Returns whether
 * the stamp is ahead, and that of the next second. */
static bool write_stamp(struct output *output, const struct poller *poller, int64_t time,
                        bool asked)
{
    char stamp[CLOCK_TEXT_ROOM];
    int milliseconds = (int)(time % NANOS / MILLISECONDS(1));
    bool with_fraction = poller->interval % NANOS || (!poller->keys && milliseconds >= ON_TIME);
    bool is_ahead = asked && poller->keys && !with_fraction;

    clock_stamp(stamp, is_ahead ? ticker_next_second(time) : time);
    output_text(output, text_of(stamp));
    if (with_fraction)
        output_format(output, ".%03d", milliseconds);
    return is_ahead;
}

static void write_sample(struct output *output, const struct poller *poller,
                         const struct polled_file *files, size_t count, bool whole)
{
    for (const struct polled_file *file = files; file < files + count; file++) {
        for (size_t i = 0; i < poller->key_count; i++)
            write_keys(output, lines_of(&file->now), poller->keys[i]);
        if (!poller->keys)
            write_lines(output, poller, file, whole);
    }
    output_text(output, text_of(whole ? "\n" : "\n...\n"));
    output_flush(output);
}

static bool read_all(struct polled_file *files, size_t count)
{
    for (struct polled_file *file = files; file < files + count; file++) {
        if (file->descriptor < 0)
            file->descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
        if (file->descriptor < 0 || !read_again(file)) {
            report("%s: %s", file->path, strerror(errno));
            return false;
        }
    }
    return true;
}

bool poller_run(const struct poller *poller)
{
    AUTO_FREE struct polled_file *files = NULL;
    struct output output;
    size_t count = 0;
    bool ok = true, is_ahead = false;
    bool goes_on = poller->resumes && lseek(STDOUT_FILENO, 0, SEEK_END) > 0;
    struct ticker ticker;

    for (char *const *path = poller->paths; *path; path++)
        *APPEND(files, count) = (struct polled_file){.path = *path, .descriptor = -1};
    ticker_open(&ticker, poller->interval, poller->from_start ? clock_real() / NANOS * NANOS : 0);
    output_open(&output, STDOUT_FILENO);
    for (long done = 0; !output.error && (!poller->count || done < poller->count); done++) {
        bool asked = (done || goes_on) && ticker_wait(&ticker, is_ahead ? NANOS : 0);
        int64_t time = clock_real();

        if (!(ok = read_all(files, count)))
            break;
        is_ahead = write_stamp(&output, poller, time, asked);
        write_sample(&output, poller, files, count,
                     !poller->changed || done % WHOLE_EVERY == 0 || !have_same_lines(files, count));
    }
    for (size_t i = 0; i < count; i++) {
        free(files[i].now.buffer);
        free(files[i].before.buffer);
    }
    return output_finish(&output) && ok;
}
