#include "runs/last_lines.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/folder.h"
#include "base/input.h"
#include "base/memory.h"
#include "base/utf8.h"

constexpr int TAIL_BYTES = 64 << 10;
constexpr int LONGEST_LINE = 300;

/* Returns whether the input starts in mid-line. A gzipped log has to be read from its start. */
static bool open_tail(struct input *input, int file, const char *path, char buffer[TAIL_BYTES])
{
    off_t start = text_ends(text_of(path), ".gz") ? 0 : lseek(file, 0, SEEK_END) - TAIL_BYTES;
    ssize_t count = start > 0 ? pread(file, buffer, TAIL_BYTES, start) : 0;

    lseek(file, 0, SEEK_SET);
    if (count > 0)
        input_of_bytes(input, (struct text){buffer, (size_t)count}, path);
    else
        input_borrow(input, file, path);
    return count > 0;
}

char *last_lines_read(const char *path, size_t count, double *time)
{
    /* A link in someone else's folder could lead to any of the user's own files. */
    int file = is_filled_file(path) ? open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC) : -1;

    if (file < 0)
        return NULL;
    AUTO_FREE char *buffer = memory_new(TAIL_BYTES + TEXT_PADDING, 1);
    AUTO_FREE char (*kept)[LONGEST_LINE + 1] = memory_new(count, sizeof *kept);
    struct input input;
    char *lines = NULL;
    size_t seen = 0;
    bool is_rest = open_tail(&input, file, path, buffer);

    for (struct text line; input_any_line(&input, &line); is_rest = input.cut) {
        struct text stamp = text_word(&line);

        if (is_rest || !text_trim(line).length)
            continue;
        line = text_after(line, 1);
        *(char *)mempcpy(kept[seen % count], line.at,
                         line.length < LONGEST_LINE ? line.length : LONGEST_LINE) = 0;
        *time = strtod(stamp.at, NULL);
        seen++;
    }
    input_close(&input);
    close(file);
    for (size_t i = seen > count ? seen - count : 0; i < seen; i++) {
        AUTO_FREE char *clean = utf8_clean(kept[i % count]);

        memory_append(&lines, "\n", "%s", clean);
    }
    return lines;
}
