/* Reads the JSON of mpstat, iostat and sadf. */
#include "formats/cpu/mpstat_json.h"
#include "formats/dialect.h"
#include "formats/tables/json_rows.h"
#include "formats/tools/sysstat_tables.h"

constexpr int LINES_TO_FIRST_TABLE = 40;

static const struct json_tool sadf = {sar_vocabularies, .samples = "statistics"};
static const struct json_tool iostat = {sar_vocabularies, .samples = "statistics",
                                        .begins_since_boot = true};

static unsigned recognise(struct text line)
{
    if (!memchr(line.at, '"', line.length))
        return 0;
    unsigned families = json_rows_recognise(&sadf, line);

    if (text_find(line, "\"cpu-load\""))
        return families | FAMILY_CPU;
    return text_find(line, "\"sysstat\"") || text_find(line, "\"avg-cpu\"")
               ? families | FAMILY_UNTOLD
           : text_find(line, ".") ? families
                                  : families & ~(unsigned)FAMILY_CPU;
}

/* Returns NULL for mpstat, which has a faster reader of its own. */
static const struct json_tool *tool_of(struct input *input)
{
    struct text line;
    size_t offset = 0;

    for (int i = 0; i < LINES_TO_FIRST_TABLE && input_peek(input, &offset, &line, INPUT_FOREVER);
         i++) {
        if (text_find(line, "\"file-date\"") || text_find(line, "\"timestamp\": {"))
            return &sadf;
        if (text_find(line, "\"avg-cpu\"") || text_find(line, "\"disk_device\""))
            return &iostat;
        if (text_find(line, "\"cpu-load\""))
            break;
    }
    return NULL;
}

static void read_log(struct filter *filter, struct text sign)
{
    const struct json_tool *tool = tool_of(&filter->input);

    (void)sign;
    if (tool)
        json_rows_read(filter, tool);
    else if (filter->settings.family == FAMILY_CPU)
        mpstat_json_read(filter);
}

const struct dialect sysstat_json_dialect = {"JSON report of sysstat", recognise, read_log,
                                             .may_follow = SAR_FAMILIES | FAMILY_SENSORS};
