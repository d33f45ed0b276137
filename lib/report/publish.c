#include "report/publish.h"

#include <unistd.h>

#include "base/atomic_write.h"
#include "base/folder.h"
#include "base/memory.h"
#include "report/report.h"
#include "report/run_statistics.h"
#include "report/study_report.h"
#include "rules/check.h"
#include "runs/open.h"
#include "runs/results.h"
#include "runs/run_routines.h"
#include "runs/run_sets.h"

/* The paths of the page and the tables; NULL for what is not written. */
struct places {
    char *page, *tables;
};

static bool open_places(struct places *places, const struct publication *publication)
{
    const char *folder = publication->folder;

    if (!folder)
        *places =
            (struct places){publication->page ? memory_format("%s", publication->page) : NULL,
                            publication->tables ? memory_format("%s", publication->tables) : NULL};
    else if (results_clear(folder))
        *places = (struct places){memory_format("%s/report.html", folder),
                                  memory_format("%s/tables", folder)};
    return !folder || places->page;
}

static bool write_page_and_summary(struct publication *publication, struct places places,
                                   file_writer *write_page, file_writer *write_summary,
                                   const void *report)
{
    AUTO_FREE char *page = places.page;
    struct output output;

    free(places.tables);
    publication->is_written = page && atomic_write(page, write_page, report);
    if (page && strcmp(page, "-") == 0)
        return publication->is_written;
    output_open(&output, STDOUT_FILENO);
    write_summary(&output, report);
    return output_finish(&output) && (!page || publication->is_written);
}

static void add_picture(struct publication *publication, char *html)
{
    if (html)
        *APPEND(publication->pictures, publication->picture_count) = html;
}

/* Each log that is apart from its pile has a picture of its own. */
static bool add_pictures(struct publication *publication, struct drawing *drawing,
                         struct operand *operand)
{
    char *html = NULL;
    bool ok = publication->illustrator->finish(drawing, &html);

    add_picture(publication, html);
    FOR_EACH (log, operand->apart, operand->apart_count) {
        html = NULL;
        ok &= publication->illustrator->draw_apart(log, &html) && !log->is_partial;
        add_picture(publication, html);
    }
    return ok;
}

static bool add_routines(struct routines *routines, const struct job *job)
{
    struct table sum = {0}, parts = {0};
    bool ok = run_routines_tabulate(&job->operand, &job->marks, &sum, &parts);
    AUTO_FREE char *tsv = table_compose(&parts);
    struct input input;

    input_of_bytes(&input, text_of(tsv), "the profile");
    if (parts.cell_count)
        series_read(&input, NULL, 0, routines_read, routines);
    table_free(&sum);
    table_free(&parts);
    return input_close(&input) && ok;
}

/* The page quotes the machine's description, which as a link could be any of the user's files. */
static bool add_own_parts(struct publication *publication, const struct job *job)
{
    const char *machine = job->operand.machine;
    bool ok = !job->operand.profile_count || add_routines(&publication->routines, job);

    return (!is_filled_file(machine) || is_link(machine) ||
            report_read_file(machine, &publication->machine)) &&
           ok;
}

/* The statistics, which may be none, are saved first, so that the drawing can have their memory. */
static bool tell(struct publication *publication, struct report *report, struct job *job,
                 struct run_statistics *statistics, struct drawing *drawing)
{
    struct places places = {0};
    bool ok = open_places(&places, publication);

    ok &= run_statistics_finish(statistics, places.tables);
    ok &= !drawing || add_pictures(publication, drawing, &job->operand);
    ok &= !publication->folder || add_own_parts(publication, job);
    report->routines = &publication->routines;
    report->machine = publication->machine;
    report->pictures = publication->pictures;
    report->picture_count = publication->picture_count;
    report_open(report);
    ok &= !places.tables || report_save_tables(report, places.tables);
    ok &= write_page_and_summary(publication, places, report_write_page, report_write_summary,
                                 report);
    report_close(report);
    return ok;
}

