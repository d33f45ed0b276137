#include "runs/run_output.h"

#include <unistd.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/zone.h"
#include "marks/mark_finder.h"
#include "marks/metric_finder.h"
#include "runs/logs.h"
#include "runs/output_rules.h"
#include "series/columns.h"

static int64_t micros_of(double seconds)
{
    return isnan(seconds) ? MARK_NO_TIME : llround(seconds * MICROS);
}

/* In a pile, the program has stamped its own lines, and nothing says that it is still running. */
static bool is_finished(const struct operand *run)
{
    return run->output_file || facts_is(&run->facts, "state", "finished");
}

static struct mark_settings settings_of(struct operand *run)
{
    const struct facts *facts = &run->facts;
    double cut = facts_number(facts, "output_ended_at");

    return (struct mark_settings){
        .start = micros_of(facts_number(facts, "start")),
        .end = micros_of(isnan(cut) ? facts_latest(facts) : cut),
        .is_cut_short = !isnan(cut) || !is_finished(run) || facts_number(facts, "status") > 0,
        .flushed = run->output_file || facts_is(facts, "flush", "yes") ||
                   facts_is(facts, "stdout", "terminal"),
        .numbering = run->options.numbering,
        .time = log_settings(run, &(struct log){.file = run->output_file}).time,
    };
}

/* A stream of which there is no log is empty. */
static bool open_stream(struct operand *run, const char *path, struct input *input)
{
    bool ok = input_open(input, path ? path : "/dev/null");

    input->growing = !is_finished(run);
    run->is_partial |= !ok;
    return ok;
}

/* Returns a descriptor to write the series to. */
static int add_log(struct operand *run, const char *name)
{
    struct log *log = operand_add_log(run, name, name, NULL);

    log->is_fixed = true;
    log->is_marks = strcmp(name, "marks") == 0;
    log->picture = strcmp(name, "output_metrics") == 0 ? log->name : NULL;
    log->copy = log_open_memory();
    return dup(log->copy);
}

static void note_progress(struct operand *run, const struct mark_notes *notes, int64_t now)
{
    struct facts *facts = &run->facts;

    if (!notes->counter)
        return;
    facts_set(facts, "counter", notes->counter);
    facts_set_number(facts, "counter_at", (double)notes->progress.number, 0);
    facts_set_number(facts, "counter_total", (double)notes->progress.total, 0);
    if (facts_is(facts, "state", "running"))
        facts_set_number(facts, "left_s", progress_seconds_left(&notes->progress, now), 1);
}

static void find_marks(struct operand *run, const struct mark_settings *settings)
{
    struct facts *facts = &run->facts;
    bool is_quiet = run->options.quiet || settings->is_quiet;
    struct input output, errors;
    struct mark_notes notes;
    bool has_errors = open_stream(run, run->errors, &errors);
    struct mark_finder *finder =
        mark_finder_open(settings, add_log(run, "marks"), has_errors ? &errors : NULL);
    bool ok = open_stream(run, run->output, &output) && mark_finder_read(finder, &output);

    ok &= mark_finder_close(finder, &notes);
    ok &= has_errors && input_close(&errors);
    run->is_partial |= !ok;
    AUTO_FREE char *left_out = notes.left_out, *on_steps = notes.on_steps;

    if (left_out && !is_quiet)
        report("%s: phases or steps are left out: %s", facts_text(facts, "name"), left_out);
    if (on_steps && !is_quiet)
        report("%s: %s", facts_text(facts, "name"), on_steps);
    facts_set(facts, "marks_left_out", left_out);
    facts_set(facts, "steps_note", on_steps);
    note_progress(run, &notes, settings->end);
    free(notes.counter);
}

static void find_metrics(struct operand *run, const struct mark_settings *settings)
{
    struct input output, errors;
    bool has_errors = open_stream(run, run->errors, &errors);
    struct metric_finder *finder =
        metric_finder_open(settings, add_log(run, "output_metrics"), has_errors ? &errors : NULL);
    bool ok = open_stream(run, run->output, &output) && metric_finder_read(finder, &output);

    ok &= metric_finder_close(finder);
    ok &= has_errors && input_close(&errors);
    run->is_partial |= !ok;
}

