#include "runs/pile_operand.h"

#include "base/folder.h"
#include "base/memory.h"
#include "base/message.h"
#include "runs/pile/pile_hosts.h"
#include "runs/pile/pile_listing.h"
#include "runs/pile/pile_time.h"

/* A file's name without its folder and endings, in letters that any name may have. */
static char *stem_of(const char *path)
{
    char *stem = memory_format("%.60s", basename(path));

    stem[strcspn(stem + (*stem == '.'), ".") + (*stem == '.')] = 0;
    for (char *at = stem; *at; at++)
        if (!is_letter(*at) && !is_digit(*at) && *at != '-' && !(*at & 0x80))
            *at = '_';
    return stem;
}

/* Returns a name that no earlier call with the set has, as a new string. */
static char *make_unique(struct names *taken, const char *name)
{
    for (size_t number = 1;; number++) {
        char *unique = memory_format(number > 1 ? "%s-%zu" : "%s", name, number);
        size_t known = taken->count;

        if (names_number_of_string(taken, unique) == known)
            return unique;
        free(unique);
    }
}

static void add_logs(struct operand *machine, const struct pile_file *file, struct names *pictures)
{
    AUTO_FREE char *stem = machine->options.numbering ? memory_format("log") : stem_of(file->name);

    FOR_EACH (piece, file->pieces, file->piece_count) {
        /* Someone's own table could have any text in it, which cannot be redacted. */
        if (machine->options.numbering &&
            (!piece->subject || piece->family & (FAMILY_DATA | FAMILY_CONTAINERS)))
            continue;
        AUTO_FREE char *own = operand_spare_name(stem, true);
        AUTO_FREE char *title = memory_format(file->piece_count > 1 ? "%s_%s" : "%s", stem,
                                              family_kind(piece->family)->name);
        AUTO_FREE char *picture = make_unique(pictures, title);
        struct log *log =
            operand_add_log(machine, file->path, piece->subject ? piece->subject->name : own, NULL);

        log->picture = piece->is_marks ? NULL : operand_keep(machine, picture);
        log->is_spare = piece->twin || piece->family == FAMILY_PROCESSES;
        log->is_marks = piece->is_marks;
        log->file = file;
        log->family = piece->family;
    }
}

static void describe_machine(struct operand *machine, const struct pile *pile, struct period period,
                             enum timing timing)
{
    static const char *const timings[] = {"counted", "elapsed", "time of day"};
    struct facts *facts = &machine->facts;
    struct names models = {0};
    AUTO_FREE char *list = NULL;

    FOR_EACH (log, machine->logs, machine->log_count) {
        const struct log_traits *traits = &log->file->traits;

        for (size_t i = 0; i < traits->gpu_models.count; i++)
            names_number(&models, traits->gpu_models.texts[i]);
        if (traits->guesses_interval && !log->is_spare)
            facts_set(facts, "guessed_interval", "yes");
    }
    for (size_t i = 0; i < models.count; i++)
        memory_append(&list, ", ", "%s", models.texts[i].at);
    names_free(&models);
    facts_set(facts, "gpu_model", list);
    facts_set(facts, "timing", timing < TIMING_LOCAL ? timings[timing] : "dated");
    facts_set(facts, "zone", pile->zone);
    facts_set(facts, "attached", "yes"); /* the totals of a job count from its first sample */
    facts_set_number(facts, "start", (double)period.start / MICROS, 6);
    facts_set_number(facts, "end", (double)period.end / MICROS, 6);
    double from = (double)period.end / MICROS - machine->options.last;

    if (machine->options.last > 0 && from > (double)period.start / MICROS)
        facts_set_number(facts, "from", from, 6);
    operand_sort_logs(machine);
}

/* Of several outputs, that with the most lines of the patterns gives the phases. */
static void choose_output(struct operand *operand, struct pile *pile)
{
    struct pile_file *best = NULL;

    FOR_EACH (file, pile->files, pile->count)
        if (file->is_output && pile_file_counts(file) && (!best || file->matches > best->matches))
            best = file;
    FOR_EACH (file, pile->files, pile->count)
        if (file->is_output && pile_file_counts(file) && file != best && best && best->matches)
            file->fault = memory_format("the phases are taken from %s", best->name);
    operand->output = best ? best->path : NULL;
    operand->output_file = best;
}

/* Where a job has been watched, the run is that job's. Someone's own table, which may be of a
 * room's temperature all day, counts last. */
static struct period period_of(const struct pile *pile)
{
    struct period job = {INT64_MAX, INT64_MIN}, machine = job, all = job;

