#include "record/gpus/gpu_query.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/message.h"
#include "record/child.h"

/* Milliseconds. With persistence mode off, the driver can take 4 s to load. */
constexpr int FIRST_ANSWER = 5000;

/* A pseudo-terminal if possible: nvidia-smi may buffer its output to a pipe. */
static bool open_channel(int ends[2])
{
    struct termios raw;

    if (!child_open_terminal(ends))
        return pipe2(ends, O_CLOEXEC) == 0;
    tcgetattr(ends[1], &raw);
    cfmakeraw(&raw);
    tcsetattr(ends[1], TCSANOW, &raw);
    return true;
}

void gpu_query_start(struct gpu_query *query, const char *command, const char *subject)
{
    int ends[2];

    if (!open_channel(ends) || child_start(command, -1, ends[1], ends[1], NULL) < 0)
        report_fatal("cannot start the query of %s: %s", subject, strerror(errno));
    close(ends[1]);
    *query =
        (struct gpu_query){.subject = subject,
                           .timeline.settings = {.has_start = true, .start = clock_real() / NANOS}};
    input_attach(&query->input, ends[0], "the query");
    timeline_restart(&query->timeline, &query->input);
    if (!source_ready(&query->input.chunks.source, FIRST_ANSWER))
        report("there was no answer about %s in %d ms", subject, FIRST_ANSWER);
}

bool gpu_query_wait(struct gpu_query *query, int other)
{
    struct pollfd events[] = {{query->input.chunks.source.descriptor, POLLIN, 0},
                              {other, POLLIN, 0}};
    bool has_line = query->input.next < query->input.whole;

    poll(events, COUNT(events), has_line ? 0 : -1);
    return has_line || events[0].revents;
}

bool gpu_query_tells_of_loss(struct text line)
{
    return text_find(line, "Unable to determine the device handle") ||
           text_find(line, "GPU is lost");
}

void gpu_query_note_loss(struct gpu_query *query)
{
    if (query->folder)
        run_folder_add(query->folder, "RUNINFO", "gpu_lost_at\t%.3f\n",
                       (double)clock_real() / NANOS);
    query->folder = NULL;
}

bool gpu_query_next(struct gpu_query *query, struct text *row)
{
    struct text line, rest, stamp;

    if (!input_line(&query->input, &line) || query->input.cut) {
        report("the query of %s ended%s%s", query->subject, query->error_line ? ": " : "",
               query->error_line ? query->error_line : "");
        input_close(&query->input);
        free(query->error_line);
        free(query->header);
        query->error_line = query->header = NULL;
        return false;
    }
    *row = rest = line;
    text_split(&rest, ',', &stamp);
    if ((rest.at && timeline_read(&query->timeline, text_trim(stamp))) ||
        gpu_query_tells_of_loss(line))
        return true;
    char **keep = text_starts(line, "timestamp") ? &query->header : &query->error_line;

    if (!*keep && text_trim(line).length)
        *keep = text_copy(line);
    row->length = 0;
    return true;
}
