#include "runs/run_sets.h"

#include "base/folder.h"
#include "base/memory.h"
#include "runs/run_facts.h"

static char **list_repeats(const char *path)
{
    AUTO_FREE char *facts = memory_format("%s/facts.tsv", path),
                   *folder = memory_format("%s/" REPEATS_FOLDER, path);

    return is_filled_file(facts) && is_folder(folder) ? folder_list(folder) : NULL;
}

bool holds_runs(char *path)
{
    AUTO_FREE char **runs = runs_in(path);

    return *runs;
}

bool is_folder_of_runs(char *path)
{
    AUTO_FREE char **runs = runs_in(path), **repeats = list_repeats(path);

    return repeats || (*runs && *runs != path);
}

struct names runs_of_operand(char *path)
{
    AUTO_FREE char **runs = runs_in(path), **repeats = list_repeats(path);
    struct names paths = {0};

    for (char **run = repeats ? repeats : runs; *run; run++)
        names_number_of_string(&paths, *run);
    if (repeats || !*runs)
        names_number_of_string(&paths, path);
    return paths;
}

static bool has_finished_well(const char *path)
{
    struct run_files files;
    struct facts facts = {0};
    bool is_well = run_files_find(&files, (char *[]){(char *)path, NULL}) &&
                   run_facts_read(&facts, &files) && facts_is(&facts, "state", "finished") &&
                   !facts_tell_of_failure(&facts);

    facts_free(&facts);
    run_files_free(&files);
    return is_well;
}

/* Among folders of series, it has been put last. */
size_t runs_choose_typical(const struct names *paths)
{
    for (size_t i = paths->count; paths->count > 1 && i > 0 && is_run(paths->texts[i - 1].at); i--)
        if (has_finished_well(paths->texts[i - 1].at))
            return i - 1;
    return paths->count - 1;
}
