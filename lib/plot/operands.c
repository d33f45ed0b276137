#include "plot/operands.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/zone.h"
#include "runs/logs.h"
#include "runs/run_marks.h"

static void adopt(struct instant *instant, const struct operand *folder, const char *fact)
{
    if (!instant->kind)
        *instant = instant_of_seconds(facts_number(&folder->facts, fact));
}

void operands_adopt_times(struct request *request, const struct operand *folder)
{
    adopt(&request->start, folder, "start");
    adopt(&request->end, folder, "end");
    adopt(&request->from, folder, "from");
}

/* Of a run that is overlaid, only the part that counts is drawn. */
static void adopt_start(struct request *request, struct run_request *run,
                        const struct operand *folder)
{
    adopt(&run->start, folder, "from");
    adopt(&run->start, folder, "start");
    if (!request->from.kind && facts_text(&folder->facts, "from"))
        request->from = (struct instant){INSTANT_ELAPSED, 0};
}

/* A terminal has no room for more than the overview. */
static void choose_panels(struct request *request, bool has_hosts)
{
    unsigned views = has_hosts ? VIEW_JOB : request->run_count ? VIEW_OVERLAY : VIEW_OVERVIEW;
    bool has_room = !request->is_text && !request->run_count;

    if (has_room)
        views |= has_hosts ? VIEW_JOB_MORE : VIEW_MORE;
    selection_add_views(&request->selection, views, has_room);
}

bool operands_open(struct request *request)
{
    struct operand_options common = {
        .strict = request->strict,
        .each_cpu = selection_asks_for(&request->selection, "cores"),
        .keys = request->selection.keys,
        .key_count = request->selection.key_count,
    };
    bool has_folder = false, has_hosts = false, ok = true;

    for (size_t i = 0; i < request->file_count; i++) {
        struct file_request *file = &request->files[i];
        struct operand *operand = file->operand = memory_new(1, sizeof *operand);

        common.start = request->run_count ? request->runs[file->run].start : request->start;
        ok &= operand_open(operand, (char *[]){file->path, NULL}, &common);
        if (operand->type == OPERAND_FILES || file->is_marks)
            continue;
        if (request->follow)
            report_fatal("%s: a folder cannot be followed; name one of its logs", file->path);
        if (request->run_count)
            adopt_start(request, &request->runs[file->run], operand);
        else if (!has_folder)
            operands_adopt_times(request, operand);
        has_folder = true;
        has_hosts |= operand->host_count > 0;
    }
    if (has_folder && !request->selection.count)
        choose_panels(request, has_hosts);
    return ok;
}

bool operands_load(struct dataset *dataset, const struct file_request *file, struct live *live)
{
    const struct request *request = dataset->request;
    struct operand *operand = file->operand;
    struct marks *marks = &dataset->runs[file->run].marks;
    bool is_folder = operand->type != OPERAND_FILES, ok = true;

    /* A run makes its own zone the process's. */
    if (request->zone && !live)
        zone_set(request->zone);
    if (is_folder)
        run_marks_load(operand, marks);
    if (!file->is_marks)
        ok = logs_read(operand, load_series, &(struct loader){dataset, file->run, live, NULL});
    else if (!is_folder)
        ok = logs_read(operand, marks_read, marks);
    if (request->zone && !live)
        zone_set(request->zone);
    return ok && !(request->strict && operand->is_partial);
}

bool operands_close(struct request *request)
{
    bool ok = true;

    for (size_t i = 0; i < request->file_count; i++) {
        ok &= !request->files[i].operand->is_partial;
        operand_close(request->files[i].operand);
        free(request->files[i].operand);
    }
    return ok;
}
