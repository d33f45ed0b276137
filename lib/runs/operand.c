#include "runs/operand.h"

#include <math.h>
#include <unistd.h>

#include "base/command.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/message.h"
#include "formats/convert.h"
#include "runs/last_lines.h"
#include "runs/run_facts.h"
#include "series/columns.h"
#include "series/marks.h"

/* What results are called that no log of the user's may overwrite. */
static const char reserved[] =
    "cpu|cores|memory|gpu_job|others|facts|marks|left_out|overview|processes|breakdown|programs|waits|output_steps|output_metrics";

constexpr int LINES_QUOTED = 8;

struct operand_options operand_options_of_command(void)
{
    struct operand_options options = {
        .last = option_seconds("--last", 0),
        .work = option_number("--work", 1e-9, 1e18, 0),
        .gpus = (int)option_integer("--gpus", 1, MOST_GPUS, 0),
        .quiet = option_value("--quiet"),
        .strict = option_value("--strict"),
        .table = filter_table_of_option(),
        .pile = pile_settings_of_options(),
    };

    options.rules = mark_rules_of_options(&options.rule_count);
    return options;
}

const char *operand_keep(struct operand *operand, const char *text)
{
    size_t number = text ? names_number_of_string(&operand->texts, text) : 0;

    return text ? operand->texts.texts[number].at : NULL;
}

struct log *operand_add_log(struct operand *operand, const char *path, const char *name,
                            const char *rank)
{
    struct log *log = APPEND(operand->logs, operand->log_count);

    *log = (struct log){operand_keep(operand, path), .name = operand_keep(operand, name),
                        .rank = operand_keep(operand, rank)};
    return log;
}

struct operand *operand_add_host(struct operand *job, const char *folder)
{
    struct operand *host = APPEND(job->hosts, job->host_count);

    *host = (struct operand){job->options, job->type, .host = operand_keep(job, basename(folder))};
    return host;
}

/* The first series of a subject is taken for the machine's, so the user's own come last. A spare
 * log of GPUs is drawn by what the main one tells of them. */
static int compare_logs(const void *left, const void *right)
{
    const struct log *a = left, *b = right;
    const struct subject *first = subject_named(a->name), *second = subject_named(b->name);

    if (first != second)
        return first < second ? -1 : 1;
    return a->is_spare != b->is_spare ? a->is_spare - b->is_spare : strverscmp(a->path, b->path);
}

void operand_sort_logs(struct operand *machine)
{
    SORT(machine->logs, machine->log_count, compare_logs);
}

/* A fine log takes the place of its twin only if it covers the whole run. */
static bool is_whole(const struct operand *machine, const char *kind)
{
    AUTO_FREE char *field = memory_format("%s_cut_at", kind);

    return !text_ends(text_of(kind), "_fine") || !facts_text(&machine->facts, field);
}

static void add_fixed_logs(struct operand *machine, const struct run_files *files, const char *rank)
{
    size_t first = machine->log_count;

    for (const struct fixed_kind *fixed = fixed_kinds; fixed->series; fixed++) {
        const char *path = run_files_path(files, fixed->kind);

        if (path && !is_filled_file(path) && facts_is(&machine->facts, "state", "finished")) {
            report("%s: is empty", path);
            machine->is_partial = true;
        }
        if (!is_filled_file(path) || !is_whole(machine, fixed->kind))
            continue;
        struct log *log = operand_add_log(machine, path, fixed->series, rank);

        log->kind = fixed->kind;
        log->picture = rank ? NULL : fixed->picture;
        log->owner = strcmp(fixed->kind, "gpu_apps") == 0 ? "job" : NULL;
        log->is_fixed = true;
        /* gpu_mem has one column of what gpu_long has. */
        log->is_spare = !subject_named(fixed->series)->name;
        for (const struct log *better = &machine->logs[first]; better < log; better++) {
            log->is_spare |= better->name == log->name;
            if (better->picture && log->picture && strcmp(better->picture, log->picture) == 0)
                log->picture = NULL;
        }
    }
}

