#include "formats/convert.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/message.h"
#include "base/syscalls.h"
#include "formats/detect.h"

enum { DATE_LINE_SEARCH = 300, PIPE_SIZE = 1 << 20 };

/* In a log with date lines, a sample before the first of them is the end of one whose line is lost.
 * It must not start a count from zero. */
static bool has_date_lines(struct input *input)
{
    struct text line;
    size_t offset = 0;
    int found = 0;

    for (int i = 0;
         i < DATE_LINE_SEARCH && found < 2 && input_peek(input, &offset, &line, INPUT_BRIEFLY); i++)
        found += stamp_alone(line).length > 0;
    return found == 2;
}

void convert_input(struct filter *filter)
{
    struct input *input = &filter->input;
    struct text sign;
    long samples = filter->samples;

    input->tied = &filter->output;
    timeline_restart(&filter->timeline, input);
    const struct dialect *dialect = detect_dialect(input, &filter->settings, &sign);

    if (dialect) {
        sign.at = text_copy(sign);
        filter->timeline.awaits_mark = filter->date_lines = has_date_lines(input);
        dialect->read(filter, sign);
        free((char *)sign.at);
        if (filter->end_file)
            filter->end_file(filter);
        if (filter->samples == samples && !filter->settings.may_be_empty)
            input_fail(input, "no sample found in this %s", dialect->name);
    }
    filter->failed |= input->failed;
    filter->damaged |= input->damaged > 0;
    input_close(input);
}

int convert_files(const struct filter_settings *settings, char **paths)
{
    struct filter filter;

    filter_open(&filter, settings, STDOUT_FILENO);
    for (paths = command_files(paths); *paths && !filter.output.error; paths++) {
        if (input_open(&filter.input, *paths))
            convert_input(&filter);
        else
            filter.failed = true;
    }
    bool ok = filter_end(&filter);

    return output_finish(&filter.output) && ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

bool convert_log(struct input *log, const struct filter_settings *settings, int descriptor)
{
    struct filter filter;

    filter_open(&filter, settings, descriptor);
    filter.input = *log;
    convert_input(&filter);
    bool ok = filter_end(&filter);
    int error = output_close(&filter.output);

    if (error && error != EPIPE)
        report("write error: %s", strerror(error));
    return error ? error == EPIPE : ok;
}

/* With SIGPIPE blocked, write() fails with EPIPE once the reader has had enough. Returns NULL on
 * failure. */
static void *run_thread(void *context)
{
    struct conversion *conversion = context;
    sigset_t signals = signal_set_of(SIGPIPE);

    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return convert_log(conversion->log, conversion->settings, conversion->descriptor) ? context
                                                                                      : NULL;
}

void conversion_start(struct conversion *conversion, struct input *log,
                      const struct filter_settings *settings)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        report_fatal("%s: %s", log->name, strerror(errno));
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_SIZE);
    *conversion = (struct conversion){.log = log, .settings = settings, .descriptor = ends[1]};
    input_attach(&conversion->series, ends[0], log->name);
    int error = pthread_create(&conversion->thread, NULL, run_thread, conversion);

    if (error)
        report_fatal("%s: %s", log->name, strerror(error));
}

bool conversion_end(struct conversion *conversion)
{
    char rest[1 << 16];
    void *result;

    if (conversion->settings->parsed_copy || conversion->settings->side)
        while (source_read(&conversion->series.chunks.source, rest, sizeof rest))
            continue;
    input_close(&conversion->series);
    pthread_join(conversion->thread, &result);
    return result && !conversion->series.failed;
}

void filter_time_of_option(const char *name, struct timeline_settings *time)
{
    const char *text = option_value(name);

    if (text && !timeline_parse_start(text, time))
        command_misuse("%s takes YYYY-MM-DD, 'YYYY-MM-DD HH:MM:SS' or @SECONDS, not '%s'", name,
                       text);
}

struct filter_settings filter_settings_of_options(enum family family)
{
    struct filter_settings settings = {
        .family = family,
        .strict = option_value("--strict"),
        .time.interval = llround(option_number("--interval", 1e-6, 1e6, 0) * MICROS),
    };

    filter_time_of_option("--date", &settings.time);
    return settings;
}
