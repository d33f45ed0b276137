#include "runs/pile/pile.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/folder.h"
#include "base/memory.h"
#include "base/zone.h"
#include "formats/convert.h"
#include "runs/results.h"
#include "runs/run_files.h"

constexpr int MOST_FILES = 20000;
constexpr int MOST_DEPTH = 8;

/* Sets a file's settings by an option. False if its value is wrong. */
static bool apply(const struct pile_option *option, struct pile_file *file)
{
    char *end;

    if (strcmp(option->name, "--date") == 0)
        return timeline_parse_start(option->value, &file->settings.time);
    if (strcmp(option->name, "--tz") == 0) {
        free(file->zone);
        file->zone = memory_format("%s", option->value);
        return file->is_placed = true;
    }
    double seconds = strtod(option->value, &end);
    bool is_valid = !*end && seconds >= 1e-6 && seconds <= 1e6;

    file->settings.time.interval = is_valid ? llround(seconds * MICROS) : 0;
    return is_valid;
}

struct pile_settings pile_settings_of_options(void)
{
    static struct pile_option *options; /* which last as long as the command line */
    struct pile_settings settings = {.filter.memory_unit = filter_unit_of_option()};

    for (const struct given *given = options_given(); given->name; given++) {
        const char *equals = strrchr(given->value, '=');
        struct pile_option option = {given->name,
                                     text_between(given->value, equals ? equals : given->value),
                                     equals ? equals + 1 : given->value};
        struct pile_file trial = {0};

        if (!option_is(given, "--date|--interval|--tz"))
            continue;
        while (option.files.length > 1 && text_ends(option.files, "/"))
            option.files.length--;
        if (!apply(&option, &trial) || (trial.zone && !zone_exists(trial.zone)))
            command_misuse("%s takes [FILE=]%s, not '%s'", option.name,
                           trial.zone ? "ZONE, such as UTC or Europe/Vienna"
                           : option_is(given, "--date")
                               ? "YYYY-MM-DD, 'YYYY-MM-DD HH:MM:SS' or @SECONDS"
                               : "SECONDS",
                           given->value);
        free(trial.zone);
        *APPEND(options, settings.option_count) = option;
        settings.options = options;
    }
    return settings;
}

/* Whether a name is some of a path's components, such as its last or a folder on it. */
static bool is_on_path(struct text name, const char *path)
{
    AUTO_FREE char *framed = memory_format("/%s/", path),
                   *wanted = memory_format("%s%.*s/", *name.at == '/' ? "" : "/", (int)name.length,
                                           name.at);

    return strstr(framed, wanted);
}

/* What is said of one file outweighs what is said of all. The zone comes first, as a date is in it.
 */
static void apply_options(const struct pile *pile, struct pile_file *file)
{
    for (int round = 0; round < 4; round++) {
        FOR_EACH (option, pile->settings.options, pile->settings.option_count) {
            bool is_zone = strcmp(option->name, "--tz") == 0, is_own = option->files.length;

            if (round == 2 * !is_zone + is_own &&
                (!is_own || is_on_path(option->files, file->name)))
                apply(option, file);
        }
        zone_set(file->zone);
    }
}

static struct pile_file *add_file(struct pile *pile, const char *path, const char *name)
{
    struct pile_file *file = APPEND(pile->files, pile->count);

    *file = (struct pile_file){
        memory_format("%s", path),
        memory_format("%s", name + (text_starts(text_of(name), "./") ? 2 : 0)),
        .settings = pile->settings.filter, .zone = memory_format("%s", pile->zone)};
    apply_options(pile, file);
    return file;
}