char *operand_spare_name(const char *name, bool of_no_subject)
{
    bool is_taken =
        text_among(text_of(name), reserved) ||
        (of_no_subject && (subject_named(name)->name || text_among(text_of(name), "rank|blocks|")));

    return memory_format(is_taken ? "%s_log" : "%s", name);
}

static void add_other_logs(struct operand *machine, const struct run_files *files, const char *rank)
{
    for (const struct run_file *file = files->all; file < files->all + files->count; file++) {
        if (file->fixed || !is_filled_file(file->path))
            continue;
        AUTO_FREE char *name = operand_spare_name(file->kind, false);
        struct log *log = operand_add_log(machine, file->path, name, rank);

        log->kind = operand_keep(machine, file->kind);
        log->picture = rank ? NULL : log->name;
    }
}

/* Returns the recorder's note that others wrote to a stream of this very run or rank, or NULL. */
static const char *read_shared(struct operand *whole, const struct run_files *files,
                               const char *field)
{
    const char *path = run_files_path(files, "RUNINFO");
    AUTO_FREE char *notes = NULL; /* run_facts_read has reported them */
    struct facts facts = {0};
    struct input input;

    if (!path || !input_open_noted(&input, path, &notes))
        return NULL;
    facts_read(&facts, &input);
    input_close(&input);
    const char *value = operand_keep(whole, facts_text(&facts, field));

    facts_free(&facts);
    return value;
}

/* What the ranks of all hosts give to the whole. Of many ranks, the first one's output counts. */
static void add_to_whole(struct operand *whole, const struct run_files *files, const char *rank)
{
    const char *output = run_files_path(files, "output"), *errors = run_files_path(files, "stderr");
    AUTO_FREE char *folder = memory_format("%s/procmon", files->folder),
                   **paths = folder_list(folder);
    bool is_first = rank && strcmp(rank, "0") == 0;

    if ((is_filled_file(output) || is_filled_file(errors)) &&
        (is_first || (!whole->host_count && !whole->output && !whole->errors))) {
        whole->output = is_filled_file(output) ? operand_keep(whole, output) : NULL;
        whole->errors = is_filled_file(errors) ? operand_keep(whole, errors) : NULL;
        facts_set(&whole->facts, "stdout_shared", read_shared(whole, files, "stdout_shared"));
        facts_set(&whole->facts, "stderr_shared", read_shared(whole, files, "stderr_shared"));
    }
    for (int is_python = false; is_python <= true; is_python++) {
        const char *profile = run_files_path(files, is_python ? "python_routines" : "routines");

        if (is_filled_file(profile))
            *APPEND(whole->profiles, whole->profile_count) = (struct run_profile){
                operand_keep(whole, profile), operand_keep(whole, rank), is_python};
    }
    for (char **path = paths; *path; path++)
        if (strstr(basename(*path), ".blocks") && is_filled_file(*path))
            operand_add_log(whole, *path, "blocks", NULL)->is_marks = true;
}

static void set_quote(struct facts *facts, const char *field, const char *lines, bool is_shared)
{
    AUTO_FREE char *quote =
        lines && is_shared
            ? memory_format("[the file was shared, so these lines may not be the job's]\n%s", lines)
            : NULL;

    facts_set(facts, field, quote ? quote : lines);
}

/* Of a job, the rank that failed first has most to say; where all were killed, the one that last
 * wrote to stderr. Output that was buffered comes last, so it must not crowd out stderr. */
