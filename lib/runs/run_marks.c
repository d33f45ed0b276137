#include "runs/run_marks.h"

#include <unistd.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/zone.h"
#include "marks/mark_finder.h"
#include "runs/logs.h"

/* RUNINFO has the patterns that were given when recording, one on a line. */
static struct mark_rule *recorded_rules(struct operand *run, size_t *count)
{
    static const char *const fields[RULE_ROLES] = {"step", "step_begin", "until", "phase"};
    struct mark_rule *rules = NULL;

    for (enum rule_role role = 0; role < RULE_ROLES; role++) {
        const char *lines = facts_text(&run->facts, fields[role]);

        for (struct text rest = lines ? text_of(lines) : (struct text){0}, line;
             text_split(&rest, '\n', &line);) {
            size_t number = names_number(&run->texts, line);

            if (line.length)
                *APPEND(rules, *count) = (struct mark_rule){role, run->texts.texts[number].at};
        }
    }
    return rules;
}

static int64_t micros_of(double seconds)
{
    return isnan(seconds) ? MARK_NO_TIME : llround(seconds * MICROS);
}

static void find_marks(struct operand *run, struct mark_settings *settings, int descriptor)
{
    struct facts *facts = &run->facts;
    double cut = facts_number(facts, "output_ended_at");
    struct input output, errors;
    bool has_errors = run->errors && input_open(&errors, run->errors);
    struct mark_notes notes;

    settings->start = micros_of(facts_number(facts, "start"));
    settings->end = micros_of(isnan(cut) ? facts_latest(facts) : cut);
    settings->time = log_settings(run, &(struct log){.file = run->output_file}).time;
    /* In a pile, the program has stamped its own lines, and nothing says that it is still running.
     */
    bool is_finished = run->output_file || facts_is(facts, "state", "finished");

    if (run->output_file)
        zone_set(run->output_file->zone);
    settings->flushed = run->output_file || facts_is(facts, "flush", "yes") ||
                        facts_is(facts, "stdout", "terminal");
    settings->is_cut_short = !isnan(cut) || !is_finished || facts_number(facts, "status") > 0;
    settings->numbering = run->options.numbering;
    errors.growing = !is_finished;
    struct mark_finder *finder =
        mark_finder_open(settings, descriptor, has_errors ? &errors : NULL);
    bool ok = input_open(&output, run->output ? run->output : "/dev/null");

    output.growing = errors.growing;
    ok = ok && mark_finder_read(finder, &output);
    ok &= mark_finder_close(finder, &notes);
    AUTO_FREE char *left_out = notes.left_out, *on_steps = notes.on_steps;

    if (has_errors)
        input_close(&errors);
    if (run->output_file)
        zone_set(run->pile->zone);
    run->is_partial |= !ok || (run->errors && (!has_errors || errors.failed));
    if (left_out && !run->options.quiet)
        report("%s: phases or steps are left out: %s", facts_text(facts, "name"), left_out);
    if (on_steps && !run->options.quiet)
        report("%s: %s", facts_text(facts, "name"), on_steps);
    facts_set(facts, "marks_left_out", left_out);
    facts_set(facts, "steps_note", on_steps);
}

void run_marks_write(struct operand *run, int descriptor)
{
    struct mark_settings settings = {run->options.rules, .rule_count = run->options.rule_count};
    AUTO_FREE struct mark_rule *recorded =
        settings.rules ? NULL : recorded_rules(run, &settings.rule_count);

    settings.rules = recorded ? recorded : settings.rules;
    if (settings.rules && (run->output || run->errors))
        find_marks(run, &settings, dup(descriptor));
    else if (settings.rules)
        report("%s: has no output with times, so no phases%s", facts_text(&run->facts, "name"),
               facts_is(&run->facts, "stdout", "other")
                   ? "; to keep what goes to /dev/null, record with --flush"
                   : "");
    close(descriptor);
}

void run_marks_load(struct operand *operand, struct marks *marks)
{
    struct filter_settings settings = {0};

    if (operand->type >= OPERAND_PILE) {
        struct log found = {"marks", .name = "marks", .is_marks = true, .copy = log_open_memory()};

        run_marks_write(operand, dup(found.copy));
        log_read(operand, &found, &settings, marks_read, marks);
        close(found.copy);
    }
    for (size_t i = 0; i < operand->log_count; i++)
        if (operand->logs[i].is_marks)
            log_read(operand, &operand->logs[i], &settings, marks_read, marks);
}
