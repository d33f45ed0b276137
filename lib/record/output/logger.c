#include "record/output/logger.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "base/memory.h"
#include "base/output_gap.h"
#include "base/secrets.h"
#include "record/output/backlog.h"
#include "record/output/binary.h"
#include "record/output/bounded_log.h"
#include "record/output/stamper.h"
#include "record/output/stream.h"
#include "record/output/telling.h"
#include "record/size_limit.h"

/* The logs of one stream. A log with no `kind` is not written. */
struct copies {
    struct bounded_log plain, stamped;
    struct stamper stamper;
    struct output partial; /* bytes that may turn out to be the start of a secret */
    int64_t time;          /* of the last piece */
    bool in_line, in_binary;
};

struct logger {
    struct shared_state *shared;
    struct run_folder folder;
    struct secrets secrets;
    struct telling telling;
    struct copies streams[STREAMS];
    struct output masked, scratch;
};

static void write_stamped(struct logger *logger, struct copies *copies, struct text text)
{
    if (!copies->stamped.kind)
        return;
    /* A run with nothing on its stderr has no log of that. */
    if (!copies->stamped.is_open)
        bounded_log_open(&copies->stamped);
    logger->scratch.at = logger->scratch.buffer;
    stamper_write(&copies->stamper, &logger->scratch, text, copies->time);
    if (!bounded_log_write(&copies->stamped, output_held(&logger->scratch), copies->time))
        atomic_compare_exchange_strong(&logger->shared->output_ended, &(int64_t){0}, copies->time);
}

static void write_text(struct logger *logger, struct copies *copies, struct text text)
{
    if (!text.length)
        return;
    copies->in_line = !text_ends(text, "\n");
    if (copies->plain.kind)
        bounded_log_write(&copies->plain, text, copies->time);
    write_stamped(logger, copies, text);
}

/* Writes the bytes that were held back, with their own time, unless `next` continues a secret. */
static void flush_partial(struct logger *logger, struct copies *copies, struct text next)
{
    struct output *partial = &copies->partial;
    size_t held = output_held(partial).length, length;

    if (!held)
        return;
    output_text(partial, next);
    const char *secret = secrets_find(&logger->secrets, output_held(partial), &length);
    bool goes_on = (secret && secret < partial->buffer + held) ||
                   secrets_begun(&logger->secrets, output_held(partial)) > next.length;

    partial->at = partial->buffer + (goes_on ? held : 0);
    if (!goes_on)
        write_text(logger, copies, (struct text){partial->buffer, held});
}

static void write_masked(struct logger *logger, struct copies *copies, struct text text)
{
    struct output *partial = &copies->partial, *masked = &logger->masked;

    output_text(partial, text);
    masked->at = masked->buffer;
    secrets_write_masked(&logger->secrets, masked, output_held(partial));
    text = output_held(masked);
    size_t length = secrets_begun(&logger->secrets, text);

    write_text(logger, copies, (struct text){text.at, text.length - length});
    partial->at = partial->buffer;
    output_text(partial, text_after(text, text.length - length));
}

/* Puts a line of our own into the copies. */
static void write_mark(struct logger *logger, struct copies *copies, const char *mark)
{
    copies->partial.at = copies->partial.buffer;
    write_text(logger, copies, text_of(copies->in_line ? "\n" : ""));
    write_text(logger, copies, text_of(mark));
}

/* Writes the gap mark, and returns `bytes` from their first complete line on. */
static struct text write_gap(struct logger *logger, struct copies *copies, struct text bytes,
                             uint64_t lost)
{
    const char *newline = lost ? memchr(bytes.at, '\n', bytes.length) : NULL;
    size_t torn = newline ? (size_t)(newline + 1 - bytes.at) : 0;
    AUTO_FREE char *mark =
        lost ? memory_format(OUTPUT_GAP "%llu bytes came too fast to be copied]\n",
                             (unsigned long long)lost + torn)
             : memory_format(OUTPUT_GAP "the copying was interrupted]\n");

    write_mark(logger, copies, mark);
    logger->shared->output_lost += lost + torn;
    return text_after(bytes, torn);
}

