#include "formats/as_series.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "formats/dialects.h"
#include "series/reader.h"

/* Returns the family of a PARSED file, or 0. Fails the input if it is no series either. */
static unsigned parsed_family(struct input *input)
{
    struct text line;
    size_t offset = 0;
    unsigned families;

    while (input_peek(input, &offset, &line, INPUT_FOREVER)) {
        const struct dialect *dialect = dialect_of(line, &families);

        if (series_is_header(line) || (!dialect && series_is_table_header(line)))
            return 0;
        if (!dialect)
            continue;
        if (dialect->read == parsed_sys_util_read || text_find(line, "P_name"))
            return families;
        bool parsed_by_default = families & FAMILY_CPU || families == FAMILY_PROCESSES;

        input_fail(input, "this %s is no series; pipe it through %s%s", dialect->name,
                   dialect_command(families), parsed_by_default ? " --series" : "");
    }
    if (!offset)
        input_fail(input, "is empty");
    return 0;
}

/* Returns the filter if it went well. */
static void *convert(void *filter)
{
    filter_read(filter);
    return filter_close(filter) ? filter : NULL;
}

static bool consume_converted(struct input *parsed, const struct filter_settings *settings,
                              series_consumer *consume, void *context)
{
    struct filter filter;
    struct input series;
    pthread_t thread;
    void *converted = NULL;
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0) {
        input_fail(parsed, "%s", strerror(errno));
        input_close(parsed);
        return false;
    }
    filter_open(&filter, settings, ends[1]);
    filter.input = *parsed;
    input_attach(&series, ends[0], parsed->name);
    int error = pthread_create(&thread, NULL, convert, &filter);

    if (error)
        input_fail(&series, "%s", strerror(error));
    else
        consume(&series, context);
    input_close(&series);
    if (!error)
        pthread_join(thread, &converted);
    return converted && !series.failed;
}

bool as_series(const char *path, const struct timeline_settings *time, bool strict,
               series_consumer *consume, void *context)
{
    struct input input;

    if (!input_open(&input, path))
        return false;
    struct filter_settings settings = {
        .family = parsed_family(&input), .strict = strict, .time = *time};

    if (settings.family)
        return consume_converted(&input, &settings, consume, context);
    if (!input.failed)
        consume(&input, context);
    input_close(&input);
    return !input.failed && !(strict && input.damaged);
}
