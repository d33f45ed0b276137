#include "formats/gpu/parsed_processes.h"

#include <time.h>

void parsed_processes_open(struct parsed_processes *parsed, struct output *output)
{
    *parsed = (struct parsed_processes){.output = output, .minute = INT64_MIN / 2};
    output_text(output, text_of("# output format:\n# YYYY/MM/DD HH:MM:SS.mmm, P_name, MEM_used\n"));
}

RARE static void begin_minute(struct parsed_processes *parsed, int64_t wall)
{
    time_t minute = parsed->minute = wall - (wall % MINUTE + MINUTE) % MINUTE;
    struct tm parts;

    strftime(parsed->minute_text, sizeof parsed->minute_text,
             "%Y/%m/%d %H:%M:", gmtime_r(&minute, &parts));
}

void parsed_processes_add(struct parsed_processes *parsed, const struct moment *time,
                          struct text name, const char *line, struct cell memory)
{
    int64_t wall = time->seconds + time->offset;
    uint64_t logged = word_mask(time->digits < 3 ? time->digits : 3);
    char *to = output_reserve(parsed->output, (size_t)3 * NUMBER_ROOM + name.length);

    if ((uint64_t)(wall - parsed->minute) >= MINUTE)
        begin_minute(parsed, wall);
    memcpy(to, parsed->minute_text, sizeof parsed->minute_text);
    to = number_put_pair(to + strlen("YYYY/MM/DD HH:MM:"), (unsigned)(wall - parsed->minute));
    *to = '.';
    word_store(to + 1, (word_load(time->fraction) & logged) | (word_load("000,    ") & ~logged));
    to = padded_put(to + strlen(".mmm, "), name);
    to = cell_put(mempcpy(to, ", ", 2), line, memory);
    *to = '\n';
    parsed->output->at = to + 1;
}