/* Each log is read several times, so a pipe's is kept in memory. */
static bool add_pipe(struct pile *pile, const char *path)
{
    bool is_stdin = strcmp(path, "-") == 0;
    int from = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

    if (from < 0) {
        report("%s: %s", path, strerror(errno));
        return false;
    }
    int copy = *APPEND(pile->copies, pile->copy_count) = memfd_create("log", MFD_CLOEXEC);
    AUTO_FREE char *own_path = memory_format("/proc/self/fd/%d", copy);
    char bytes[1 << 16];
    ssize_t count;

    while ((count = read(from, bytes, sizeof bytes)) > 0 &&
           !(errno = output_write(copy, (struct text){bytes, (size_t)count})))
        continue;
    if (count)
        report("%s: %s", path, strerror(errno));
    close(from);
    add_file(pile, own_path, is_stdin ? "stdin" : path)->is_named = true;
    return !count;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void add_folder(struct pile *pile, const char *folder, int depth)
{
    AUTO_FREE char **paths = folder_list(folder);
    struct stat status;

    if (is_run(folder) || depth == MOST_DEPTH) {
        add_file(pile, folder, folder)->fault = memory_format(
            depth == MOST_DEPTH ? "lies too deep" : "is a recorded run; name it alone");
        return;
    }
    for (char **path = paths; *path && pile->count <= MOST_FILES; path++) {
        bool is_regular = stat(*path, &status) == 0 && S_ISREG(status.st_mode);

        if (is_result(folder, *path))
            continue;
        if (is_folder(*path) && !is_link(*path))
            add_folder(pile, *path, depth + 1);
        else
            add_file(pile, *path, *path)->fault =
                is_regular
                    ? NULL
                    : memory_format(is_folder(*path) ? "is a link to a folder; name it to read it"
                                                     : "is no regular file");
    }
}

void pile_reread(const struct pile *pile, struct pile_file *file)
{
    pile_file_read(file, pile->settings.rules, pile->settings.rule_count);
    zone_set(pile->zone);
}

/* The lines of each task or host in a file are a log of their own. */
static void split_by_labels(struct pile *pile, size_t number)
{
    size_t count = pile->files[number].label ? 0 : pile->files[number].traits.labels.count;

    for (size_t i = 0; i < count; i++) {
        struct pile_file *file =
            i ? add_file(pile, pile->files[number].path, pile->files[number].name)
              : &pile->files[number];

        file->label = text_copy(pile->files[number].traits.labels.texts[i]);
    }
}

static bool check_options(const struct pile *pile)
{
    FOR_EACH (option, pile->settings.options, pile->settings.option_count) {
        bool is_used = !option->files.length;

        FOR_EACH (file, pile->files, pile->count)
            is_used = is_used || is_on_path(option->files, file->name);
        if (!is_used) {
            report("%s names %.*s, which is none of the logs", option->name,
                   TEXT_SHOWN(option->files));
            return false;
        }
    }
    return true;
}

/* An archive is refused, as it would be taken for the first log in it. */
static bool is_archive(const char *name)
{
    struct text text = text_of(name);

    return text_ends(text, ".tar") || strstr(basename(name), ".tar.") || text_ends(text, ".tgz") ||
           text_ends(text, ".zip");
}

bool pile_gather(struct pile *pile, char *const *paths, const struct pile_settings *settings)
{
    const char *zone = getenv("TZ");
    struct stat status = {};
    bool ok = true;

    zone = zone && zone_exists(zone)                 ? zone
           : !zone && zone_exists(":/etc/localtime") ? ":/etc/localtime"
                                                     : "UTC";
    *pile = (struct pile){*settings, .zone = memory_format("%s", zone)};
    for (; *paths && ok; paths++) {
        AUTO_FREE char *path = memory_format("%s", *paths);

        for (size_t end = strlen(path); end > 1 && path[end - 1] == '/';)
            path[--end] = 0;
        if (strcmp(path, "-") != 0 && !(ok = stat(path, &status) == 0))
            report("%s: %s", path, strerror(errno));
        else if (is_folder(path))
            add_folder(pile, path, 0);
        else if (strcmp(path, "-") == 0 || S_ISFIFO(status.st_mode))
            ok = add_pipe(pile, path);
        else
            add_file(pile, path, path)->is_named = true;
    }
    if (pile->count > MOST_FILES)
        report("these are more than the limit of %d files", MOST_FILES);
    ok = ok && pile->count <= MOST_FILES && check_options(pile);
    for (size_t i = 0; i < pile->count && ok; i++) {
        if (!pile->files[i].fault && is_archive(pile->files[i].name))
            pile->files[i].fault = memory_format("is an archive; unpack it");
        if (!pile->files[i].fault)
            pile_reread(pile, &pile->files[i]);
        split_by_labels(pile, i);
    }
    zone_set(pile->zone);
    return ok;
}

void pile_free(struct pile *pile)
{
    FOR_EACH (file, pile->files, pile->count)
        pile_file_free(file);
    FOR_EACH (copy, pile->copies, pile->copy_count)
        close(*copy);
    free(pile->files);
    free(pile->copies);
    free(pile->zone);
    names_free(&pile->hosts);
}
