#include "runs/logs.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/folder.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/workers.h"
#include "base/zone.h"
#include "formats/convert.h"
#include "formats/cpu/cpu_summary.h"
#include "formats/detect.h"
#include "runs/run_gpus.h"
#include "series/columns.h"
#include "series/marks.h"

constexpr int STAMP_SEARCH = 16384; /* bytes */
constexpr int CLOCK_SLACK = 60;     /* seconds */
constexpr size_t MOST_HEAD_STARTS = 8;

/* Where a series is on its way to. */
struct delivery {
    struct operand *machine;
    const struct log *log;
    series_consumer *consume;
    void *context;
    bool is_raw;
    const char *owner;
};

struct filter_settings log_settings(struct operand *machine, const struct log *log)
{
    static thread_local bool chosen[MOST_CPUS];
    const struct operand_options *options = &machine->options;
    const char *cpus = log->is_fixed ? facts_text(&machine->facts, "cpus") : NULL;
    bool in_folder = machine->type != OPERAND_FILES;
    double lead = fmax(facts_number(&machine->facts, "lead_s"), 0);
    double start = options->start.kind == INSTANT_ABSOLUTE && machine->type != OPERAND_RUN
                       ? (double)options->start.micros / MICROS
                       : facts_number(&machine->facts, "start") - lead;
    struct filter_settings settings = {
        .strict = options->strict,
        .may_be_empty = in_folder,
        .summary = !options->each_cpu && in_folder,
        .summary_aside = options->each_cpu && in_folder,
        .totals_only = in_folder,
        .gpus = options->gpus,
    };

    if (log->file) {
        settings.time = log->file->settings.time;
        settings.memory_unit = log->file->settings.memory_unit;
        settings.label = log->file->label ? log->file->label : "";
    } else if (start >= 0) {
        settings.time = (struct timeline_settings){.has_start = true,
                                                   .start = (int64_t)start,
                                                   .start_micros = (int)(fmod(start, 1) * MICROS)};
    }
    if (cpus && cpu_list_parse(cpus, memset(chosen, 0, sizeof chosen)))
        settings.chosen_cpus = chosen;
    if (machine->type == OPERAND_RUN && !machine->gpu_users)
        machine->gpu_users = memory_new(MOST_GPUS, 1);
    if (log->owner && machine->type == OPERAND_RUN) {
        settings.belonging = BELONGING_JOB;
        settings.others_aside = true;
        settings.gpu_users = machine->gpu_users;
    }
    return settings;
}

/* A log of a pile may have been read in a zone of its own. */
static bool settle(struct operand *machine, bool ok)
{
    if (machine->type == OPERAND_PILE)
        zone_set(facts_text(&machine->facts, "zone"));
    machine->is_partial |= !ok;
    return ok;
}

int log_open_memory(void)
{
    int descriptor = memfd_create("series", MFD_CLOEXEC);

    if (descriptor < 0)
        report_fatal("memfd_create: %s", strerror(errno));
    return descriptor;
}

static void read_again(struct input *input, int descriptor, const char *name)
{
    lseek(descriptor, 0, SEEK_SET);
    input_attach(input, dup(descriptor), strcmp(name, "-") == 0 ? "stdin" : name);
}

static bool is_current(const char *zone)
{
    const char *current = getenv("TZ");

    return !zone || (current && strcmp(zone, current) == 0);
}

bool log_open(struct operand *machine, const struct log *log, struct input *input)
{
    const char *state = facts_text(&machine->facts, "state"),
               *zone = log->file ? log->file->zone : facts_text(&machine->facts, "zone");

    if (log->copy)
        read_again(input, log->copy, log->path);
    else if (!input_open_noted(input, log->path, log->file ? &machine->repeated_notes : NULL))
        return false;
    input->growing |= state && strcmp(state, "finished") != 0;
    if (!is_current(zone))
        zone_set(zone);
    return true;
}

static bool has_stamps(struct input *input)
{
    struct text line;

    for (size_t offset = 0;
         offset < STAMP_SEARCH && input_peek(input, &offset, &line, INPUT_FOREVER);)
        if (stamp_take(&line, &(struct stamp){0}).length)
            return true;
    return false;
}

/* Finds the time of the first row from `from` on, or else of the last. */
struct probe {
    double from, time;
};

static void probe_rows(struct series_reader *reader, void *context)
{
    struct probe *probe = context;

    if (marks_are_spans(reader))
        return;
    while (!(probe->time >= probe->from) && series_next(reader))
        probe->time = (double)reader->time / MICROS;
}

/* A user's collector may go by any clock. Samples with no stamps are counted from the start of the
 * run, a second each, which is known to be right only if it brings the last one to its end.
 * NOLINTNEXTLINE(misc-no-recursion) */
