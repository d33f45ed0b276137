#include "record/output/bounded_log.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/output.h"
#include "base/output_gap.h"
#include "record/output/stamper.h"
#include "record/size_limit.h"

constexpr int LEAST_TAIL = 100;
constexpr int MOST_TAIL = 4000000;

/* The share is split in eighths: five for the heads of the logs, one by which the ranks together
 * may overshoot those, and two for the tails, which grow to twice their size between cuts. */
static double eighth(const struct bounded_log *log)
{
    return log->room * log->share / 8;
}

static size_t tail_size(const struct bounded_log *log)
{
    return (size_t)fmax(fmin(eighth(log) / (double)log->ranks, MOST_TAIL), LEAST_TAIL);
}

void bounded_log_open(struct bounded_log *log)
{
    log->descriptor = run_folder_open(log->folder, log->kind);
    log->credit = eighth(log) / (double)log->ranks;
    log->is_open = log->head_ends_line = true;
}

/* The ranks draw on one common share, as often only one of them prints much. */
static bool get_credit(struct bounded_log *log)
{
    AUTO_FREE char *prefix = memory_format("%s_", log->kind);

    if (size_limit_measure(log->folder->descriptor, log->node, prefix) < 5 * eighth(log) &&
        size_limit_measure(log->folder->descriptor, log->node, "") < 0.75 * log->room)
        log->credit = eighth(log) / (double)log->ranks;
    return log->credit > 0;
}

static int append(struct bounded_log *log, struct text bytes)
{
    log->size += (off_t)bytes.length;
    return output_write(log->descriptor, bytes);
}

/* Writes as much of `bytes` as fits in the head, and leaves the rest in `bytes`. */
static int append_to_head(struct bounded_log *log, struct text *bytes, int64_t time)
{
    int error = 0;

    while (bytes->length && !error && !log->is_cut) {
        struct text part = {bytes->at, (size_t)fmin((double)bytes->length, ceil(log->credit))};
        const char *newline = memrchr(part.at, '\n', part.length);

        log->credit -= (double)part.length;
        if (part.length < bytes->length && newline)
            part = text_between(part.at, newline + 1);
        error = append(log, part);
        *bytes = text_after(*bytes, part.length);
        log->head_ends_line = text_ends(part, "\n");
        log->is_cut = log->credit <= 0 && !get_credit(log);
        log->head_size = log->tail_from = log->size;
        log->cut_time = time;
    }
    return error;
}

static int append_gap_mark(struct bounded_log *log)
{
    char stamp[STAMPER_ROOM] = "";

    if (log->is_stamped)
        stamper_put_stamp(stamp, log->cut_time);
    AUTO_FREE char *mark =
        memory_format("%s%s" OUTPUT_GAP "%llu bytes are left out here, for --max-size]\n",
                      log->head_ends_line ? "" : "\n", stamp, (unsigned long long)log->left_out);

    return append(log, text_of(mark));
}

/* Truncates the log to its head, then writes the gap mark and the last lines of log and `bytes`. */
static int replace_tail(struct bounded_log *log, struct text bytes)
{
    size_t size = tail_size(log), from_bytes = bytes.length < size ? bytes.length : size;
    size_t from_log = size - from_bytes;
    AUTO_FREE char *buffer = memory_new(size, 1);
    int error = 0;

    if (pread(log->descriptor, buffer, from_log, log->size - (off_t)from_log) < 0 ||
        ftruncate(log->descriptor, log->head_size) != 0)
        error = errno;
    memcpy(buffer + from_log, text_end(bytes) - from_bytes, from_bytes);
    const char *newline = memchr(buffer, '\n', size - 1);
    struct text tail = text_between(newline ? newline + 1 : buffer, buffer + size);

    if (!log->left_out)
        run_folder_note_cut(log->folder, log->kind);
    log->left_out += (uint64_t)(log->size - log->tail_from) + bytes.length - tail.length;
    log->size = log->head_size;
    error = error ? error : append_gap_mark(log);
    log->tail_from = log->size;
    return error ? error : append(log, tail);
}

bool bounded_log_write(struct bounded_log *log, struct text bytes, int64_t time)
{
    if (log->descriptor < 0)
        return true;
    int error = append_to_head(log, &bytes, time);

    if (bytes.length && !error)
        error = (size_t)(log->size - log->tail_from) + bytes.length > 2 * tail_size(log)
                    ? replace_tail(log, bytes)
                    : append(log, bytes);
    if (error) {
        report("%s ends here: %s", log->kind, strerror(error));
        log->descriptor = -1;
    }
    return !error;
}
