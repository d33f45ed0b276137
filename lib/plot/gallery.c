#include "plot/gallery.h"

#include <errno.h>
#include <unistd.h>

#include "base/atomic_write.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/workers.h"
#include "plot/operands.h"
#include "plot/picture.h"
#include "runs/logs.h"
#include "runs/run_output.h"

struct gallery {
    struct operand *run,
        *machine; /* whose log is read: that, a host of a pile, or a log that is apart */
    const char *folder;
    const struct gallery_options *options;
    struct marks marks;
    struct loader *overview;
    const struct log *log; /* that is being read */
};

/* One picture. */
struct plot {
    const struct gallery *gallery;
    const char *name;
    const struct pile_file *file; /* that it is of alone, or NULL */
    char *title;
    struct request request;
    struct dataset dataset;
    struct loader loader;
};

static void plot_open(struct plot *plot, const struct gallery *gallery, const char *name)
{
    *plot = (struct plot){gallery, name, .loader.dataset = &plot->dataset};
    operands_adopt_times(&plot->request, gallery->machine);
    dataset_open(&plot->dataset, &plot->request);
}

/* A job can be over before any of its processes is seen, and then has only its total. */
static bool has_lines(const struct dataset *dataset)
{
    for (size_t i = 0; i < dataset->line_count; i++)
        if (!dataset->request->top || !dataset->lines[i]->entity->is_all)
            return true;
    return false;
}

static bool draw(void *subject)
{
    struct plot *plot = subject;
    const struct gallery *gallery = plot->gallery;
    const struct facts *facts = &gallery->run->facts;
    const char *name = facts_text(facts, "name"),
               *host = plot->file ? plot->file->host : facts_text(facts, "host");
    AUTO_FREE char *path = memory_format("%s/plots/PLOT_%s_%s.%s", gallery->folder, plot->name,
                                         name, gallery->options->type);

    memory_append(&plot->title, " – ", "%s%s%s", host ? host : "", host ? ", " : "",
                  plot->file ? basename(plot->file->name) : name);
    if (!facts_is(facts, "state", "finished") && facts_number(facts, "format") > 0)
        memory_append(&plot->title, " ", "(%s)", facts_text(facts, "state"));
    plot->request.title = plot->title;
    plot->dataset.runs->marks =
        plot->file && plot->file->apart ? (struct marks){0} : gallery->marks;
    remove_if_irregular(path);
    bool ok = !dataset_settle(&plot->dataset) || (!plot->file && !has_lines(&plot->dataset)) ||
              picture_save(&plot->dataset, picture_format_for(gallery->options->type), path);

    plot->dataset.runs->marks = (struct marks){0};
    return ok;
}

/* It is drawn while the next log is read. */
static void plot_close(struct plot *plot)
{
    if (plot->dataset.line_count)
        workers_start(draw, plot);
    dataset_close(&plot->dataset);
    selection_free(&plot->request.selection);
    free(plot->title);
}

/* The first series of a log says what its picture is. */
static void load_own(struct series_reader *reader, void *context)
{
    struct plot *plot = context;
    const struct facts *facts = reader->origin.facts;
    const char *cpus = facts_text(facts, "cpus");
    bool is_shared =
        cpus && facts_text(facts, "online_cpus") && !facts_is(facts, "online_cpus", cpus);

    if (!plot->dataset.series_count && reader->origin.is_known) {
        selection_add_views(&plot->request.selection, VIEW_OWN | (is_shared ? VIEW_SHARED : 0),
                            false);
        plot->request.height = reader->subject->height;
        plot->request.top = reader->subject->top;
        plot->loader.adds_up_names = reader->subject == subject_named("tree") &&
                                     series_find(reader, text_of("name")) < reader->count;
    }
    if (!plot->title)
        plot->title =
            memory_format("%s", reader->origin.is_known ? reader->subject->title : plot->name);
    load_series(reader, &plot->loader);
}

/* Reads a log for its plot, if that is not NULL, and for a PARSED file of that kind, likewise. */
static void read_log(const struct gallery *gallery, const struct log *log,
                     struct filter_settings settings, struct plot *plot, const char *parsed)
{
    struct operand *run = gallery->machine;
    AUTO_FREE char *path = parsed ? memory_format("%s/PARSED_%s_%s.dat", gallery->folder, parsed,
                                                  facts_text(&run->facts, "name"))
                                  : NULL;
    int descriptor = path ? atomic_begin(path) : 0, error = descriptor < 0 ? errno : 0;
    bool ok = false;

