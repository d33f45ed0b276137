#include "runs/series_folder.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/command.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/workers.h"
#include "runs/logs.h"
#include "runs/redact.h"
#include "runs/run_output.h"
#include "runs/run_routines.h"

struct task {
    struct operand *machine;
    const char *folder;
    const struct log *log;
};

static int create(const char *folder, const char *name)
{
    AUTO_FREE char *path = memory_format("%s/%s", folder, name);

    return command_create(path);
}

static bool link_to(const char *file, const char *folder, const char *name)
{
    AUTO_FREE char *target = realpath(file, NULL), *path = memory_format("%s/%s", folder, name);

    return target && symlink(target, path) == 0;
}

static char *file_name(const struct operand *machine, const struct log *log)
{
    if (log->is_marks && log->is_fixed)
        return memory_format("marks.tsv");
    if (log->is_marks)
        return memory_format("blocks.%td.tsv", log - machine->logs + 1);
    size_t number = 1;

    for (const struct log *earlier = machine->logs; earlier < log && log->file; earlier++)
        number += earlier->name == log->name && !earlier->is_spare;
    if (!log->rank)
        return memory_format(number > 1 ? "%s.%zu.tsv" : "%s.tsv", log->name, number);
    return log->is_fixed && strcmp(log->name, "tree") == 0
               ? memory_format("rank.%s.tsv", log->rank)
               : memory_format("rank.%s.%s.tsv", log->rank, log->name);
}

/* The logs of procmon are series already. But a link to one would show its host and path. */
static bool write_log(void *subject)
{
    const struct task *task = subject;
    const struct log *log = task->log;
    struct filter_settings settings = log_settings(task->machine, log);
    bool is_series =
        !log->file && !log->copy &&
        (log->is_marks || text_among(text_of(log->name), "tree|breakdown|programs|waits"));
    AUTO_FREE char *name = file_name(task->machine, log);

    settings.side = log->owner ? create(task->folder, "others.tsv") : 0;
    if (!is_series || task->machine->options.numbering || text_ends(text_of(log->path), ".gz") ||
        !link_to(log->path, task->folder, name))
        log_write(task->machine, log, &settings, create(task->folder, name));
    return !task->machine->is_partial;
}

static bool write_facts(struct operand *machine, const char *folder)
{
    const char *left_out = facts_text(&machine->facts, "marks_left_out");
    struct output output;

    output_open(&output, create(folder, "left_out.tsv"));
    if (left_out)
        output_format(&output, "field\tvalue\nmarks_left_out\t%s\n", left_out);
    bool ok = output_finish(&output);

    output_open(&output, create(folder, "facts.tsv"));
    operand_describe(machine, machine->options.numbering);
    facts_write(&machine->facts, &output);
    return output_finish(&output) && ok;
}

static void remove_empty_files(const char *folder)
{
    AUTO_FREE char **paths = folder_list(folder);

    for (char **path = paths; *path; path++)
        if (!is_filled_file(*path) && !is_folder(*path))
            unlink(*path);
}

/* The logs of GPUs add to the facts, so no worker reads those. */
static void write_logs(struct operand *machine, const char *folder)
{
    for (int of_gpus = false; of_gpus <= true; of_gpus++) {
        for (const struct log *log = machine->logs; log < machine->logs + machine->log_count;
             log++) {
            struct task task = {machine, folder, log};

            /* A run of 2020 does not say which processes are the job's. */
            if (log->is_spare || (!log->owner && strcmp(log->name, "gpu_job") == 0) ||
                text_starts(text_of(log->name), "gpu") != of_gpus)
                continue;
            if (of_gpus)
                write_log(&task);
            else
                workers_start(write_log, &task);
        }
    }
}

static bool write_host(void *subject)
{
    const struct task *task = subject;

    write_logs(task->machine, task->folder);
    bool ok = write_facts(task->machine, task->folder);

    ok &= workers_wait();
    remove_empty_files(task->folder);
    return ok && !task->machine->is_partial;
}

static bool write_routines(struct operand *run, const char *folder)
{
    static const char *const names[] = {"routines.table", "profile.table"};
    struct table tables[COUNT(names)] = {0};
    struct marks marks = {0};

    run_marks_load(run, &marks);
    bool ok = run_routines_tabulate(run, &marks, &tables[0], &tables[1]);

    marks_free(&marks);

    for (size_t i = 0; i < COUNT(names); i++) {
        struct output output;

        if (tables[i].cell_count) {
            output_open(&output, create(folder, names[i]));
            table_write(&tables[i], &output, TABLE_TSV);
            ok &= output_finish(&output);
        }
        table_free(&tables[i]);
    }
    return ok;
}

static bool make_folder(char *folder)
{
    AUTO_FREE char **paths = folder_list(folder);
    bool ok = !*paths && folder_make(folder);

    if (!ok)
        report("%s: %s", folder, *paths ? "is not empty" : strerror(errno));
    return ok;
}

bool series_folder_write(struct operand *run, char *folder)
{
    bool ok = true;

    if (!make_folder(folder))
        return false;
    operand_redact(run);
    for (size_t i = 0; i < run->host_count && ok; i++) {
        AUTO_FREE char *path = memory_format("%s/hosts/%s", folder, run->hosts[i].host);

        if ((ok = make_folder(path)))
            workers_start(write_host, &(struct task){&run->hosts[i], path, NULL});
    }
    for (size_t i = 0; i < run->apart_count && ok; i++) {
        AUTO_FREE char *path = memory_format("%s/apart/%zu", folder, i + 1);

        ok = make_folder(path) && write_host(&(struct task){&run->apart[i], path, NULL});
    }
    /* The page quotes this file, which as a link could be any of the user's own. */
    if (run->machine && !is_link(run->machine))
        link_to(run->machine, folder, "machine.txt");
    run_output_read(run);
    ok &= !run->profile_count || write_routines(run, folder);
    return write_host(&(struct task){run, folder, NULL}) && ok;
}
