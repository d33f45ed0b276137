#include "formats/convert.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/syscalls.h"
#include "formats/detect.h"

constexpr int PIPE_SIZE = 1 << 20;

/* A series is taken as someone's own table. */
static void choose_family(struct filter *filter)
{
    struct content content = filter->settings.fields ? (struct content){.type = CONTENT_SERIES}
                                                     : detect_content(&filter->input);

    if (content.type < CONTENT_SERIES)
        detect_refuse(&filter->input);
    filter->settings.family = content.type == CONTENT_SERIES ? FAMILY_DATA : content.family;
    filter->traits.families |= content.families;
}

/* Some tables begin far into a log, so this is known only at its end. */
static void mention_tables(struct filter *filter)
{
    unsigned others = filter->traits.families & FAMILIES & ~filter->settings.family;
    AUTO_FREE char *list = family_list(others);

    if (others)
        report("%s: this is its table %s; it also has %s, and --table chooses", filter->input.name,
               family_kind(filter->settings.family)->name, list);
    filter->settings.mentions_tables = false;
}

static void read_log(struct filter *filter)
{
    struct text sign;
    long samples = filter->samples;
    const struct dialect *dialect = detect_dialect(filter, &sign);

    if (!dialect)
        return;
    dialect->read(filter, sign);
    free((char *)sign.at);
    if (filter->end_file)
        filter->end_file(filter);
    unsigned families = filter->traits.families & FAMILIES;

    if (filter->samples > samples && filter->settings.mentions_tables && !filter->input.failed)
        mention_tables(filter);
    else if (filter->samples > samples || filter->settings.may_be_empty)
        return;
    else if (dialect->may_follow && !(families & filter->settings.family))
        detect_redirect(filter, dialect, family_first(families));
    else
        input_fail(&filter->input, "no sample found in this %s", dialect->name);
}

void convert_input(struct filter *filter)
{
    struct input *input = &filter->input;

    input->tied = &filter->output;
    timeline_restart(&filter->timeline, input);
    if (!filter->settings.family)
        choose_family(filter);
    if (!input->failed)
        read_log(filter);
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

double filter_unit_of_option(void)
{
    static const char *const units[] = {"b|bytes", "k|kib", "m|mib", "g|gib"};
    const char *unit = option_value("--unit");

    if (!unit)
        return 0;
    for (size_t i = 0; i < COUNT(units); i++)
        if (text_among(text_of(unit), units[i]))
            return 1 << 10 * i;
    if (text_among(text_of(unit), "kb|mb"))
        return text_among(text_of(unit), "kb") ? 1e3 : 1e6;
    command_misuse("--unit takes B, KiB, MiB, GiB, kB or MB, not '%s'", unit);
}

struct filter_settings filter_settings_of_options(enum family family)
{
    struct filter_settings settings = {
        .family = family,
        .strict = option_value("--strict"),
        .memory_unit = filter_unit_of_option(),
        .time.interval = llround(option_number("--interval", 1e-6, 1e6, 0) * MICROS),
    };

    filter_time_of_option("--date", &settings.time);
    return settings;
}

enum family filter_table_of_option(void)
{
    const char *name = option_value("--table");
    AUTO_FREE char *tables = family_list(FAMILIES);

    if (name && !family_named(name))
        command_misuse("there is no table '%s', only %s", name, tables);
    return name ? family_named(name) : 0;
}
