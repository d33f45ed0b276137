#include "collect/poller.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/report.h"

struct polled_file {
    const char *path;
    int descriptor;
    char *buffer;
    size_t room, size;
};

/* The kernel writes a file of /proc anew whenever it is read from its start. */
static bool read_again(struct polled_file *file)
{
    ssize_t count;

    file->size = 0;
    do {
        if (file->size == file->room)
            file->buffer = memory_resize(file->buffer, file->room = 2 * file->room + 4096, 1);
        count = pread(file->descriptor, file->buffer + file->size, file->room - file->size,
                      (off_t)file->size);
        file->size += count > 0 ? (size_t)count : 0;
    } while (count > 0);
    return count == 0;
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

static void write_sample(struct output *output, const struct poller *poller,
                         const struct polled_file *files, size_t count, int64_t time)
{
    char stamp[CLOCK_TEXT_ROOM];

    clock_stamp(stamp, time);
    output_text(output, text_of(stamp));
    if (poller->interval % NANOS)
        output_format(output, ".%03d", (int)(time % NANOS / MILLISECONDS(1)));
    for (const struct polled_file *file = files; file < files + count; file++) {
        struct text content = {file->buffer, file->size};

        if (poller->keys) {
            write_keys(output, content, poller->keys);
        } else {
            content.length -= text_ends(content, "\n");
            output_text(output, text_of("\n"));
            output_text(output, content);
        }
    }
    output_text(output, text_of("\n"));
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
    struct polled_file *files = NULL;
    struct output output;
    size_t count = 0;
    bool sound = true;

    for (char *const *path = poller->paths; *path; path++)
        *APPEND(files, count) = (struct polled_file){.path = *path, .descriptor = -1};
    output_open(&output, STDOUT_FILENO);
    for (long done = 0; sound && !output.error && (!poller->count || done < poller->count);
         done++) {
        /* On multiples of the interval, stamps in whole seconds are true and never drift. */
        if (done)
            clock_sleep(poller->interval - clock_real() % poller->interval);
        int64_t time = clock_real();

        if ((sound = read_all(files, count)))
            write_sample(&output, poller, files, count, time);
    }
    for (size_t i = 0; i < count; i++)
        free(files[i].buffer);
    free(files);
    return output_finish(&output) && sound;
}