/* Each step gives a row at its middle, so that it lies over the load that it was. */
static void add_step_times(struct operand *run, size_t marks_log)
{
    struct marks marks = {0};
    struct output output;

    log_read(run, &run->logs[marks_log], &(struct filter_settings){0}, marks_read, &marks);
    output_open(&output, add_log(run, "output_steps"));
    output_text(&output, text_of("time\tstep_s\tname\n"));
    FOR_EACH (mark, marks.all, marks.count) {
        if (mark->kind != MARK_STEP || !mark->calls)
            continue;
        struct text name = marks.names.texts[mark->name];
        char *to = output_reserve(&output, (size_t)2 * NUMBER_ROOM + 4 * name.length);

        to = number_put_rounded(to, (double)(mark->start + mark->end) / 2 / MICROS, 3);
        *to++ = '\t';
        to = number_put_rounded(to, (double)(mark->end - mark->start) / MICROS / mark->calls, 6);
        *to++ = '\t';
        to = column_put_escaped(to, name);
        *to++ = '\n';
        output.at = to;
    }
    run->is_partial |= !output_finish(&output);
    marks_free(&marks);
}

static struct mark_settings with_rules(struct mark_settings settings, const struct operand *run,
                                       struct output_rules rules)
{
    settings.rules = rules.all;
    settings.rule_count = rules.count;
    settings.is_quiet = rules.is_found || run->options.subjects;
    return settings;
}

/* Forgets the streams that others wrote to. Returns what to tell the user as a new string, or NULL
 * if there are none. */
static char *drop_shared_streams(struct operand *run)
{
    bool out = run->output && facts_text(&run->facts, "stdout_shared");
    bool err = run->errors && facts_text(&run->facts, "stderr_shared");

    if (out)
        run->output = NULL;
    if (err)
        run->errors = NULL;
    if (!out && !err)
        return NULL;
    return memory_format(
        "No steps, phases or metrics are taken from %s, as the job shared that file "
        "with other writers; give each job its own file, or pipe its output through cat",
        !err  ? "stdout"
        : out ? "stdout or stderr"
              : "stderr");
}

void run_output_read(struct operand *run)
{
    if (run->type < OPERAND_PILE || run->has_read_output)
        return;
    struct mark_settings settings = settings_of(run);
    struct output_rules marks, metrics;
    AUTO_FREE char *shared = drop_shared_streams(run);
    bool has_output = run->output || run->errors;
    size_t marks_log = run->log_count;

    run->has_read_output = true;
    if (run->options.work > 0)
        facts_set_number(&run->facts, "work", run->options.work, 9);
    if (run->output_file)
        zone_set(run->output_file->zone);
    output_rules_choose(run, settings.time, &marks, &metrics);
    if (has_output && marks.count) {
        settings = with_rules(settings, run, marks);
        find_marks(run, &settings);
    }
    if (has_output && metrics.count && !run->options.numbering) {
        settings = with_rules(settings, run, metrics);
        find_metrics(run, &settings);
    }
    if (run->output_file)
        zone_set(run->pile->zone);
    if (has_output && marks.count)
        add_step_times(run, marks_log);
    bool has_given = (marks.count && !marks.is_found) || (metrics.count && !metrics.is_found);

    if (shared && has_given && !run->options.quiet && !run->options.subjects)
        report("%s: %s", facts_text(&run->facts, "name"), shared);
    if (shared && facts_text(&run->facts, "found_note"))
        memory_append(&shared, ". ", "%s", facts_text(&run->facts, "found_note"));
    if (shared)
        facts_set(&run->facts, "found_note", shared);
    else if (!has_output && marks.count + metrics.count && !run->options.subjects)
        report("%s: has no output with times, so no %s%s", facts_text(&run->facts, "name"),
               marks.count ? "phases" : "metrics",
               facts_is(&run->facts, "stdout", "other")
                   ? "; to keep what goes to /dev/null, record with --flush"
                   : "");
    free(marks.all);
    free(metrics.all);
}

void run_marks_load(struct operand *operand, struct marks *marks)
{
    run_output_read(operand);
    FOR_EACH (log, operand->logs, operand->log_count)
        if (log->is_marks)
            log_read(operand, log, &(struct filter_settings){0}, marks_read, marks);
}
