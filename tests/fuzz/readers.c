/* The libFuzzer target of the reader that READER names. Besides the sanitizers' checks, a filter's
 * series must have as many fields in each row as in its header, and a picture must stay on its
 * page. */
#include "../unit/unit.h"
#include "formats/dialects.h"
#include "formats/mark_finder.h"
#include "plot/chart.h"
#include "plot/load.h"
#include "traces.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct {
    const char *name;
    unsigned families;
} readers[] = {
    {"sysstat", FAMILY_CPU | FAMILY_MEMORY},
    {"mpstat_json", FAMILY_CPU},
    {"parsed_sys_util", FAMILY_CPU},
    {"meminfo", FAMILY_MEMORY},
    {"free", FAMILY_MEMORY},
    {"smi_query", FAMILY_GPU | FAMILY_PROCESSES},
    {"smi_stats", FAMILY_GPU},
    {"smi_monitor", FAMILY_GPU | FAMILY_PROCESSES},
    {"smi_table", FAMILY_GPU | FAMILY_PROCESSES},
    {"proc_io", FAMILY_IO},
    {"proc_interrupts", FAMILY_INTERRUPTS},
    {"perf_stat", FAMILY_PERF},
};

static void check_rectangular(const char *series)
{
    long in_header = -1, tabs = 0;

    for (const char *at = series; *at; at++) {
        tabs += *at == '\t';
        if (*at == '\n') {
            in_header = in_header < 0 ? tabs : in_header;
            if (tabs != in_header)
                abort();
            tabs = 0;
        }
    }
}

static void fuzz_filter(enum family family, struct text bytes)
{
    struct filter_settings settings = {
        .family = family,
        .parsed = (family & (FAMILY_CPU | FAMILY_PROCESSES)) && bytes.length % 2,
        .summary = family == FAMILY_CPU && bytes.length % 4 == 2,
    };
    char *output = filtered(&settings, file_of(bytes));

    if (!settings.parsed)
        check_rectangular(output);
    free(output);
}

static void fuzz_marks(struct text bytes)
{
    static struct mark_rule rules[] = {{RULE_PHASE, "Initializing (\\w+)|^=(.*)"},
                                       {RULE_STEP, "\\S* Complete.*"},
                                       {RULE_STEP, "^(.)(\\d*)$"},
                                       {RULE_UNTIL, "Saving"}};
    struct mark_settings settings = {rules, COUNT(rules), .start = MARK_NO_TIME,
                                     .end = MARK_NO_TIME};
    int output = memfd_create("output", 0);
    struct mark_finder *finder = mark_finder_open(&settings, dup(output));
    struct input input;

    input_attach(&input, file_of(bytes), "input");
    mark_finder_read(finder, &input);
    mark_finder_close(finder);
    char *marks = content_of(output);

    check_rectangular(marks);
    free(marks);
}

/* libplot hangs on a coordinate that is not finite. */
static void check_on_page(const struct scene *scene)
{
    for (const struct shape *shape = scene->shapes; shape < scene->shapes + scene->count; shape++)
        for (size_t i = 0; shape->kind == SHAPE_STROKE && i < shape->count; i++)
            if (!(shape->points[i].x >= 0 && shape->points[i].x <= (float)scene->width &&
                  shape->points[i].y >= 0 && shape->points[i].y <= (float)scene->height))
                abort();
}

static void fuzz_series(struct text bytes)
{
    struct request request = {.width = 500, .height = 700, .clock = bytes.length % 2};
    struct scene scene = {0};
    struct dataset dataset;
    struct input input;

    dataset_open(&dataset, &request);
    input_attach(&input, file_of(bytes), "input");
    load_series(&dataset, &input);
    input_close(&input);
    if (dataset_finish(&dataset) && chart_draw(&scene, &dataset))
        check_on_page(&scene);
    scene_free(&scene);
    dataset_close(&dataset);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text bytes = {(const char *)data, size};
    const char *reader = getenv("READER");

    if (reader && fuzz_trace_or_profile(reader, bytes))
        return 0;
    for (size_t i = 0; reader && i < COUNT(readers); i++) {
        if (strcmp(reader, readers[i].name) != 0)
            continue;
        for (unsigned rest = readers[i].families; rest; rest &= rest - 1)
            fuzz_filter(1U << __builtin_ctz(rest), bytes);
        return 0;
    }
    (reader && strcmp(reader, "marks") == 0 ? fuzz_marks : fuzz_series)(bytes);
    return 0;
}
