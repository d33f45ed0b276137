#include "record/output/stamper.h"

#include "base/clock.h"
#include "process/row.h"

/* Writes within this time belong to one redraw of a progress bar. */
#define ONE_DRAWING MILLISECONDS(2)

size_t stamper_put_stamp(char stamp[STAMPER_ROOM], int64_t time)
{
    return (size_t)(stpcpy(row_put_time(stamp, time, 6), " ") - stamp);
}

/* Whether bytes start by moving the cursor back without a CR: backspace, "ESC [ n G" or D. */
static bool moves_back(struct text bytes)
{
    if (!text_skip(&bytes, "\033["))
        return text_starts(bytes, "\b");
    while (bytes.length && is_digit(*bytes.at))
        bytes = text_after(bytes, 1);
    return text_starts(bytes, "G") || text_starts(bytes, "D");
}

static void end_line(struct stamper *stamper, struct output *output)
{
    if (stamper->in_line)
        output_text(output, text_of(stamper->has_pending_cr ? "\r\n" : "\n"));
    stamper->in_line = stamper->has_pending_cr = false;
}

static const char *find(struct text bytes, char byte)
{
    const char *at = memchr(bytes.at, byte, bytes.length);

    return at ? at : text_end(bytes);
}

void stamper_write(struct stamper *stamper, struct output *output, struct text bytes, int64_t time)
{
    char stamp[STAMPER_ROOM] = "";
    size_t stamp_length = stamper_put_stamp(stamp, time);
    const char *next_return = find(bytes, '\r');

    if (bytes.length && *bytes.at != '\n' && *bytes.at != '\r' && !stamper->has_pending_cr &&
        time - stamper->last > ONE_DRAWING && (stamper->is_redraw || moves_back(bytes))) {
        end_line(stamper, output);
        stamper->is_redraw = moves_back(bytes);
    }
    stamper->last = time;
    while (bytes.length) {
        if (bytes.at == next_return) {
            stamper->has_pending_cr = true;
            bytes = text_after(bytes, 1);
            next_return = find(bytes, '\r');
            continue;
        }
        if (stamper->has_pending_cr && *bytes.at != '\n') {
            end_line(stamper, output);
            stamper->is_redraw = true;
        }
        const char *newline = memchr(bytes.at, '\n', (size_t)(next_return - bytes.at));
        struct text line = text_between(bytes.at, newline ? newline + 1 : next_return);
        char *to = output_reserve(output, sizeof stamp + line.length);

        memcpy(to, stamp, sizeof stamp);
        to += stamper->in_line ? 0 : stamp_length;
        if (stamper->has_pending_cr)
            *to++ = '\r';
        output->at = mempcpy(to, line.at, line.length);
        stamper->in_line = !newline;
        stamper->is_redraw &= !newline;
        stamper->has_pending_cr = false;
        bytes = text_after(bytes, line.length);
    }
}
