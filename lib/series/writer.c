#include "series/writer.h"

#include <stdio.h>

static void write_header(struct series_writer *writer, const char *keys,
                         const struct series_values *values, uint32_t present, const char *texts)
{
    output_format(writer->output, "time%s", keys);
    for (unsigned i = 0; i < values->count; i++) {
        if (present >> i & 1) {
            output_format(writer->output, "\t%s", values->names[i]);
            writer->chosen[writer->count++] = (uint8_t)i;
        }
    }
    output_format(writer->output, "%s\n", texts);
    writer->written = writer->known = present;
    writer->started = true;
    writer->prefix_time = INT64_MIN / 2;
}

void series_declare(struct series_writer *writer, struct input *input, const char *keys,
                    const struct series_values *values, uint32_t present, const char *texts)
{
    if (!writer->started)
        write_header(writer, keys, values, present, texts);
    if (!(present & writer->written)) {
        input_fail(input, "has none of the columns of what came before it; read it on its own");
        return;
    }
    for (unsigned i = 0; i < values->count; i++)
        if ((present & ~writer->known) >> i & 1)
            input_damage(input, "%s is left out, as the first sample did not have it",
                         values->names[i]);
    writer->known |= present;
}

void series_start(struct series_writer *writer, const char *columns)
{
    if (!writer->started)
        write_header(writer, columns, &(struct series_values){0}, 0, "");
}

char *series_put_time_general(struct series_writer *writer, char *to, const struct moment *time)
{
    if (time->seconds < 100)
        return to + snprintf(to, NUMBER_ROOM, "%.*f", (int)time->digits,
                             (double)moment_micros(time) / MICROS);
    char *end = number_put_integer(to, (uint64_t)time->seconds);

    writer->prefix_time = time->seconds - time->seconds % 100;
    writer->prefix_length = (size_t)(end - to) - 2;
    memcpy(writer->prefix, to, sizeof writer->prefix);
    *end = '.';
    return time->digits ? mempcpy(end + 1, time->fraction, time->digits) : end;
}
