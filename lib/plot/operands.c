#include "plot/operands.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/zone.h"
#include "plot/data/shortlist.h"
#include "runs/logs.h"
#include "runs/open.h"
#include "runs/pile/pile_listing.h"
#include "runs/run_output.h"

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

unsigned operands_views(const struct operand *folder, bool with_more)
{
    unsigned bare = facts_are_of_pile(&folder->facts) ? VIEW_BARE : 0;

    if (folder->host_count)
        return VIEW_JOB | (bare ? VIEW_BARE_HOSTS : 0) | (with_more ? VIEW_JOB_MORE : 0);
    return VIEW_OVERVIEW | bare | (with_more ? VIEW_MORE : 0);
}

/* A terminal has no room for more than the overview. */
static void choose_panels(struct request *request, const struct operand *folder)
{
    bool has_room = !request->is_text && !request->run_count;
    bool is_overlay = request->run_count && !folder->host_count;

    unsigned views = is_overlay ? VIEW_OVERLAY : operands_views(folder, has_room);

    if (request->follow && request->is_text)
        views = folder->host_count ? VIEW_LIVE_JOB : VIEW_LIVE;
    selection_add_views(&request->selection, views, has_room);
    /* A log that is apart from its pile goes by its file's name. */
    if (!request->title)
        request->title = facts_text(&folder->facts, "apart");
}

bool operands_open(struct request *request)
{
    struct operand_options common = {
        .strict = request->strict,
        .quiet = request->follow,
        .each_cpu = selection_asks_for(&request->selection, "cores"),
        .table = request->table,
        .column = selection_first_column(&request->selection),
        .keys = request->selection.keys,
        .key_count = request->selection.key_count,
    };
    const struct operand *folder = NULL; /* one with hosts, if there is any */
    bool ok = true;

    for (size_t i = 0; i < request->file_count; i++) {
        struct file_request *file = &request->files[i];
        common.start = request->run_count ? request->runs[file->run].start : request->start;
        if (!file->operand)
            ok &= operand_open(file->operand = memory_new(1, sizeof *file->operand),
                               (char *[]){file->path, NULL}, &common, false);
        const struct operand *operand = file->operand;

        if (operand->type == OPERAND_FILES || file->is_marks)
            continue;
        if (request->follow &&
            (request->file_count > 1 || request->run_count || operand->type != OPERAND_RUN))
            report_fatal(
                "%s: of folders, only a run by itself can be followed; name one of its logs",
                file->path);
        if (request->run_count)
            adopt_start(request, &request->runs[file->run], operand);
        else if (!folder)
            operands_adopt_times(request, operand);
        folder = !folder || operand->host_count ? operand : folder;
    }
    if (folder && !request->selection.count)
        choose_panels(request, folder);
    return ok;
}

bool operands_read(struct dataset *dataset, const struct file_request *file,
                   series_consumer *consume, void *context)
{
    const struct request *request = dataset->request;
    struct operand *operand = file->operand;
    struct marks *marks = &dataset->runs[file->run].marks;
    bool is_folder = operand->type != OPERAND_FILES, ok = true;
    /* A run makes its own zone the process's. Files that are followed are read by threads, which
     * must not set it. */
    bool sets_zone = request->zone && (is_folder || !request->follow);

    if (sets_zone)
        zone_set(request->zone);
    if (is_folder && request->hides_marks && !file->is_marks)
        run_output_read(operand);
    else if (is_folder)
        run_marks_load(operand, marks);
    if (!file->is_marks)
        ok = logs_read(operand, consume, context);
    else if (!is_folder)
        ok = logs_read(operand, marks_read, marks);
    if (sets_zone)
        zone_set(request->zone);
    return ok && !(request->strict && operand->is_partial);
}

bool operands_load(struct dataset *dataset, const struct file_request *file, struct live *live)
{
    const struct request *request = dataset->request;
    struct shortlist shortlist = {0};
    bool has_shortlist = request->top && !live && !request->last && !request->from.kind &&
                         !request->to.kind && shortlist_make(&shortlist, request, file->path);
    bool ok = operands_read(
        dataset, file, load_series,
        &(struct loader){dataset, file->run, live, .shortlist = has_shortlist ? &shortlist : NULL});

    shortlist_free(&shortlist);
    return ok;
}

bool operands_close(struct request *request)
{
    bool ok = true;

    for (size_t i = 0; i < request->file_count; i++) {
        ok &= !request->files[i].operand->is_partial;
        operand_close(request->files[i].operand);
        free(request->files[i].operand);
        request->files[i].operand = NULL;
    }
    return ok;
}
