#include "runs/open.h"

#include "base/folder.h"
#include "base/memory.h"
#include "formats/detect.h"
#include "runs/pile_operand.h"
#include "runs/run_files.h"

/* One that telemetry_series.sh has written, or one like it. */
static bool is_folder_of_series(const char *folder)
{
    AUTO_FREE char **paths = folder_list(folder);
    bool has_others = false;

    for (char **path = paths; *path; path++) {
        if (strcmp(basename(*path), "facts.tsv") == 0)
            return true;
        has_others |= !text_ends(text_of(*path), ".tsv") && strcmp(basename(*path), "hosts") != 0;
    }
    return !has_others;
}

static bool is_raw_log(const char *path)
{
    AUTO_FREE char *notes = NULL; /* whoever reads it will say that again */
    struct input input;

    if (!is_filled_file(path) || !input_open_noted(&input, path, &notes))
        return false;
    bool is_raw = detect_content(&input).type == CONTENT_LOG;

    input_close(&input);
    return is_raw;
}

bool operand_open(struct operand *operand, char *const *paths,
                  const struct operand_options *options, bool as_a_whole)
{
    bool is_pile = false, has_run = false;

    if (!paths[1] && is_run(paths[0]))
        return operand_open_run(operand, paths, options);
    for (char *const *path = paths; *path; path++) {
        has_run |= is_run(*path);
        is_pile = is_pile || (is_folder(*path) ? !is_folder_of_series(*path)
                                               : as_a_whole && is_raw_log(*path));
    }
    return (is_pile && !has_run ? operand_open_pile : operand_open_files)(operand, paths, options);
}

bool operand_open_run_or_pile(struct operand *operand, char *const *paths,
                              const struct operand_options *options)
{
    return (!paths[1] && is_run(paths[0]) ? operand_open_run : operand_open_pile)(operand, paths,
                                                                                  options);
}