static bool fits_run(struct operand *run, struct log log, struct filter_settings settings,
                     bool is_stamped)
{
    double start = facts_number(&run->facts, "start");
    double end = facts_latest(&run->facts) + fmax(facts_number(&run->facts, "lead_s"), 0);
    struct probe probe = {is_stamped ? start - CLOCK_SLACK : INFINITY, NAN};
    const char *fault = NULL;

    log.is_fixed = log.is_spare = true; /* so that it is neither probed again nor counted */
    settings.parsed_copy = settings.side = 0;
    settings.summary_aside = false;
    log_read(run, &log, &settings, probe_rows, &probe);
    if (isnan(probe.time))
        fault = "has no sample of a known kind";
    else if (is_stamped && (probe.time < probe.from || probe.time > end + CLOCK_SLACK))
        fault = "has no time within the run; use Unix time or the local clock";
    else if (!is_stamped && fabs(probe.time - end) > 1.5 + 0.02 * (end - start))
        fault = "has no times, nor a sample for each second of the run; print the date before each";
    if (fault)
        report("%s: is passed over, as it %s", log.path, fault);
    return !fault;
}

/* A column that the main table lacks chooses the one that has it. */
static void choose_table(struct content *content, const struct operand_options *options,
                         struct filter_settings *settings)
{
    unsigned rest = family_column(content->family, options->column) < 0 ? content->families : 0;

    while (rest && family_column(family_first(rest), options->column) < 0)
        rest &= rest - 1;
    settings->mentions_tables =
        !options->table && !options->column.length && content->family != FAMILY_MACHINE;
    content->family = options->table ? options->table : rest ? family_first(rest) : content->family;
}

/* Says what an open log is, and sets the filter for it. What is neither a log nor a series is
 * refused or passed over. NOLINTNEXTLINE(misc-no-recursion) */
static struct content identify(struct operand *machine, const struct log *log, struct input *input,
                               struct filter_settings *settings)
{
    struct content content =
        log->file ? (struct content){.type = CONTENT_LOG} : detect_content(input);
    bool is_named = machine->type == OPERAND_FILES;
    bool is_ours = log->is_fixed || (log->kind && subject_named(log->name)->name);

    if (content.type == CONTENT_UNKNOWN && !is_named && !is_ours && !input->failed)
        report("%s: is neither a series nor a log of a known kind, and is passed over",
               input->name);
    else if (content.type == CONTENT_UNKNOWN || (content.type == CONTENT_EMPTY && is_named))
        detect_refuse(input);
    if (log->file) /* also a series, whose times may have to be moved */
        content = (struct content){CONTENT_LOG, .family = log->family};
    else if (is_named && content.type == CONTENT_LOG)
        choose_table(&content, &machine->options, settings);
    settings->family = content.family;
    settings->takes_any = true;
    settings->summary_aside &= content.family == FAMILY_CPU;
    if (content.type >= CONTENT_SERIES && machine->type == OPERAND_RUN && !log->is_fixed &&
        !log->is_marks && !log->copy) {
        bool is_stamped =
            content.type == CONTENT_SERIES || content.family == FAMILY_PERF || has_stamps(input);

        settings->time.interval = is_stamped ? 0 : MICROS;
        if (!(is_stamped && is_ours) && !fits_run(machine, *log, *settings, is_stamped))
            content.type = CONTENT_UNKNOWN;
    }
    if (content.family == FAMILY_GPU && log->kind && log->is_fixed && !log->is_spare &&
        machine->has_command)
        run_gpus_find(&machine->facts, input, machine->gpu_users);
    /* PARSED_sys_util has no date. It gets a day that pictures do not show. */
    if (content.dialect == &parsed_sys_util_dialect && !settings->time.has_start)
        settings->time = (struct timeline_settings){true, .start_is_day = true,
                                                    .start = zone_resolve((int64_t)7 * DAY, 0),
                                                    .dates_unused = true};
    return content;
}

/* Our logs in whole seconds are sampled on the second, but also at the end of the run, and that of
 * memory at its start. Those samples get their true times back. */
static void set_bounds(struct series_reader *reader, const struct facts *facts, bool has_first)
{
    double lead = fmax(facts_number(facts, "lead_s"), 0);
    double start = facts_number(facts, "start") - lead, end = facts_number(facts, "end") + lead;

    if (has_first && start > 0)
        reader->bounds.start = llround(start * MICROS);
    if (end > 0)
        reader->bounds.end = llround(end * MICROS);
}

