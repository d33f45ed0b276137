#include "runs/run_files.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

const char *const run_file_kinds[RUN_FILES] = {
    "RUNINFO", "STARTTIME",    "ENDTIME", "DURATION",   "CMD_ARGS",    "sys_util",
    "sys_mem", "gpu_mem_long", "gpu_mem", "gpu_long",   "gpu_detail",  "gpu_apps",
    "gpu",     "tree",         "io",      "interrupts", "counters",    "output",
    "machine", "routines",     "stderr",  "cpu_fine",   "memory_fine",
};

struct candidate {
    char *path;
    enum run_file kind;
    struct text name;
};

struct search {
    struct candidate *candidates;
    size_t count;
};

/* Returns whether the file is of a known kind. */
static bool consider(struct search *search, const char *path)
{
    for (enum run_file kind = 0; kind < RUN_FILES && !strchr(path, '\n'); kind++) {
        struct text name = text_of(basename(path));

        if (!text_skip(&name, run_file_kinds[kind]) || !text_skip(&name, "_"))
            continue;
        char *copy = text_copy(text_of(path));

        name.at = copy + (name.at - path);
        name.length -= text_ends(name, ".gz") ? strlen(".gz") : 0;
        name.length -= text_ends(name, ".dat") ? strlen(".dat") : 0;
        *APPEND(search->candidates, search->count) = (struct candidate){copy, kind, name};
        return true;
    }
    return false;
}

static void consider_folder(struct search *search, struct text folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder.at, &entries, NULL, alphasort);

    folder.length -= text_ends(folder, "/");
    for (int i = 0; i < count; i++) {
        char *path = memory_format("%.*s/%s", (int)folder.length, folder.at, entries[i]->d_name);

        if (text_ends(text_of(path), ".dat") || text_ends(text_of(path), ".dat.gz"))
            consider(search, path);
        free(path);
        free(entries[i]);
    }
    free(entries);
}

static bool is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Whether a file belongs in a run's folder, but has nothing that is read. */
static bool is_bystander(const char *path)
{
    struct text name = text_of(basename(path));

    return text_starts(name, "SIMLOG_") || text_starts(name, "report.") ||
           text_starts(name, "PARSED_") || is_folder(path);
}

/* A job's folder has no logs of its own. */
static bool shows_a_run(const struct candidate *file)
{
    return file->kind >= RUN_FIRST_LOG || file->kind == RUN_INFO;
}

/* The log whose name most files share, or NULL. */
static const struct candidate *find_typical(const struct search *search)
{
    const struct candidate *best = NULL;
    size_t most = 0;

    for (size_t i = 0; i < search->count; i++) {
        size_t votes = 0;

        for (size_t j = 0; j < search->count && shows_a_run(&search->candidates[i]); j++)
            votes += text_equal(search->candidates[i].name, search->candidates[j].name);
        if (votes > most) {
            most = votes;
            best = &search->candidates[i];
        }
    }
    return best;
}

static bool choose(struct run_files *files, const struct search *search, bool in_folder)
{
    const struct candidate *chosen[RUN_FILES] = {0};
    bool all = true;

    for (int named = true; named >= false; named--) {
        for (const struct candidate *each = search->candidates;
             each < search->candidates + search->count; each++) {
            const struct candidate **place = &chosen[each->kind];

            if (text_is(each->name, files->name) != named)
                continue;
            if (!*place && (named || !in_folder)) {
                *place = each;
                files->paths[each->kind] = text_copy(text_of(each->path));
            } else if (!named || !in_folder) { /* and not just a gzipped copy beside its log */
                report("%s: left out; give the files of one run, here %s, at a time", each->path,
                       files->name);
                all = false;
            }
        }
    }
    return all;
}

static void end_search(struct search *search)
{
    for (size_t i = 0; i < search->count; i++)
        free(search->candidates[i].path);
    free(search->candidates);
}

bool run_files_are_in(const char *folder)
{
    struct search search = {0};

    consider_folder(&search, text_of(folder));
    bool found = find_typical(&search);

    end_search(&search);
    return found;
}

static int may_be_part(const struct dirent *entry)
{
    return *entry->d_name != '.' && (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN);
}

static void find_parts(struct run_files *files)
{
    struct dirent **entries = NULL;
    int count = scandir(files->folder, &entries, may_be_part, versionsort);

    for (int i = 0; i < count; i++) {
        char *path = memory_format("%s/%s", files->folder, entries[i]->d_name);

        if (run_files_are_in(path))
            *APPEND(files->parts, files->part_count) = path;
        else
            free(path);
        free(entries[i]);
    }
    free(entries);
}

bool run_files_find(struct run_files *files, char *const *paths)
{
    struct search search = {0};
    bool in_folder = !paths[1] && is_folder(paths[0]), all = true;

    *files = (struct run_files){0};
    if (in_folder)
        consider_folder(&search, text_of(paths[0]));
    for (char *const *path = paths; *path && !in_folder; path++) {
        if (!is_bystander(*path) && !consider(&search, *path)) {
            report("%s: no file of a run has this prefix", *path);
            all = false;
        }
    }
    const struct candidate *typical = find_typical(&search);

    if (typical) {
        const char *slash = strrchr(typical->path, '/');

        files->name = text_copy(typical->name);
        files->folder = text_copy(
            slash ? text_between(typical->path, slash + (slash == typical->path)) : text_of("."));
        all &= choose(files, &search, in_folder);
        if (in_folder && files->paths[RUN_INFO])
            find_parts(files);
    } else {
        report("%s: no logs of a run; runlist names those in a folder of runs", paths[0]);
    }
    end_search(&search);
    return all && files->name;
}

void run_files_free(struct run_files *files)
{
    for (int kind = 0; kind < RUN_FILES; kind++)
        free(files->paths[kind]);
    for (size_t i = 0; i < files->part_count; i++)
        free(files->parts[i]);
    free(files->parts);
    free(files->name);
    free(files->folder);
}
