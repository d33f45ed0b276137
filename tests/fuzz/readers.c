/* The libFuzzer target of the reader that READER names. Besides the sanitizers' checks, a filter's
 * series must have as many fields in each row as in its header, and a picture must stay on its
 * page. */
#include <fcntl.h>

#include "../unit/dialect_logs.h"
#include "analysis/statistics.h"
#include "marks/mark_finder.h"
#include "marks/metric_finder.h"
#include "marks/output_survey.h"
#include "plot/data/load.h"
#include "plot/draw/chart.h"
#include "plot/output/terminal.h"
#include "plot/picture.h"
#include "report/report.h"
#include "rules/check.h"
#include "traces.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The families that the fixtures of READER show, if it is a dialect. */
static unsigned reader_families;

static void add_families(const char *path, struct text log, unsigned families)
{
    (void)path;
    (void)log;
    reader_families |= families;
}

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

/* All patterns that are found must compile, and those of metrics are used. */
static void fuzz_survey(struct text bytes)
{
    AUTO_FREE struct output_survey *survey = memory_new(1, sizeof *survey);
    struct mark_settings settings = {.start = MARK_NO_TIME, .end = MARK_NO_TIME};
    int output = memfd_create("output", 0);
    struct input input;

    input_attach(&input, file_of(bytes), "input");
    output_survey_read(survey, OF_STDOUT, &input, settings.time);
    input_close(&input);
    output_survey_find_marks(survey, (struct period){0, 1});
    output_survey_find_metrics(survey);
    FOR_EACH (rule, survey->rules, survey->rule_count) {
        pattern_free(pattern_compile("found", rule->pattern));
        if (rule->role == RULE_METRIC)
            *APPEND(settings.rules, settings.rule_count) = *rule;
    }
    struct metric_finder *finder = metric_finder_open(&settings, dup(output), NULL);

    input_attach(&input, file_of(bytes), "input");
    metric_finder_read(finder, &input);
    metric_finder_close(finder);
    AUTO_FREE char *metrics = content_of(output);

    check_rectangular(metrics);
    free(settings.rules);
    output_survey_free(survey);
}

static void fuzz_marks(struct text bytes)
{
    static struct mark_rule rules[] = {{RULE_PHASE, "Initializing (\\w+)|^=(.*)"},
                                       {RULE_STEP, "\\S* Complete.*"},
                                       {RULE_STEP, "^(.)(\\d*)$"},
                                       {RULE_STEP, "(?<step_count>\\d+)/"},
                                       {RULE_STEP_BEGIN, "Current|^Ini"},
                                       {RULE_UNTIL, "Saving"}};
    struct mark_settings settings = {rules, COUNT(rules), .start = MARK_NO_TIME,
                                     .end = MARK_NO_TIME};
    int output = memfd_create("output", 0);
    struct input input, errors;
    struct mark_notes notes;

    input_attach(&input, file_of(bytes), "input");
    input_attach(&errors, file_of(text_after(bytes, bytes.length / 2)), "errors");
    struct mark_finder *finder = mark_finder_open(&settings, dup(output), &errors);

    mark_finder_read(finder, &input);
    mark_finder_close(finder, &notes);
    free(notes.left_out);
    free(notes.on_steps);
    free(notes.counter);
    input_close(&errors);
    char *marks = content_of(output);

    check_rectangular(marks);
    free(marks);
    fuzz_survey(bytes);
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

/* A form feed starts another file. */
static void fuzz_series(struct text bytes)
{
    static const char *const types[] = {"png", "html", "term", NULL};
    const char *type = types[bytes.length / 2 % COUNT(types)];
    const struct picture_format *format = picture_format_for(type ? type : "ps");
    picture_drawer *draw = type ? format->draw : chart_draw_pages;
    bool is_text = format->draw == terminal_draw;
    struct request request = {.width = is_text ? 60 : 500,
                              .height = is_text ? 20 : 700,
                              .clock = bytes.length % 2,
                              .top = bytes.length % 3,
                              .last = bytes.length % 5 ? 0 : 5 * MICROS};
    struct picture picture = {0};
    struct dataset dataset;
    struct input input;

    dataset_open(&dataset, &request);
    for (struct text file; text_split(&bytes, '\f', &file);) {
        input_attach(&input, file_of(file), "input");
        series_read(&input, NULL, 0, load_series, &(struct loader){.dataset = &dataset});
        input_close(&input);
    }
    if (dataset.table_count ? format->draw_bars(&picture, &dataset)
                            : dataset_finish(&dataset) && draw(&picture, &dataset))
        for (size_t i = 0; i < picture.count; i++)
            check_on_page(&picture.scenes[i]);
    picture_free(&picture);
    dataset_close(&dataset);
}

static void fuzz_statistics(const struct marks *marks, const char *path)
{
    static const struct selection everything;
    struct statistics statistics = {.catalogue.selection = &everything, .marks = marks};
    struct table table = {0};

    series_read_file(path, statistics_read, &statistics);
    statistics_tabulate(&statistics, &table, 10);
    table_free(&table);
    statistics_free(&statistics);
}

/* The files are a run's series and facts, which is then compared with itself. */
static void fuzz_analysis(struct text bytes)
{
    char *paths[8] = {0};
    int descriptors[COUNT(paths)];
    size_t count = 0;
    struct operand_options options = {0};
    struct findings findings = {.stall_seconds = 5};
    struct job job;
    struct output output;

    for (struct text file; count + 1 < COUNT(paths) && text_split(&bytes, '\f', &file); count++)
        paths[count] = memory_format("/proc/self/fd/%d", descriptors[count] = file_of(file));
    output_open(&output, open("/dev/null", O_WRONLY));
    if (count && job_open(&job, paths, &options) && check_job(&findings, &job)) {
        struct trials trials = {0};
        struct report report = {.job = &job,
                                .findings = &findings,
                                .earlier = count % 2 ? &job : NULL,
                                &trials,
                                &trials,
                                .routines = &(struct routines){0}};

        trials_add(&trials, &job);

        report_open(&report);
        report_write_summary(&output, &report);
        report_write_page(&output, &report);
        report_close(&report);
        trials_free(&trials);
    }
    output_close(&output);
    for (size_t i = 0; i < count; i++) {
        fuzz_statistics(&job.marks, paths[i]);
        close(descriptors[i]);
        free(paths[i]);
    }
    findings_free(&findings);
    if (count)
        job_free(&job);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    CHECK(getenv("READER"), "READER is set");
    for_each_dialect_log(add_families);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text bytes = {(const char *)data, size};
    const char *reader = getenv("READER");

    if (!reader || fuzz_trace_or_profile(reader, bytes))
        return 0;
    if (strcmp(reader, "analysis") == 0)
        fuzz_analysis(bytes);
    else if (strcmp(reader, "marks") == 0)
        fuzz_marks(bytes);
    else if (strcmp(reader, "series") == 0)
        fuzz_series(bytes);
    else
        CHECK(reader_families, "%s is a reader", reader);
    for (unsigned rest = reader_families; rest; rest &= rest - 1)
        fuzz_filter(1U << __builtin_ctz(rest), bytes);
    return 0;
}