/* Reads one job or two, which are open. `trials` has the other repeats of each of two. */
static bool publish(struct publication *publication, struct job *jobs, size_t count,
                    struct trials *trials)
{
    const struct illustrator *illustrator = publication->illustrator;
    struct job *job = &jobs[count - 1];
    struct findings findings = {.stall_seconds = USUAL_STALL_SECONDS};
    struct report report = {job, &findings, .earlier = NULL};
    struct drawing *drawing = illustrator ? illustrator->begin(jobs, count) : NULL;
    struct run_statistics *statistics =
        publication->folder && !job->operand.host_count ? run_statistics_begin(job) : NULL;
    bool ok = (count == 1 || job_read(jobs, NULL, NULL)) && check_job(&findings, job);

    for (size_t i = 0; ok && count == 2 && i < count; i++)
        trials_add(&trials[i], &jobs[i]);
    if (count == 2)
        report = (struct report){job, &findings, .earlier = jobs, &trials[0], &trials[1]};
    if (ok) {
        ok = tell(publication, &report, job, statistics, drawing) && !job->operand.is_partial;
    } else {
        run_statistics_finish(statistics, NULL);
        if (drawing)
            illustrator->finish(drawing, NULL);
    }
    findings_free(&findings);
    return ok;
}

bool publish_one(struct publication *publication, char *const *paths)
{
    const char *folder = publication->folder;
    struct job job = {0};
    bool ok = folder ? operand_open_run_or_pile(&job.operand, paths, &publication->opening)
                     : job_open(&job, paths, &publication->opening);

    ok = ok && (!folder || job.operand.type == OPERAND_RUN || results_are_ours(folder)) &&
         publish(publication, &job, 1, NULL);
    job_free(&job);
    return ok;
}

/* Of repeats, one is kept whole. */
static bool open_repeats(struct job *job, struct trials *trials, char *operand,
                         const struct operand_options *opening)
{
    struct names paths = runs_of_operand(operand);
    size_t typical = runs_choose_typical(&paths);

    trials_load(trials, paths.texts, typical, opening);
    trials_load(trials, paths.texts + typical + 1, paths.count - typical - 1, opening);
    bool ok = job_open(job, (char *[]){(char *)paths.texts[typical].at, NULL}, opening);

    names_free(&paths);
    return ok;
}

bool publish_comparison(struct publication *publication, char *before, char *after)
{
    struct job jobs[2] = {0};
    struct trials trials[2] = {0};
    bool ok = open_repeats(&jobs[0], &trials[0], before, &publication->opening) &&
              open_repeats(&jobs[1], &trials[1], after, &publication->opening) &&
              publish(publication, jobs, 2, trials);

    for (size_t i = 0; i < COUNT(jobs); i++) {
        ok &= !trials[i].is_partial;
        trials_free(&trials[i]);
        job_free(&jobs[i]);
    }
    return ok;
}

static bool add_curves(struct publication *publication, const struct study *study)
{
    struct table curves = {0};
    char *html = NULL;

    study_tabulate_curves(study, &curves);
    bool ok = !curves.cell_count || publication->illustrator->draw_curves(&curves, &html);

    add_picture(publication, html);
    table_free(&curves);
    return ok;
}

static bool tell_study(struct publication *publication, const struct trials *trials)
{
    struct study_report report = {0};
    struct places places = {0};
    bool ok = open_places(&places, publication);

    study_make(&report.study, trials);
    ok &= !publication->illustrator || add_curves(publication, &report.study);
    report.pictures = publication->pictures;
    report.picture_count = publication->picture_count;
    ok &= !places.tables || study_report_save_tables(&report, places.tables);
    ok &= write_page_and_summary(publication, places, study_report_write_page,
                                 study_report_write_summary, &report);
    study_free(&report.study);
    return ok;
}

bool publish_study(struct publication *publication, char *folder)
{
    struct names paths = runs_of_operand(folder);
    struct trials trials = {0};

    trials_load(&trials, paths.texts, paths.count, &publication->opening);
    trials_sort(&trials);
    bool ok = trials.count && tell_study(publication, &trials) && !trials.is_partial;

    trials_free(&trials);
    names_free(&paths);
    return ok;
}

void publication_free(struct publication *publication)
{
    FOR_EACH (html, publication->pictures, publication->picture_count)
        free(*html);
    free(publication->pictures);
    free(publication->machine);
    routines_free(&publication->routines);
}