static void take_piece(struct logger *logger, const struct piece_header *header, struct text bytes)
{
    struct copies *copies = &logger->streams[header->stream];

    if (!header->follows_gap)
        flush_partial(logger, copies, bytes);
    bool is_new_delay = header->is_delayed && header->time != copies->time && !copies->in_binary;

    copies->time = header->time;
    if (header->follows_gap && !copies->in_binary)
        bytes = write_gap(logger, copies, bytes, header->lost);
    if (is_new_delay)
        write_stamped(
            logger, copies,
            text_of(copies->stamper.in_line ? "\n" OUTPUT_DELAY "\n" : OUTPUT_DELAY "\n"));
    while (bytes.length) {
        if (copies->in_binary)
            binary_skip_data(&bytes);
        if (!bytes.length)
            break;
        struct text text = binary_take_text(&bytes);

        write_masked(logger, copies, text);
        if (bytes.length && (text.length || !copies->in_binary))
            write_mark(logger, copies, OUTPUT_BINARY "\n");
        copies->in_binary = bytes.length > 0;
    }
}

static void open_logs(struct logger *logger, const struct plan *plan)
{
    struct copies *out = &logger->streams[STREAM_OUT], *err = &logger->streams[STREAM_ERR];
    struct bounded_log log = {.folder = &logger->folder,
                              .node = plan->launch.name ? ".." : ".",
                              .room = logger->shared->max_size,
                              .ranks = plan->launch.local_ranks};

    run_folder_attach(&logger->folder, logger->shared->folder);
    out->plain = out->stamped = err->stamped = log;
    out->plain.kind = "SIMLOG";
    out->plain.share = SIMLOG_SHARE;
    out->stamped.kind = plan->stamped;
    out->stamped.share = STAMPED_SHARE;
    err->stamped.kind = "stderr";
    err->stamped.share = STDERR_SHARE;
    out->stamped.is_stamped = err->stamped.is_stamped = true;
    bounded_log_open(&out->plain);
    if (plan->stamped)
        bounded_log_open(&out->stamped);
}

/* This comes before the first bytes that may be another job's, so that a run which is killed or
 * still going has the note too. */
static void note_other_recorder(struct logger *logger, int stream)
{
    static bool is_noted[STREAMS];

    if (is_noted[stream] || !logger->shared->streams[stream].has_other_recorder)
        return;
    is_noted[stream] = true;
    run_folder_add(&logger->folder, "RUNINFO", "%s_shared\trecorder\n", stream_name(stream));
}

void logger_run(int socket, const struct plan *plan, struct shared_state *shared)
{
    static struct logger logger;
    static struct {
        struct piece_header header;
        char bytes[PIECE_ROOM + TEXT_PADDING];
    } message;

    logger.shared = shared;
    open_logs(&logger, plan);
    shared->attached++;
    shared_state_wake_supervisor(shared);
    secrets_mask_words(&logger.secrets, plan->command);
    output_open(&logger.masked, OUTPUT_KEPT);
    output_open(&logger.scratch, OUTPUT_KEPT);
    for (int i = 0; i < STREAMS; i++)
        output_open(&logger.streams[i].partial, OUTPUT_KEPT);
    for (ssize_t size; (size = recv(socket, &message, sizeof message - TEXT_PADDING, 0)) > 0;) {
        struct text bytes = {message.bytes, (size_t)size - sizeof message.header};
        pid_t sampler = shared->sampler;

        if (sampler > 0 && shared->asked < STAGE_END &&
            telling_check(&logger.telling, bytes, message.header.time, shared->interval)) {
            shared->telling_line = message.header.time;
            kill(sampler, SIGCHLD);
        }
        note_other_recorder(&logger, message.header.stream);
        take_piece(&logger, &message.header, bytes);
        shared->pieces_logged++;
        shared->heartbeat++;
        if (shared->asked >= STAGE_END && shared->pieces_logged >= shared->pieces_sent)
            shared_state_wake_supervisor(shared);
    }
    for (struct copies *copies = logger.streams; copies < logger.streams + STREAMS; copies++)
        write_text(&logger, copies, output_held(&copies->partial));
    _exit(EXIT_SUCCESS);
}
