#include "plot/follow_run.h"

#include <stdlib.h>

#include "analysis/humanize.h"
#include "base/clock.h"
#include "base/memory.h"
#include "plot/display.h"
#include "plot/operands.h"

/* A phase that ends this near to the latest time is still going on. */
constexpr int64_t PHASE_SLACK = MICROS / 100;

static void add_phase_and_step(char **text, const struct facts *facts, const struct marks *marks)
{
    const struct mark *phase = NULL, *step = NULL;
    size_t steps = 0;

    FOR_EACH (mark, marks->all, marks->count) {
        if (mark->kind == MARK_PHASE &&
            (double)(mark->end + PHASE_SLACK) >= facts_latest(facts) * MICROS)
            phase = mark;
        step = mark->kind == MARK_STEP ? mark : step;
    }
    FOR_EACH (mark, marks->all, marks->count)
        steps += step && mark->kind == MARK_STEP && mark->name == step->name ? mark->calls : 0;
    if (phase && !facts_is(facts, "state", "finished"))
        memory_append(text, "; ", "in %.40s", marks_name(marks, phase));
    if (facts_text(facts, "counter"))
        memory_append(text, "; ", "%.30s %.0f of %.0f", facts_text(facts, "counter"),
                      facts_number(facts, "counter_at"), facts_number(facts, "counter_total"));
    else if (step)
        memory_append(text, "; ", "%zu of '%.30s' done", steps, marks_name(marks, step));
    if (facts_text(facts, "left_s"))
        memory_append(text, ", ", "%s left", humanize_seconds(facts_number(facts, "left_s")).text);
}

/* Returns, as a new string, how far the run has come. */
static char *describe_state(const struct facts *facts, const struct marks *marks)
{
    struct phrase time = humanize_seconds(facts_latest(facts) - facts_number(facts, "start"));
    char *text =
        facts_is(facts, "state", "running") ? memory_format("Running for %s", time.text)
        : facts_text(facts, "status")
            ? memory_format("Ended with status %s after %s", facts_text(facts, "status"), time.text)
        : facts_is(facts, "state", "finished")
            ? memory_format("Ended after %s", time.text)
            : memory_format("Killed or silent after %s", time.text);

    add_phase_and_step(&text, facts, marks);
    return text;
}

/* Returns, as a new string, the latest value of each metric; or NULL. */
static char *describe_metrics(const struct dataset *dataset)
{
    char *text = NULL;

    for (size_t i = 0; i < dataset->line_count; i++) {
        const struct line *line = dataset->lines[i];

        if (line->quantity->has_own_panels && !line->quantity->unit && line->entity->name)
            memory_append(&text, ", ", "%.30s %s", line->entity->name,
                          isnan(line->trace.latest) ? "NaN"
                                                    : humanize_metric(line->trace.latest).text);
    }
    return text;
}

/* Reads the whole run anew, as logs, ranks and patterns may have come since the last time. */
static bool draw_frame(struct request request, struct display *display, bool *is_running)
{
    struct dataset dataset;
    bool ok = operands_open(&request);
    const struct facts *facts = &request.files->operand->facts;
    bool chose_panels = request.selection.count && request.selection.choices->subjects;

    dataset_open(&dataset, &request);
    ok = ok && operands_load(&dataset, request.files, NULL);
    *is_running = facts_is(facts, "state", "running");
    AUTO_FREE char *state = describe_state(facts, &dataset.runs->marks);
    AUTO_FREE char *metrics = describe_metrics(&dataset);

    request.title = request.title ? request.title : state;
    request.remark = metrics;
    if (*is_running)
        ok = ok && (!dataset_settle(&dataset) || display_show(display, &dataset));
    else
        ok = ok && dataset_finish(&dataset) && display_show(display, &dataset);
    dataset_close(&dataset);
    if (chose_panels)
        selection_free(&request.selection);
    return (operands_close(&request) || *is_running) && ok;
}

bool follow_run(const struct request *request, const struct picture_format *format,
                const char *path)
{
    struct display display = {.format = format, .path = path};
    struct file_request *file = request->files;
    /* A link such as "latest" moves on when another run starts. */
    AUTO_FREE char *folder = realpath(file->path, NULL);

    file->path = folder ? folder : file->path;
    for (;;) {
        int64_t start = clock_steady();
        bool is_running, ok = draw_frame(*request, &display, &is_running);

        if (!ok || !is_running)
            return ok;
        /* However long the run, this takes no more than a tenth of a core. */
        clock_sleep(NANOS + 9 * (clock_steady() - start));
    }
}