static void quote_output(struct operand *whole, const struct run_files *files, const char *rank)
{
    struct facts *facts = &whole->facts;
    const char *failed = facts_text(facts, "failed_rank");
    double time = 0;

    if (whole->options.subjects || !facts_tell_of_failure(facts) ||
        (rank && failed && strcmp(rank, failed) != 0))
        return;
    AUTO_FREE char *errors = last_lines_read(run_files_path(files, "stderr"), LINES_QUOTED, &time);

    if (rank && facts_text(facts, "quoted_rank") && time <= whole->quoted_at)
        return;
    whole->quoted_at = time;
    AUTO_FREE char *output = last_lines_read(run_files_path(files, "output"),
                                             errors ? LINES_QUOTED / 3 : LINES_QUOTED, &time);

    facts_set(facts, "quoted_rank", rank);
    set_quote(facts, "last_stderr", errors, read_shared(whole, files, "stderr_shared"));
    set_quote(facts, "last_stdout", output, read_shared(whole, files, "stdout_shared"));
}

/* Adds the folder of a run, a job, a host or a rank. NOLINTNEXTLINE(misc-no-recursion) */
static bool add_run(struct operand *whole, struct operand *machine, char *const *paths,
                    const char *rank)
{
    struct run_files files;

    whole->is_partial |= !run_files_find(&files, paths);
    bool ok = files.name && (rank || run_facts_read(&machine->facts, &files));

    if (ok) {
        add_fixed_logs(machine, &files, rank);
        add_other_logs(machine, &files, rank);
        add_to_whole(whole, &files, rank);
        if (rank || machine == whole)
            quote_output(whole, &files, rank);
    }
    for (size_t i = 0; ok && i < files.part_count; i++) {
        struct text name = text_of(basename(files.parts[i]));
        bool is_rank = text_skip(&name, "rank.");

        if (is_rank || machine == whole)
            whole->is_partial |=
                !add_run(whole, is_rank ? machine : operand_add_host(whole, files.parts[i]),
                         (char *[]){files.parts[i], NULL}, is_rank ? name.at : NULL);
    }
    if (ok && !rank) {
        double from = facts_latest(&machine->facts) - whole->options.last;
        bool cuts = whole->options.last > 0 && !(from <= facts_number(&machine->facts, "start"));

        machine->has_command = facts_text(&machine->facts, "command");
        facts_set_number(&machine->facts, "from", cuts ? from : NAN, 6);
        machine->machine = operand_keep(machine, run_files_path(&files, "machine"));
        operand_sort_logs(machine);
    }
    run_files_free(&files);
    return ok;
}

bool operand_open_run(struct operand *operand, char *const *paths,
                      const struct operand_options *options)
{
    *operand = (struct operand){*options, .type = OPERAND_RUN};
    return add_run(operand, operand, paths, NULL);
}

/* Adds a file that is not a run's. The names of telemetry_series.sh(1) give its keys. */
static struct log *add_file(struct operand *operand, const char *path)
{
    struct text name = text_of(basename(path)), rank = {0};

    name.length -= text_ends(name, ".tsv") ? strlen(".tsv") : 0;
    if (text_skip(&name, "rank.") && text_split(&name, '.', &rank) && !name.at)
        name = text_of("tree");
    /* Several logs of a pile can add to one subject: "gpu.2". */
    const char *dot = name.length ? text_find(name, ".") : NULL;

    if (dot && text_is_digits(text_between(dot + 1, text_end(name))))
        name = text_between(name.at, dot);
    bool of_others = text_is(name, "others");
    AUTO_FREE char *rank_text = rank.length ? text_copy(rank) : NULL, *stem = text_copy(name);
    struct log *log = operand_add_log(operand, path, of_others ? "gpu_job" : stem, rank_text);

    log->is_fixed = subject_named(log->name)->name && text_ends(text_of(path), ".tsv");
    log->owner = of_others ? "other" : text_is(name, "gpu_job") ? "job" : NULL;
    return log;
}

static void note_spans(struct series_reader *reader, void *log)
{
    ((struct log *)log)->is_marks = marks_are_spans(reader);
}