    if (plot) {
        settings.parsed_copy = error ? 0 : descriptor;
        plot->loader.also =
            log->is_spare || run != gallery->run || run->host_count ? NULL : gallery->overview;
        ok = log_read(run, log, &settings, load_own, plot);
    } else if (!error) {
        ok = log_write(
            run, log,
            &(struct filter_settings){.parsed = true, .may_be_empty = true, .time = settings.time},
            descriptor);
    }
    if (path && (error || (error = atomic_end(path, ok))))
        report("%s: %s", path, strerror(error));
    if (path && !is_filled_file(path))
        unlink(path);
    run->is_partial |= error != 0;
}

static bool has_name(struct text name, void *wanted)
{
    return text_names_program(name, wanted);
}

/* Returns whether there was any such process. */
static bool plot_processes(const struct gallery *gallery, const struct log *log,
                           struct filter_settings settings, const char *whose)
{
    struct plot plot;

    plot_open(&plot, gallery, log->picture);
    plot.title = memory_format("GPU memory of %s", whose);
    read_log(gallery, log, settings, &plot, log->picture);
    bool found = plot.dataset.line_count;

    plot_close(&plot);
    return found;
}

/* A run of 2020 knows its processes by the name that they gave themselves. The log is read again
 * only if it has none of the command's. */
static void plot_gpu_processes(const struct gallery *gallery, const struct log *log)
{
    struct filter_settings all = log_settings(gallery->run, log), chosen = all;
    const char *given = gallery->options->pname ? gallery->options->pname
                                                : facts_text(&gallery->run->facts, "pname");
    const char *pname = given ? given : log->owner ? NULL : "python3_mv_gpu";

    all.others_aside = chosen.others_aside = false;
    all.belonging = BELONGING_UNKNOWN;
    if (pname) {
        chosen = all;
        chosen.select_name = has_name;
        chosen.select_context = (void *)pname;
        chosen.may_be_empty = !given;
    }
    if (!plot_processes(gallery, log, chosen, pname ? pname : "the command") && !given &&
        !plot_processes(gallery, log, all, "all processes (not attributed to the command)"))
        report("%s: no process used a GPU, so there is no plot of their memory",
               facts_text(&gallery->run->facts, "name"));
}

static void plot_log(const struct gallery *gallery, const struct log *log)
{
    struct filter_settings settings = log_settings(gallery->machine, log);
    const char *parsed =
        log->is_fixed && log->kind && strcmp(log->kind, "sys_util") == 0 ? log->kind : NULL;
    struct plot plot;

    if (log->picture && strcmp(log->name, "gpu_job") == 0 && !log->file) {
        plot_gpu_processes(gallery, log);
    } else if (log->picture) {
        plot_open(&plot, gallery, log->picture);
        plot.file = log->file;
        read_log(gallery, log, settings, &plot, parsed);
        plot_close(&plot);
    } else if (parsed) {
        read_log(gallery, log, settings, NULL, parsed);
    } else if (!log->is_spare && !log->is_marks) {
        log_read(gallery->run, log, &settings, load_series, gallery->overview);
    }
}

/* A spare log adds nothing to the overview or the facts, so a worker can read it. */
static bool plot_spare_log(void *subject)
{
    const struct gallery *gallery = subject;

    plot_log(gallery, gallery->log);
    return !gallery->run->is_partial;
}

/* Each log of a pile gets its picture, of whichever host it is. */
static void plot_logs_of(struct gallery *gallery, struct operand *machines, size_t count)
{
    FOR_EACH (machine, machines, count) {
        gallery->machine = machine;
        machine->options.each_cpu = true;
        FOR_EACH (log, machine->logs, machine->log_count)
            plot_log(gallery, log);
        gallery->run->is_partial |= machine->is_partial;
    }
    gallery->machine = gallery->run;
}

bool gallery_draw(struct operand *run, const char *folder, const struct gallery_options *options)
{
    struct plot overview;
    struct gallery gallery = {run, run, folder, options, .overview = &overview.loader};

    run_marks_load(run, &gallery.marks);
    plot_open(&overview, &gallery, "overview");
    overview.title = memory_format(!run->host_count ? "Overview"
                                   : run->pile      ? "Hosts"
                                                    : "Ranks and hosts");
    selection_add_views(&overview.request.selection, operands_views(run, run->pile), run->pile);
    run->options.each_cpu = true;
    if (run->host_count)
        logs_read(run, load_series, &overview.loader);
    for (size_t i = 0; i < run->log_count && !run->host_count; i++)
        if ((gallery.log = &run->logs[i])->is_spare)
            workers_start(plot_spare_log, &gallery);
        else
            plot_log(&gallery, gallery.log);
    plot_close(&overview);
    plot_logs_of(&gallery, run, run->pile && run->host_count);
    plot_logs_of(&gallery, run->hosts, run->pile ? run->host_count : 0);
    plot_logs_of(&gallery, run->apart, run->apart_count);
    marks_free(&gallery.marks);
    return workers_wait() && !run->is_partial;
}
