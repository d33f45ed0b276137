#include "runs/run_facts.h"

#include <fcntl.h>
#include <math.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/number.h"
#include "base/run_format.h"
#include "base/secrets.h"
#include "base/stamp.h"
#include "runs/run_clock.h"

/* A run that cannot be asked is taken for killed when its samples are late by both of these. It
 * allows for a file system's caches, and for two machines' clocks. */
constexpr int SILENT_SECONDS = 2 * MINUTE;
constexpr int SILENT_INTERVALS = 4;

/* Slurm gives the other ranks 30 s to end when one has failed. */
constexpr int ABORT_SECONDS = 35;

/* A whole is in the last of these that any part is in. */
static const char *const states[] = {"finished", "killed", "silent", "running"};

static void read_fields(struct facts *facts, const char *path)
{
    struct input input;

    if (!path || !input_open(&input, path))
        return;
    facts_read(facts, &input);
    input_close(&input);
}

static void read_arguments(struct facts *facts, const char *path)
{
    struct input input;
    struct text line;

    if (!path || !input_open(&input, path))
        return;
    AUTO_FREE char *arguments = input_line(&input, &line) && line.length ? text_copy(line) : NULL;

    facts_set(facts, "arguments", arguments);
    input_close(&input);
}

/* Earlier recorders kept the command as it was typed, always asked for whole lines, and kept no
 * output after its share. */
static void migrate_to_format_3(struct facts *facts)
{
    static const char *const fields[] = {"command", "arguments", "label"};

    for (size_t i = 0; i < COUNT(fields); i++) {
        const char *line = facts_text(facts, fields[i]);
        AUTO_FREE char *masked = line ? secrets_mask_line(NULL, line) : NULL;

        if (masked)
            facts_set(facts, fields[i], masked);
    }
    if (facts_number(facts, "format") == 2)
        facts_set(facts, "flush", "yes");
    if (facts_text(facts, "output_cut_at"))
        facts_set(facts, "output_ended_at", facts_text(facts, "output_cut_at"));
}

/* The recorder holds a lock on RUNINFO. Another machine may not see that, so there its lack says
 * nothing. */
static const char *ask_recorder(const struct facts *facts, const char *path)
{
    struct flock lock = {.l_type = F_RDLCK};
    struct utsname machine;
    int descriptor = facts_is(facts, "locked", "yes") ? open(path, O_RDONLY | O_CLOEXEC) : -1;

    if (descriptor < 0)
        return "silent";
    bool answered = fcntl(descriptor, F_OFD_GETLK, &lock) == 0;

    close(descriptor);
    uname(&machine);
    if (answered && lock.l_type != F_UNLCK)
        return "running";
    return answered && facts_is(facts, "host", machine.nodename) ? "killed" : "silent";
}

static size_t rank_of_state(const struct facts *facts)
{
    size_t rank = COUNT(states) - 1;

    while (rank && !facts_is(facts, "state", states[rank]))
        rank--;
    return rank;
}

/* Adds the items of a comma-separated list that another lacks. */
static void unite(struct facts *whole, const struct facts *part, const char *field)
{
    const char *old = facts_text(whole, field), *more = facts_text(part, field);
    AUTO_FREE char *list = old ? memory_format("%s", old) : NULL;

    for (struct text rest = more ? text_of(more) : (struct text){0}, item;
         text_split(&rest, ',', &item);) {
        bool known = false;

        for (struct text others = old ? text_of(old) : (struct text){0}, other;
             text_split(&others, ',', &other);)
            known |= text_equal(item, other);
        if (!known)
            memory_append(&list, ",", "%.*s", (int)item.length, item.at);
    }
    facts_set(whole, field, list);
}

static void add_part(struct facts *whole, const struct facts *part)
{
    static const struct {
        const char *field;
        double (*combine)(double, double);
        int decimals;
    } numbers[] = {{"start", fmin, 6},
                   {"end", fmax, 6},
                   {"last", fmax, 6},
                   {"heard", fmax, 6},
                   {"last_interval_s", fmax, 3},
                   {"cpu_s", number_sum, 2},
                   {"peak_mib", number_sum, 1},
                   {"memory_doubt_mib", number_sum, 1},
                   {"cpu_doubt_s", number_sum, 3},
                   {"tmpfs_before_mib", fmax, 1},
                   {"tree_interval_s", fmax, 0},
                   {"gpu_lost_at", fmin, 3},
                   {"ranks", number_sum, 0}};
    static const char *const shared[] = {"command",         "arguments",
                                         "label",           "pname",
                                         "phase",           "step",
                                         "step_begin",      "until",
                                         "metric",          "work",
                                         "threads",         "cpu_model",
                                         "kernel",          "slowed_interval_s",
                                         "output_cut_at",   "output_lost_bytes",
                                         "output_ended_at", "slurm_mem_mib",
                                         "stdout",          "flush",
                                         "unsampled",       "untraced"};
    bool is_rank = facts_text(part, "rank");

    for (size_t i = 0; i < COUNT(numbers); i++)
        facts_set_number(whole, numbers[i].field,
                         numbers[i].combine(facts_number(whole, numbers[i].field),
                                            facts_number(part, numbers[i].field)),
                         numbers[i].decimals);
    for (size_t i = 0; i < COUNT(shared); i++)
        if (!facts_text(whole, shared[i]))
            facts_set(whole, shared[i], facts_text(part, shared[i]));
    if (rank_of_state(part) >= rank_of_state(whole))
        facts_set(whole, "state", facts_text(part, "state"));
    /* A launcher kills the other ranks when one fails, so the first to fail is the cause. */
    if (facts_number(part, "status") > 0 &&
        !(facts_number(whole, "failed") <= facts_number(part, "failed"))) {
        facts_set(whole, "failed_rank", facts_text(part, is_rank ? "rank" : "failed_rank"));
        for (const char *const *field =
                 (const char *[]){"failed", "status", "signal", "oom_victim", NULL};
             *field; field++)
            facts_set(whole, *field, facts_text(part, *field));
    } else if (!facts_text(whole, "status")) {
        facts_set(whole, "status", facts_text(part, "status"));
    }
    if (is_rank) {
        unite(whole, part, "cut_ranks");
        unite(whole, part, "cpus");
        unite(whole, part, "visible_gpus");
    } else {
        facts_set_number(whole, "hosts", number_sum(facts_number(whole, "hosts"), 1), 0);
    }
}