/* Only the first series of a subject stands for it, as another would be counted on top of that. */
static void describe(const struct delivery *delivery, struct series_reader *reader)
{
    struct operand *machine = delivery->machine;
    const struct log *log = delivery->log;
    uint64_t bit = reader->subject ? UINT64_C(1) << (reader->subject - subjects) : 0;
    bool is_ours = (log->is_fixed && machine->type == OPERAND_RUN) ||
                   (log->file && reader->subject) || subject_named(log->name) == reader->subject;

    if (!is_ours && machine->subjects_read & bit)
        reader->subject = NULL;
    /* A collector's texts tell its rows apart, and nobody is there to say so with --key. */
    for (size_t i = 0; i < reader->count && !is_ours && machine->facts.values; i++)
        if (reader->columns[i].kind == COLUMN_TEXT &&
            !text_among(text_of(reader->columns[i].name), "|name"))
            reader->columns[i].kind = COLUMN_KEY;
    if (log->is_fixed && facts_number(&machine->facts, "format") >= 3 &&
        text_among(text_of(log->name), "cpu|memory"))
        set_bounds(reader, &machine->facts, strcmp(log->name, "memory") == 0);
    machine->subjects_read |= log->is_spare ? 0 : bit;
    reader->origin = (struct origin){
        .name = machine->type == OPERAND_RUN || machine->options.numbering
                    ? log->name
                    : basename(log->file ? log->file->name : log->path),
        .facts = &machine->facts,
        .is_known = reader->subject && (is_ours || delivery->is_raw),
    };
}

static void pass_on(struct series_reader *reader, void *context)
{
    const struct delivery *delivery = context;
    bool in_folder = delivery->machine->type != OPERAND_FILES;
    const char *const keys[ORIGIN_KEYS] = {delivery->machine->host, delivery->log->rank,
                                           delivery->owner};

    if (in_folder)
        describe(delivery, reader);
    if (in_folder || delivery->machine->is_kept)
        memcpy(reader->origin.keys, keys, sizeof keys);
    if (!in_folder || !series_is_table(reader))
        delivery->consume(reader, delivery->context);
}

/* A filter that has written nothing has said why, if that is worth a word. */
static void deliver(struct delivery *delivery, struct input *series, const char *owner)
{
    const struct operand_options *options = &delivery->machine->options;

    delivery->owner = owner;
    series->name = delivery->log->file ? delivery->log->file->name : series->name;
    if (input_peek(series, &(size_t){0}, &(struct text){0}, INPUT_FOREVER))
        series_read(series, options->keys, options->key_count, pass_on, delivery);
}

static bool deliver_converted(struct delivery *delivery, struct input *log,
                              struct filter_settings *settings)
{
    int side = settings->summary_aside || settings->others_aside ? log_open_memory() : 0;
    const char *owner = settings->others_aside ? "job" : NULL;
    struct conversion conversion;
    struct input input;

    settings->side = side ? dup(side) : 0;
    conversion_start(&conversion, log, settings);
    deliver(delivery, &conversion.series, owner);
    bool ok = conversion_end(&conversion);

    if (!side)
        return ok;
    read_again(&input, side, delivery->log->path);
    deliver(delivery, &input, owner ? "other" : NULL);
    close(side);
    return input_close(&input) && ok;
}

/* A filter that runs before its series is asked for, until its pipe is full. */
struct head_start {
    const struct log *log;
    struct input input;
    struct filter_settings settings;
    bool chosen_cpus[MOST_CPUS];
    struct conversion conversion;
};

/* A host's log of CPUs is most of its bytes, and gives a short series. */
static void give_head_start(struct operand *host)
{
    const struct log *log = host->logs;

    if (host->type != OPERAND_RUN || host->head_start || host->options.each_cpu ||
        host->options.subjects || !host->log_count || !log->is_fixed || log->copy ||
        strcmp(log->name, "cpu") != 0 || access(log->path, R_OK) != 0)
        return;
    struct head_start *early = memory_new(1, sizeof *early);

    early->log = log;
    early->settings = log_settings(host, log);
    if (early->settings.chosen_cpus)
        early->settings.chosen_cpus =
            memcpy(early->chosen_cpus, early->settings.chosen_cpus, sizeof early->chosen_cpus);
    bool is_open = log_open(host, log, &early->input);
    AUTO_FREE char *notes = NULL; /* a log that has any is read in its turn, and says them then */

    early->input.notes = &notes;
    if (is_open && identify(host, log, &early->input, &early->settings).type == CONTENT_LOG &&
        !notes) {
        early->input.notes = NULL;
        conversion_start(&early->conversion, &early->input, &early->settings);
        host->head_start = early;
    } else {
        input_close(&early->input);
        free(early);
    }
}

static bool end_head_start(struct operand *host)
{
    AUTO_FREE struct head_start *early = host->head_start;

    host->head_start = NULL;
    return !early || settle(host, conversion_end(&early->conversion));
}