    FOR_EACH (file, pile->files, pile->count)
        FOR_EACH (piece, file->pieces, pile_file_counts(file) ? file->piece_count : 0) {
            if (piece->family == FAMILY_JOB)
                job = period_around(job, piece->period);
            if (!piece->twin && piece->subject)
                machine = period_around(machine, piece->period);
            if (!piece->twin && !piece->is_marks)
                all = period_around(all, piece->period);
        }
    return job.start < job.end ? job : machine.start < machine.end ? machine : all;
}

static void add_machines(struct operand *operand, const struct pile *pile)
{
    struct period period = period_of(pile);
    struct names pictures = {0};
    AUTO_FREE char *models = NULL;

    names_number_of_string(&pictures, "overview");
    for (size_t i = 0; i < pile->hosts.count && pile->hosts.count > 1; i++)
        operand_add_host(operand, pile->hosts.texts[i].at);
    FOR_EACH (file, pile->files, pile->count) {
        if (file->fault || file->is_output)
            continue;
        struct operand *machine = operand;

        if (file->apart) {
            machine = APPEND(operand->apart, operand->apart_count);
            *machine = (struct operand){operand->options, .type = OPERAND_PILE};
            machine->options.last = 0;
        } else if (file->host && operand->host_count) {
            machine =
                &operand->hosts[names_number_of_string((struct names *)&pile->hosts, file->host)];
        }
        add_logs(machine, file, &pictures);
        if (file->apart) {
            describe_machine(machine, pile, file->period,
                             file->period.start > EARLIEST_DATE ? TIMING_LOCAL : TIMING_ELAPSED);
            AUTO_FREE char *title =
                memory_format("Kept apart, on a time axis of its own: %s",
                              operand->options.numbering ? "a log" : file->name);

            facts_set(&machine->facts, "apart", title);
        }
    }
    names_free(&pictures);
    describe_machine(operand, pile, period, pile->timing);
    FOR_EACH (host, operand->hosts, operand->host_count) {
        describe_machine(host, pile, period, pile->timing);
        const char *model = facts_text(&host->facts, "gpu_model");

        if (model && !(models && strstr(models, model)))
            memory_append(&models, ", ", "%s", model);
        if (facts_text(&host->facts, "guessed_interval"))
            facts_set(&operand->facts, "guessed_interval", "yes");
    }
    if (models)
        facts_set(&operand->facts, "gpu_model", models);
}

static void name_pile(struct operand *operand, const struct pile *pile, char *const *paths)
{
    bool is_one_folder = !paths[1] && is_folder(paths[0]), is_here = strcmp(paths[0], ".") == 0;
    AUTO_FREE char *whole = is_one_folder ? realpath(paths[0], NULL) : NULL, *title = NULL;
    AUTO_FREE char *name = whole && !operand->options.numbering ? stem_of(whole) : NULL;

    for (size_t i = 0; paths[i] && i < 4; i++)
        memory_append(&title, ", ", "%s", i < 3 ? paths[i] : "...");
    facts_set(&operand->facts, "name", name && *name ? name : "logs");
    facts_set(&operand->facts, "title", whole && is_here ? basename(whole) : title);
    facts_set(&operand->facts, "folder", is_one_folder ? paths[0] : ".");
    if (pile->hosts.count == 1)
        facts_set(&operand->facts, "host", pile->hosts.texts[0].at);
    else if (pile->hosts.count)
        facts_set_number(&operand->facts, "hosts", (double)pile->hosts.count, 0);
}

bool operand_open_pile(struct operand *operand, char *const *paths,
                       const struct operand_options *options)
{
    struct pile *pile = memory_new(1, sizeof *pile);
    struct pile_settings settings = options->pile;
    bool has_logs = false;

    *operand = (struct operand){*options, .type = OPERAND_PILE, .pile = pile};
    settings.rules = options->rules;
    settings.rule_count = options->rule_count;
    settings.filter.gpus = options->gpus;
    settings.filter.summary = settings.filter.totals_only = settings.filter.takes_any = true;
    if (!pile_gather(pile, paths, &settings))
        return false;
    pile_line_up(pile);
    pile_sort_out(pile);
    choose_output(operand, pile);
    FOR_EACH (file, pile->files, pile->count) {
        has_logs |= pile_file_counts(file) && !file->is_output;
        operand->is_partial |= file->has_failed;
        operand->leaves_out |= !pile_file_counts(file) && file->is_named;
    }
    pile_listing_report_notes(pile);
    pile_listing_keep(pile, &operand->facts, options->numbering && has_logs);
    if (!has_logs || !options->quiet)
        pile_listing_report(&operand->facts, options->lists_logs || !has_logs);
    if (!has_logs) {
        report("%s: %s", paths[0],
               paths[1] || !is_folder(paths[0])
                   ? "none of these is a log with samples"
                   : "holds neither logs nor series; runlist names the runs in a folder of them");
        return false;
    }
    add_machines(operand, pile);
    name_pile(operand, pile, paths);
    return true;
}