/* A folder's facts and marks are needed before its logs are read. */
static void add_folder_file(struct operand *folder, const char *path)
{
    struct input input;
    struct text line;

    if (!is_filled_file(path) || !input_open(&input, path))
        return;
    if (facts_recognise(&input))
        facts_read(&folder->facts, &input);
    else if (input_peek(&input, &(size_t){0}, &line, INPUT_FOREVER) && series_is_header(line))
        series_read(&input, NULL, 0, note_spans, add_file(folder, path));
    else if (!input.failed)
        add_file(folder, path);
    folder->is_partial |= !input_close(&input);
}

/* In a folder that telemetry_series.sh has written, only the series are looked at.
 * NOLINTNEXTLINE(misc-no-recursion) */
static bool add_folder(struct operand *operand, const char *folder)
{
    AUTO_FREE char *hosts_folder = memory_format("%s/hosts", folder);
    AUTO_FREE char **paths = folder_list(folder), **hosts = folder_list(hosts_folder);
    size_t before = operand->log_count;
    bool has_series = false;

    for (char **path = paths; *path; path++)
        has_series |= strcmp(basename(*path), "facts.tsv") == 0;
    for (char **path = paths; *path; path++)
        if (!has_series || text_ends(text_of(*path), ".tsv"))
            add_folder_file(operand, *path);
    for (char **path = hosts; *path && !operand->host; path++)
        operand->is_partial |= !add_folder(operand_add_host(operand, *path), *path);
    operand_sort_logs(operand);
    if (!has_series && operand->log_count == before)
        report("%s: holds neither logs nor series; runlist names the runs in a folder of them",
               folder);
    return has_series || operand->log_count > before;
}

bool operand_open_files(struct operand *operand, char *const *paths,
                        const struct operand_options *options)
{
    bool ok = true;

    *operand = (struct operand){*options, .type = !paths[1] && is_folder(paths[0]) ? OPERAND_FOLDER
                                                                                   : OPERAND_FILES};
    if (options->rule_count || options->last > 0) {
        report("%s: %s is for the folder of a recorded run", paths[0],
               options->rule_count ? mark_rule_options[options->rules->role] : "--last");
        return false;
    }
    for (; *paths && ok; paths++) {
        if (!is_folder(*paths))
            add_file(operand, *paths);
        else if ((ok = !is_run(*paths)))
            ok = add_folder(operand, *paths);
        else
            report("%s: is a run; name it alone", *paths);
    }
    return ok;
}

void operand_describe(struct operand *operand, bool redact)
{
    struct facts *facts = &operand->facts;

    if (redact) {
        run_facts_redact(facts);
        return;
    }
    /* A log of the user's could be called as a fact is. */
    for (const struct log *log = operand->logs; log < operand->logs + operand->log_count; log++) {
        bool is_ours = log->is_fixed || subject_named(log->name)->name;
        AUTO_FREE char *field =
            log->kind && !log->rank ? memory_format(is_ours ? "%s" : "log_%s", log->kind) : NULL;

        if (field)
            facts_set(facts, field, log->path);
    }
    facts_set(facts, "output", operand->output);
    facts_set(facts, "stderr", operand->errors);
    facts_set(facts, "machine", operand->machine);
    facts_set(facts, "routines", NULL);
    FOR_EACH (profile, operand->profiles, operand->profile_count)
        if (!profile->rank)
            facts_set(facts, profile->is_python ? "python_routines" : "routines", profile->path);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
void operand_close(struct operand *operand)
{
    for (size_t i = 0; i < operand->host_count; i++)
        operand_close(&operand->hosts[i]);
    for (size_t i = 0; i < operand->log_count; i++)
        if (operand->logs[i].copy)
            close(operand->logs[i].copy);
    FOR_EACH (apart, operand->apart, operand->apart_count)
        operand_close(apart);
    if (operand->pile)
        pile_free(operand->pile);
    free(operand->pile);
    free(operand->apart);
    free(operand->repeated_notes);
    free(operand->hosts);
    free(operand->logs);
    free(operand->profiles);
    free(operand->gpu_users);
    facts_free(&operand->facts);
    names_free(&operand->texts);
}
