#include "runs/run_files.h"

#include "base/folder.h"
#include "base/memory.h"
#include "base/message.h"
#include "series/metrics.h"

/* A kind stands before any that its own starts with. */
const struct fixed_kind fixed_kinds[] = {
    {"cpu_fine", "cpu", "sys_util"},
    {"sys_util", "cpu", "sys_util"},
    {"memory_fine", "memory", "sys_mem"},
    {"sys_mem", "memory", "sys_mem"},
    {"gpu_apps", "gpu_job", "gpu_mem_long"},
    {"gpu_mem_long", "gpu_job", "gpu_mem_long"},
    {"gpu_detail", "gpu", "gpu_long"},
    {"gpu_long", "gpu", "gpu_long"},
    {"gpu_mem", "gpu_mem", "gpu_mem"},
    {"gpu", "gpu", "gpu"},
    {"job_breakdown", "breakdown", "breakdown"},
    {"job_programs", "programs", "processes"},
    {"job_waits", "waits", NULL},
    {"tree", "tree", "processes"},
    {.kind = "RUNINFO"},
    {.kind = "STARTTIME"},
    {.kind = "ENDTIME"},
    {.kind = "DURATION"},
    {.kind = "CMD_ARGS"},
    {.kind = "SIMLOG"},
    {.kind = "output"},
    {.kind = "stderr"},
    {.kind = "machine"},
    {.kind = "python_routines"},
    {.kind = "routines"},
    {0},
};

/* A file's name without .dat or .dat.gz; nothing if it lacks those, and must have them. */
static struct text stem_of(const char *path, bool needs_ending)
{
    struct text stem = text_of(basename(path));

    stem.length -= text_ends(stem, ".gz") ? strlen(".gz") : 0;
    if (text_starts(stem, "PARSED_") || text_starts(stem, "report.") ||
        (needs_ending && !text_ends(stem, ".dat")) || is_folder(path))
        return (struct text){stem.at, 0};
    stem.length -= text_ends(stem, ".dat") ? strlen(".dat") : 0;
    return stem;
}

static bool has_prefix(struct text stem, const char *kind)
{
    return text_skip(&stem, kind) && text_starts(stem, "_");
}

/* The kind by which a stem starts, for a file whose run is not known by its end. */
static struct text guess_kind(struct text stem, bool in_folder)
{
    for (const struct fixed_kind *fixed = fixed_kinds; fixed->kind; fixed++)
        if (has_prefix(stem, fixed->kind))
            return text_of(fixed->kind);
    for (const struct subject *subject = subjects; subject->name && !in_folder; subject++)
        if (has_prefix(stem, subject->name))
            return text_of(subject->name);
    return (struct text){0};
}

/* What stands before "_NAME" in a stem; nothing if it does not end so. */
static struct text kind_before(struct text stem, struct text name)
{
    size_t length = stem.length - name.length - 1;

    return stem.length > name.length + 1 && stem.at[length] == '_' &&
                   text_equal(text_after(stem, length + 1), name)
               ? (struct text){stem.at, length}
               : (struct text){0};
}

/* Returns a file that has the name that most of them have, or NULL if they are no run. */
static const char *find_name(char *const *paths, bool in_folder, struct text *name)
{
    const char *best = NULL;
    size_t most = 0;

    for (char *const *path = paths; *path; path++) {
        struct text stem = stem_of(*path, in_folder), kind = guess_kind(stem, in_folder);
        struct text candidate = kind.length ? text_after(stem, kind.length + 1) : *name;
        size_t votes = 0;

        for (char *const *other = paths; *other && !text_equal(candidate, *name); other++)
            votes += kind_before(stem_of(*other, in_folder), candidate).length > 0;
        if (votes > most) {
            most = votes;
            best = *path;
            *name = candidate;
        }
    }
    return best;
}

/* Returns whether the run had none of that kind yet. */
static bool add_file(struct run_files *files, struct text kind, const char *path)
{
    const struct fixed_kind *fixed = fixed_kinds;

    for (size_t i = 0; i < files->count; i++)
        if (text_is(kind, files->all[i].kind))
            return false;
    while (fixed->kind && !text_is(kind, fixed->kind))
        fixed++;
    *APPEND(files->all, files->count) =
        (struct run_file){text_copy(kind), path, fixed->kind ? fixed : NULL};
    return true;
}

/* Those with the run's name come first. Of a log and its gzipped copy, the log is taken. */
static bool add_files(struct run_files *files, char *const *paths, bool in_folder)
{
    bool ok = true;

    for (char *const *path = paths; *path; path++) {
        struct text kind = kind_before(stem_of(*path, in_folder), text_of(files->name));

        if (kind.length)
            add_file(files, kind, *path);
    }
    for (char *const *path = paths; *path; path++) {
        struct text stem = stem_of(*path, in_folder), kind = guess_kind(stem, in_folder);

        if (!stem.length || kind_before(stem, text_of(files->name)).length ||
            (in_folder ? !kind.length : kind.length && add_file(files, kind, *path)))
            continue;
        if (kind.length)
            report("%s: left out; give the files of one run, here %s, at a time", *path,
                   files->name);
        else
            report("%s: no file of a run has this prefix", *path);
        ok = false;
    }
    return ok;
}

bool is_run(const char *folder)
{
    AUTO_FREE char **paths = folder_list(folder);

    return find_name(paths, true, &(struct text){"", 0});
}

bool run_files_find(struct run_files *files, char *const *paths)
{
    char **listing = !paths[1] && is_folder(paths[0]) ? folder_list(paths[0]) : NULL;
    struct text name = {"", 0};
    const char *typical = find_name(listing ? listing : paths, listing, &name);

    *files = (struct run_files){.listing = listing};
    if (!typical) {
        report("%s: no logs of a run; runlist names those in a folder of runs", paths[0]);
        return false;
    }
    const char *slash = strrchr(typical, '/');

    files->name = text_copy(name);
    files->folder =
        text_copy(slash ? text_between(typical, slash + (slash == typical)) : text_of("."));
    bool ok = add_files(files, listing ? listing : paths, listing);

    for (char **path = listing; listing && *path && run_files_path(files, "RUNINFO"); path++)
        if (is_folder(*path) && !is_link(*path) && is_run(*path))
            *APPEND(files->parts, files->part_count) = *path;
    return ok;
}

const char *run_files_path(const struct run_files *files, const char *kind)
{
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->all[i].kind, kind) == 0)
            return files->all[i].path;
    return NULL;
}

void run_files_free(struct run_files *files)
{
    for (size_t i = 0; i < files->count; i++)
        free(files->all[i].kind);
    free(files->listing);
    free(files->all);
    free(files->parts);
    free(files->name);
    free(files->folder);
}

char **runs_in(char *folder)
{
    char **paths = folder_list(folder), **kept = paths;

    if (is_run(folder))
        *kept++ = folder;
    else
        for (char **path = paths; *path; path++)
            if (strcmp(basename(*path), "latest") != 0 && is_run(*path))
                *kept++ = *path;
    *kept = NULL;
    return paths;
}
