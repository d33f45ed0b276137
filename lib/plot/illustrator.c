/* Draws the pictures of a report, as tplot -T html would. */
#include "report/illustrator.h"

#include "base/memory.h"
#include "plot/data/sweep_load.h"
#include "plot/operands.h"
#include "plot/picture.h"

struct drawing {
    struct job *jobs;
    struct request request;
    struct file_request files[2];
    struct run_request runs[2];
    struct loader loaders[2];
    struct dataset dataset;
};

static struct drawing *open_drawing(struct operand *const *operands, size_t count)
{
    struct drawing *drawing = memory_new(1, sizeof *drawing);

    drawing->request = (struct request){.keeps_detail = true,
                                        .files = drawing->files,
                                        .file_count = count,
                                        .runs = drawing->runs,
                                        .run_count = count > 1 ? count : 0};
    for (size_t i = 0; i < count; i++) {
        drawing->files[i] = (struct file_request){.run = i, .operand = operands[i]};
        drawing->runs[i].label = i ? "after" : "before";
        drawing->loaders[i] = (struct loader){.dataset = &drawing->dataset, .run = i};
    }
    operands_open(&drawing->request);
    dataset_open(&drawing->dataset, &drawing->request);
    return drawing;
}

static struct drawing *begin(struct job *jobs, size_t count)
{
    struct drawing *drawing =
        open_drawing((struct operand *[]){&jobs[0].operand, &jobs[count - 1].operand}, count);

    drawing->jobs = jobs;
    for (size_t i = 0; i < count; i++)
        jobs[i].listeners.all[jobs[i].listeners.count++] = load_listener(&drawing->loaders[i]);
    return drawing;
}

static bool finish(struct drawing *drawing, char **html)
{
    struct dataset *dataset = &drawing->dataset;
    size_t job_count = drawing->jobs ? dataset->run_count : 0;

    for (size_t i = 0; i < job_count; i++)
        dataset->runs[i].marks = drawing->jobs[i].marks;
    bool ok =
        !html || !dataset->series_count ||
        (dataset_finish(dataset) && picture_compose(dataset, picture_format_for("html"), html));

    for (size_t i = 0; i < job_count; i++)
        dataset->runs[i].marks = (struct marks){0};
    dataset_close(dataset);
    selection_free(&drawing->request.selection);
    free(drawing);
    return ok;
}

static bool draw_apart(struct operand *log, char **html)
{
    struct drawing *drawing = open_drawing(&log, 1);
    bool ok = operands_load(&drawing->dataset, drawing->files, NULL);

    return finish(drawing, html) && ok;
}

static bool draw_curves(const struct table *table, char **html)
{
    struct request request = {.against = "1", .keeps_detail = true};
    AUTO_FREE char *tsv = table_compose(table);
    struct dataset dataset;
    struct input input;

    dataset_open(&dataset, &request);
    input_of_bytes(&input, text_of(tsv), "the study");
    bool ok = sweep_load_input(&dataset, &request, &input) && dataset_finish(&dataset) &&
              picture_compose(&dataset, picture_format_for("html"), html);

    dataset_close(&dataset);
    selection_free(&request.selection);
    return ok;
}

const struct illustrator html_illustrator = {begin, finish, draw_apart, draw_curves};