static void read_own(struct facts *facts, const struct run_files *files)
{
    facts_set(facts, "format", "0");
    read_fields(facts, run_files_path(files, "RUNINFO"));
    read_fields(facts, run_files_path(files, "DURATION"));
    read_arguments(facts, run_files_path(files, "CMD_ARGS"));
    if (facts_number(facts, "format") < 3)
        migrate_to_format_3(facts);
    /* Results are written at paths made of these two, so no row of a file may set them. */
    facts_set(facts, "name", files->name);
    facts_set(facts, "folder", files->folder);
    run_clock_settle(facts, files);
    /* DURATION lacks the children that the command did not wait for. */
    facts_set_number(facts, "cpu_s",
                     fmax(facts_number(facts, "sampled_cpu_s"),
                          facts_number(facts, "usr") + facts_number(facts, "sys")),
                     3);
    if (facts_text(facts, "rank"))
        facts_set(facts, "ranks", "1");
    if (facts_text(facts, "rank") && facts_number(facts, "status") > 0)
        facts_set(facts, "failed", facts_text(facts, "end"));
    if (!files->part_count)
        facts_set(facts, "state",
                  facts_text(facts, "end") ? "finished"
                                           : ask_recorder(facts, run_files_path(files, "RUNINFO")));
}

/* NOLINTNEXTLINE(misc-no-recursion): a job has hosts, and a host has ranks. */
static void read_all(struct facts *facts, const struct run_files *files)
{
    read_own(facts, files);
    for (size_t i = 0; i < files->part_count; i++) {
        struct run_files part_files;
        struct facts part = {0};

        if (run_files_find(&part_files, (char *[]){files->parts[i], NULL})) {
            read_all(&part, &part_files);
            add_part(facts, &part);
        }
        facts_free(&part);
        run_files_free(&part_files);
    }
    if (!facts_is(facts, "state", "finished")) {
        /* Parts that have finished may have outlived those that have not. */
        run_clock_find_last(facts, files);
        facts_set_number(facts, "last", fmax(facts_latest(facts), facts_number(facts, "heard")), 6);
        facts_set(facts, "end", NULL);
    }
}

bool run_facts_read(struct facts *facts, const struct run_files *files)
{
    static const char *const passing[] = {
        "real", "usr", "sys", "locked", "failed", "heard", "last_interval_s"};

    read_all(facts, files);
    if (facts_number(facts, "format") > RUN_FORMAT) {
        report("the run has format %s, and this version reads up to %d",
               facts_text(facts, "format"), RUN_FORMAT);
        return false;
    }
    double age = (double)clock_real() / NANOS - facts_number(facts, "heard");
    bool late =
        !(age <= fmax(SILENT_SECONDS, SILENT_INTERVALS * facts_number(facts, "last_interval_s")));
    bool aborted = facts_number(facts, "heard") <= facts_number(facts, "failed") + ABORT_SECONDS;

    if (facts_is(facts, "state", "silent"))
        facts_set(facts, "state", late || aborted ? "killed" : "running");
    if (!facts_is(facts, "state", "finished"))
        facts_set_number(facts, "age_s", age < 0 ? 0 : age, 1);
    for (size_t i = 0; i < COUNT(passing); i++)
        facts_set(facts, passing[i], NULL);
    return true;
}

void run_facts_redact(struct facts *facts)
{
    static const char *const private[] = {
        "command", "arguments",  "host",        "label",      "folder", "pname",
        "phase",   "step",       "step_begin",  "until",      "metric", "found_options",
        "title",   "oom_victim", "last_stdout", "last_stderr"};

    /* A host's folder has its name. */
    if (facts_text(facts, "ranks") && !facts_text(facts, "hosts"))
        facts_set(facts, "name", NULL);
    for (size_t i = 0; i < COUNT(private); i++)
        facts_set(facts, private[i], NULL);
    for (size_t i = 0; i < facts->fields.count; i++)
        if (text_starts(facts->fields.texts[i], "gpu_uuid_"))
            facts_set(facts, facts->fields.texts[i].at, NULL);
}
