#include <unistd.h>

#include "base/atomic_write.h"
#include "base/command.h"
#include "base/memory.h"
#include "report/report.h"
#include "report/study_report.h"
#include "rules/check.h"
#include "runs/run_files.h"
#include "runs/run_sets.h"

static const char help[] =
    "Usage: treport [OPTION]... [EARLIER] RUN\n"
    "Sum up a run on one screen, or compare it with an earlier one.\n"
    "A folder of runs is a study if it is alone, and else a set of repeats.\n"
    "\n"
    "  -o, --output FILE    also write a page of HTML\n"
    "      --picture FILE   put this output of tplot -T html on the page\n"
    "      --machine FILE   and this description of the machine\n"
    "      --routines FILE  list the first rows of this output of prof2table\n"
    "      --tables DIR     write each table there, as TSV and as JSON\n" RUN_HELP COMMAND_HELP "\n"
    "Example: treport ~/telemetry_stats/latest\n";

static char **pictures;
static size_t picture_count;

static bool read_pictures(void)
{
    bool ok = true;

    for (const struct given *option = options_given(); option->name; option++)
        if (option_is(option, "--picture"))
            ok &= report_read_file(option->value, APPEND(pictures, picture_count));
    return ok;
}

typedef void report_writer(struct output *output, const void *report);

static bool write_page_and_summary(report_writer *write_page, report_writer *write_summary,
                                   const void *report)
{
    const char *page = option_value("--output");
    bool ok = !page || atomic_write(page, write_page, report);
    struct output output;

    if (page && strcmp(page, "-") == 0)
        return ok;
    output_open(&output, STDOUT_FILENO);
    write_summary(&output, report);
    return output_finish(&output) && ok;
}

static bool tell(struct report *report)
{
    const char *machine = option_value("--machine"), *routines = option_value("--routines");
    bool ok = !machine || report_read_file(machine, &report->machine);

    ok &= !routines || series_read_file(routines, routines_read, &report->routines);
    ok &= read_pictures();
    report->pictures = pictures;
    report->picture_count = picture_count;
    report_open(report);
    ok &= !option_value("--tables") || report_save_tables(report, option_value("--tables"));
    return write_page_and_summary(report_write_page, report_write_summary, report) && ok;
}

static bool tell_study(char *folder, const struct operand_options *opening)
{
    struct names paths = runs_of_operand(folder);
    struct trials trials = {0};
    bool ok = read_pictures();
    struct study_report report = {.pictures = pictures, .picture_count = picture_count};

    trials_load(&trials, paths.texts, paths.count, opening);
    trials_sort(&trials);
    study_make(&report.study, &trials);
    ok &= trials.count && (!option_value("--tables") ||
                           study_report_save_tables(&report, option_value("--tables")));
    ok &= trials.count &&
          write_page_and_summary(study_report_write_page, study_report_write_summary, &report);
    study_free(&report.study);
    trials_free(&trials);
    names_free(&paths);
    return ok && !trials.is_partial;
}

/* Of repeats, one is kept whole, and checked if there are `findings`. */
static bool load(struct job *job, struct trials *trials, struct findings *findings, char *operand,
                 const struct operand_options *opening)
{
    struct names paths = runs_of_operand(operand);
    size_t typical = runs_choose_typical(&paths);
    char *last[] = {(char *)paths.texts[typical].at, NULL};

    trials_load(trials, paths.texts, typical, opening);
    trials_load(trials, paths.texts + typical + 1, paths.count - typical - 1, opening);
    bool ok = findings ? check_job(findings, job, last, opening)
                       : job_load(job, last, opening, NULL, NULL);

    names_free(&paths);
    return ok;
}

int main(int argc, char **argv)
{
    static struct job earlier, job;
    char **operands = command_parse(argc, argv, help);
    struct operand_options opening = operand_options_of_command();
    size_t count = command_count(operands);
    struct findings findings = {.stall_seconds = USUAL_STALL_SECONDS};
    struct trials before = {0}, after = {0};

    opening.quiet = count == 1 && !is_run(operands[0]); /* the summary lists the logs of a pile */
    if (count < 1 || count > 2)
        command_misuse("name one run, or two to compare");
    if (count == 1 && is_folder_of_runs(operands[0]))
        return tell_study(operands[0], &opening) ? EXIT_SUCCESS : EXIT_FAILURE;
    struct report report = {&job, &findings, .earlier = count == 2 ? &earlier : NULL, &before,
                            &after};
    bool ok = (count == 1 || load(&earlier, &before, NULL, operands[0], &opening)) &&
              load(&job, &after, &findings, operands[count - 1], &opening);

    if (ok && count == 2) {
        trials_add(&before, &earlier);
        trials_add(&after, &job);
    }
    ok = ok && tell(&report) && !before.is_partial && !after.is_partial && !job.operand.is_partial;
    report_close(&report);
    findings_free(&findings);
    trials_free(&before);
    trials_free(&after);
    job_free(&earlier);
    job_free(&job);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
