#include "collect/logger.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/report.h"
#include "collect/backlog.h"
#include "collect/pace.h"
#include "process/row.h"

struct logger {
    const struct plan *plan;
    struct board *board;
    struct run_folder folder;
    int log;               /* or -1 */
    struct output stamped; /* has no buffer if it is not wanted */
    bool in_line;
    double credit; /* the bytes that may be stamped before the next look at the node's logs */
};

/* The ranks share the room, as often only one of them has much to say. */
static bool get_credit(struct logger *logger)
{
    const struct plan *plan = logger->plan;
    double room = plan->max_size * STAMPED_SHARE;
    char *prefix = memory_format("%s_", plan->stamped);

    output_flush(&logger->stamped);
    if (plan->max_size <= 0)
        logger->credit = INFINITY;
    else if (pace_measure(logger->board->node_folder, prefix) < room)
        logger->credit = room / 8 / (double)plan->launch.local_ranks;
    free(prefix);
    return logger->credit > 0;
}

/* Not every rank says so, but one that has used most of the room does. */
static void cut_stamped(struct logger *logger)
{
    bool speaks = logger->plan->launch.first_on_node ||
                  (double)lseek(logger->stamped.descriptor, 0, SEEK_END) >
                      logger->plan->max_size * STAMPED_SHARE / 2;

    if (logger->in_line)
        output_text(&logger->stamped, text_of("\n"));
    output_close(&logger->stamped);
    logger->stamped.buffer = NULL;
    run_folder_note_cut(&logger->folder, logger->plan->stamped);
    if (speaks)
        report("the stamped output ends here, at its share of --max-size; SIMLOG goes on");
}

static void write_stamped(struct logger *logger, struct text bytes, int64_t time)
{
    struct output *output = &logger->stamped;
    char stamp[CLOCK_TEXT_ROOM] = "";
    size_t length = (size_t)(stpcpy(row_put_time(stamp, time, 6), " ") - stamp);

    while (bytes.length) {
        if (logger->credit <= 0 && !get_credit(logger)) {
            cut_stamped(logger);
            return;
        }
        const char *newline = memchr(bytes.at, '\n', bytes.length);
        struct text line = newline ? text_between(bytes.at, newline + 1) : bytes;
        char *to = output_reserve(output, sizeof stamp + line.length);

        memcpy(to, stamp, sizeof stamp);
        output->at = mempcpy(logger->in_line ? to : to + length, line.at, line.length);
        logger->credit -= (double)(output->at - to);
        logger->in_line = !newline;
        bytes = text_after(bytes, line.length);
    }
    output_flush(output);
    if (output->error)
        report("the stamped output ends here: %s", strerror(output->error));
}

static void write_both(struct logger *logger, struct text bytes, int64_t time)
{
    int error = logger->log < 0 ? 0 : output_write(logger->log, bytes);

    if (error) {
        report("SIMLOG ends here: %s", strerror(error));
        logger->log = -1;
    }
    if (logger->stamped.buffer && !logger->stamped.error)
        write_stamped(logger, bytes, time);
}

void logger_run(int socket, const struct plan *plan, struct board *board)
{
    static struct piece piece;
    struct logger logger = {.plan = plan, .board = board, .folder.path = board->folder};
    int stamped = plan->stamped ? run_folder_open(&logger.folder, plan->stamped) : -1;

    if (stamped >= 0)
        output_open(&logger.stamped, stamped);
    logger.log = run_folder_open(&logger.folder, "SIMLOG");
    /* The relay has counted the making of the logs as one byte. */
    board->output_logged++;
    for (ssize_t size; (size = recv(socket, &piece, sizeof piece, 0)) > 0;) {
        struct text bytes = {piece.bytes, (size_t)size - offsetof(struct piece, bytes)};

        if (piece.follows_loss)
            write_both(&logger, text_of("\n[trun: output is missing here]\n"), piece.time);
        write_both(&logger, bytes, piece.time);
        board->output_logged += bytes.length;
        board->beats++;
    }
    _exit(EXIT_SUCCESS);
}