/* NOLINTNEXTLINE(misc-no-recursion): fits_run calls it once more. */
bool log_read(struct operand *machine, const struct log *log, struct filter_settings *settings,
              series_consumer *consume, void *context)
{
    struct delivery delivery = {machine, log, consume, .context = context};
    struct input input;

    if (machine->head_start && machine->head_start->log == log) {
        delivery.is_raw = true;
        deliver(&delivery, &machine->head_start->conversion.series, NULL);
        return end_head_start(machine);
    }

    if (!log_open(machine, log, &input))
        return settle(machine, false);
    struct content content = identify(machine, log, &input, settings);

    if ((delivery.is_raw = content.type == CONTENT_LOG))
        return settle(machine, deliver_converted(&delivery, &input, settings));
    if (content.type == CONTENT_SERIES)
        deliver(&delivery, &input, log->owner);
    if (settings->parsed_copy)
        close(settings->parsed_copy);
    return settle(machine, input_close(&input) && !(settings->strict && input.damaged));
}

static bool write_series(struct operand *machine, const struct log *log, struct input *input,
                         struct filter_settings *settings, int descriptor)
{
    struct content content = identify(machine, log, input, settings);
    struct output output;

    if (content.type == CONTENT_LOG)
        return convert_log(input, settings, descriptor);
    output_open(&output, descriptor);
    for (struct text line; content.type == CONTENT_SERIES && input_line(input, &line);) {
        output_text(&output, line);
        output_text(&output, text_of(input->cut ? "" : "\n"));
    }
    bool ok = input_close(input);

    return output_finish(&output) && ok;
}

bool log_write(struct operand *machine, const struct log *log, struct filter_settings *settings,
               int descriptor)
{
    struct input input;

    return settle(machine, log_open(machine, log, &input) &&
                               write_series(machine, log, &input, settings, descriptor));
}

bool logs_read_machine(struct operand *machine, series_consumer *consume, void *context)
{
    bool ok = true;

    machine->subjects_read = 0;
    for (const struct log *log = machine->logs; log < machine->logs + machine->log_count && ok;
         log++) {
        struct filter_settings settings = log_settings(machine, log);

        bool is_wanted =
            !machine->options.subjects || text_among(text_of(log->name), machine->options.subjects);

        ok = log->is_spare || log->is_marks || !is_wanted ||
             log_read(machine, log, &settings, consume, context) || machine->type != OPERAND_FILES;
    }
    return ok;
}

void logs_visit_hosts(struct operand *job, void (*visit)(struct operand *host, void *context),
                      void *context)
{
    size_t at_once = workers_count() < MOST_HEAD_STARTS ? workers_count() : MOST_HEAD_STARTS;

    for (size_t i = 0; i < job->host_count; i++) {
        /* The zone is the process's, and must not change under a filter. */
        for (size_t next = i; next < i + at_once && next < job->host_count &&
                              is_current(facts_text(&job->hosts[next].facts, "zone"));
             next++)
            give_head_start(&job->hosts[next]);
        visit(&job->hosts[i], context);
        end_head_start(&job->hosts[i]);
        job->is_partial |= job->hosts[i].is_partial;
    }
}

static void read_host(struct operand *host, void *context)
{
    const struct delivery *delivery = context;

    logs_read_machine(host, delivery->consume, delivery->context);
}

bool logs_read(struct operand *operand, series_consumer *consume, void *context)
{
    bool ok = logs_read_machine(operand, consume, context);

    logs_visit_hosts(operand, read_host,
                     &(struct delivery){.consume = consume, .context = context});
    return ok;
}

static void note_marks(struct series_reader *reader, void *log)
{
    ((struct log *)log)->is_marks |= marks_recognise(reader);
}

static bool keep(struct operand *machine, struct log *log)
{
    struct filter_settings settings = log_settings(machine, log);
    struct input input;
    bool ok = true;

    settings.summary = machine->is_kept = true;
    if (!log_open(machine, log, &input))
        return settle(machine, false);
    if ((log->is_spare = facts_recognise(&input)))
        facts_read(&machine->facts, &input);
    if (log->is_spare ||
        (is_filled_file(log->path) && detect_content(&input).type == CONTENT_SERIES))
        input_close(&input);
    else
        ok = write_series(machine, log, &input, &settings, dup(log->copy = log_open_memory()));
    return settle(machine, ok) && (log->is_spare || machine->type != OPERAND_FILES ||
                                   log_read(machine, log, &settings, note_marks, log));
}

bool logs_keep(struct operand *machine)
{
    bool ok = true;

    for (struct log *log = machine->logs; log < machine->logs + machine->log_count && ok; log++)
        ok = log->is_spare || log->copy || keep(machine, log) || machine->type != OPERAND_FILES;
    return ok;
}
